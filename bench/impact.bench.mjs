// Change impact on real suites: missed tests, the share selected, blame among ten edits, and the time to select.
// The default is a quick sample. In full: node bench/impact.bench.mjs --edits 200 --trials 4 --releases 2 --suites all
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { seeded, seededEdits, textsWith } from './impact/edits.mjs';
import { api, keyOf, outcomesOf, Subject } from './impact/subject.mjs';
import { SUITES } from './suites.mjs';
import { median, printTable } from './support.mjs';

const RELEASES = {
  'bitcore-lib': ['8.25.40', '8.25.36'],
  'chrono-node': ['2.7.9', '2.7.8'],
  'find-my-way': ['9.2.0', '9.1.0'],
  'libphonenumber-js': ['1.12.25', '1.12.10'],
  zod: ['4.1.11', '4.1.9'],
};
/** Of the edits; quicker suites get more. */
const SHARES = {
  'bitcore-lib': 0.25,
  'chrono-node': 0.15,
  'find-my-way': 0.2,
  'libphonenumber-js': 0.25,
  zod: 0.15,
};
const TOGETHER = 10;
const TIMED_EDITS = 11;

const text = (value) => ({ type: 'string', default: value });
const { values: options } = parseArgs({
  options: {
    edits: text('20'),
    trials: text('0'),
    releases: text('0'),
    suites: text('find-my-way,zod'),
    // More suites, of which only the time to select is measured.
    timed: text(''),
    seed: text('7'),
    verbose: { type: 'boolean' },
  },
});
const seed = Number(options.seed);
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / (values.length || 1);

async function measure(suite, isOnlyTimed) {
  const subject = new Subject(suite);
  const { dir, store } = subject;
  await subject.record('base');
  const profile = subject.open('base');
  if (isOnlyTimed)
    return { suite, edits: [], releases: [], blame: [], time: await measureTime(subject, profile) };
  const before = outcomesOf(profile);
  const tests = profile.inputs.filter(({ kind }) => kind === 'input');
  const graph = subject.importGraph([...new Set(tests.map(({ file }) => file))]);

  const judge = (label, texts) =>
    subject.withTexts(texts, async () => {
      const { changes, affected } = api.impact({ cwd: dir, store }, profile);
      const truth = await subject.truthOf(texts, before);
      const selected = new Set(affected.map(keyOf));
      const missed = truth.changed.filter((key) => !selected.has(key));
      const related = tests.filter(({ file }) =>
        Object.keys(texts).some((path) => graph.get(file).has(path)),
      );
      const result = {
        changes,
        truth,
        missed,
        share: affected.length / tests.length,
        fileShare: related.length / tests.length,
      };
      if (options.verbose || missed.length > 0) {
        const reasons = Object.entries(Object.fromEntries(affected.map(({ reasons }) => [reasons[0], 0])));
        for (const entry of reasons)
          entry[1] = affected.filter((each) => each.reasons[0] === entry[0]).length;
        console.error(
          suite.name,
          label,
          changes
            .slice(0, 2)
            .map(({ file, line, name }) => `${file}:${line} ${name}`)
            .join(),
          `broke ${truth.changed.length}`,
          percent(result.share),
          reasons.join('; '),
          missed.length > 0 ? `MISSED ${missed.length}: ${missed[0]}` : '',
        );
      }
      return result;
    });

  const edits = [];
  for (const edit of seededEdits(
    dir,
    profile,
    api.pathsOf,
    Math.round(options.edits * SHARES[suite.name]),
    seed,
  )) {
    edits.push({ edit, ...(await judge(`${edits.length} ${edit.kind}`, textsWith(dir, [edit]))) });
  }
  const releases = [];
  for (const version of RELEASES[suite.name].slice(0, Number(options.releases))) {
    const texts = subject.textsOfRelease(
      version,
      profile.files.map(({ path }) => path),
    );
    releases.push({ version, ...(await judge(version, texts)) });
  }
  return {
    suite,
    edits,
    releases,
    blame: await measureBlame(subject, edits),
    time: await measureTime(subject, profile),
  };
}

/** One breaking edit among nine that break nothing; for each test that it breaks, its rank among the suspects. */
async function measureBlame(subject, edits) {
  const inSource = edits.filter(({ edit, changes }) => !edit.kind.endsWith(' file') && changes.length > 0);
  const breaking = inSource.filter(({ truth }) => !truth.hung && truth.failed.length > 0);
  const quiet = inSource.filter(({ truth }) => !truth.hung && truth.changed.length === 0);
  const pick = seeded(seed + 4);
  const trials = [];
  for (const culprit of breaking.slice(0, Number(options.trials))) {
    const chosen = [culprit];
    const isApart = ({ edit }) =>
      chosen.every(
        (each) =>
          each.edit.file !== edit.file ||
          ((!edit.text.includes('seededSpare') || each.edit.text !== edit.text) &&
            (each.edit.end < edit.start || edit.end < each.edit.start)),
      );
    while (chosen.length < TOGETHER && quiet.some(isApart)) chosen.push(pick(quiet.filter(isApart)));
    if (chosen.length < TOGETHER) continue;
    copyFileSync(join(subject.store, 'base.profile'), join(subject.store, 'kept'));
    const texts = textsWith(
      subject.dir,
      chosen.map(({ edit }) => edit),
    );
    const { stdout } = await subject.withTexts(texts, () =>
      subject.cli('impact', '--profile=base', '--run', '--json'),
    );
    copyFileSync(join(subject.store, 'kept'), join(subject.store, 'base.profile'));
    const { changes, failures } = JSON.parse(stdout);
    const isCulprit = ({ id }) => {
      const { kind, file, name } = changes.find((change) => change.id === id);
      return culprit.changes.some(
        (change) => change.kind === kind && change.file === file && change.name === name,
      );
    };
    const ranks = failures
      .filter((failure) => culprit.truth.failed.includes(keyOf(failure)))
      .map((failure) => failure.changes.findIndex(isCulprit));
    if (options.verbose)
      console.error(
        subject.suite.name,
        'blame',
        culprit.edit.kind,
        culprit.edit.file,
        `${failures.length} failed, ${culprit.truth.failed.length} by it alone`,
        ranks.slice(0, 20).join(),
      );
    if (ranks.length > 0) trials.push(ranks);
    else
      console.error(`${subject.suite.name}: a trial is left out, as the other nine edits hid the failure.`);
  }
  return trials;
}

/** The whole `impact` command, Node's start included, against the suite without any tool. */
async function measureTime(subject, profile) {
  const selections = [];
  for (const edit of seededEdits(subject.dir, profile, api.pathsOf, TIMED_EDITS, seed)) {
    const texts = textsWith(subject.dir, [edit]);
    selections.push(await subject.withTexts(texts, () => subject.cli('impact', '--profile=base', '--json')));
  }
  return { selections, suite: await subject.timed(subject.suite.command) };
}

const results = [];
for (const suite of SUITES) {
  const [isJudged, isTimed] = [options.suites, options.timed].map(
    (list) => list === 'all' || list.split(',').includes(suite.name),
  );
  if (isJudged || isTimed) results.push(await measure(suite, !isJudged));
}

const count = (judged, of) => judged.reduce((sum, each) => sum + of(each).length, 0);
const selectionRow = (label, judged) => {
  const [share, fileShare] = [
    mean(judged.map((each) => each.share)),
    mean(judged.map((each) => each.fileShare)),
  ];
  return [
    label,
    judged.length,
    count(judged, (each) => each.truth.changed),
    count(judged, (each) => each.missed),
    percent(share),
    percent(fileShare),
    share / (fileShare || 1),
  ];
};
const head = ['Changed outcomes', 'Missed', 'Selected', 'By file', 'Ratio'];
const table = (rows) => rows.length > 1 && (printTable(rows), console.log());
const allEdits = results.flatMap(({ edits }) => edits);
const allReleases = results.flatMap(({ releases }) => releases);
const kinds = [...new Set(allEdits.map(({ edit }) => edit.kind))].sort();
table([
  ['Suite', 'Edits', ...head],
  ...results
    .filter(({ edits }) => edits.length > 0)
    .map(({ suite, edits }) => selectionRow(suite.name, edits)),
  selectionRow('All', allEdits),
]);
table([
  ['Kind', 'Edits', ...head],
  ...kinds.map((kind) =>
    selectionRow(
      kind,
      allEdits.filter(({ edit }) => edit.kind === kind),
    ),
  ),
]);
table([
  ['Source taken back to', 'Releases', ...head],
  ...results.flatMap(({ suite, releases }) =>
    releases.map((each) => selectionRow(`${suite.name} ${each.version}`, [each])),
  ),
  ...(allReleases.length > 0 ? [selectionRow('All', allReleases)] : []),
]);

const blameRow = (label, trials) => [
  label,
  trials.length,
  trials.flat().length,
  percent(mean(trials.flat().map((rank) => Number(rank >= 0)))),
  percent(mean(trials.map((ranks) => mean(ranks.map((rank) => Number(rank === 0)))))),
];
const blamed = [
  ...results.map(({ suite, blame }) => [suite.name, blame]),
  ['All', results.flatMap(({ blame }) => blame)],
];
table([
  ['Ten edits at once', 'Trials', 'Broken tests', 'Culprit listed', 'Culprit first (mean of trials)'],
  ...blamed.filter(([, trials]) => trials.length > 0).map((each) => blameRow(...each)),
]);
table([
  ['Suite', 'Suite, s', 'Selection, median s', 'Slowest, s', 'Median over suite', 'The same by CPU time'],
  ...results.map(({ suite, time }) => {
    const all = (figure) => time.selections.map((each) => each[figure]);
    const ratios = ['seconds', 'cpuSeconds'].map((figure) => median(all(figure)) / time.suite[figure]);
    return [suite.name, time.suite.seconds, median(all('seconds')), Math.max(...all('seconds')), ...ratios];
  }),
]);
