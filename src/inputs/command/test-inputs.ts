import { realpathSync } from 'node:fs';
import { displayPath } from '../../common/files';
import { addTo, groupBy } from '../../common/group-by';
import { remembered } from '../../common/remembered';
import type { TestDetails } from '../../hooks/runners/test-details';
import type { Collected } from '../../hooks/session';
import { type PathCounts, ProfileBuilder, toPathCounts } from '../../profile/builder';
import type { InputInfo, Spectrum } from '../../profile/profile';
import { NOTHING_RAN, SpectrumSum } from '../../profile/spectrum-sum';
import { redactor } from '../runner/secrets';
import { refuseEmptyRun } from './nothing-recorded';
import { type Entry, readReports, type TestReports } from './test-reports';

export interface CommandRun {
  root: string;
  command: string[];
  /** What was added to the command's environment. */
  env?: NodeJS.ProcessEnv;
  /** The whole command as one input, with its sets and outcome. */
  whole: InputInfo;
}

type Spelling = (text: string) => string;
type Pending = [info: InputInfo, ran: Spectrum];

/** Turns what each owner ran into inputs: one for each test, or without tests one for the whole command. */
export function addTestInputs({ builder, counts, reported }: Collected, run: CommandRun): ProfileBuilder {
  const { command, whole } = run;
  // Runners name files by their real paths.
  const root = realpathSync(run.root);
  const reports = readReports(reported);
  refuseEmptyRun(reports, { command, root, hits: counts.size > 0 });
  if (reports.entries.length === 0 && !reports.partial) {
    builder.addInput(whole, counts.get(''));
    return builder;
  }

  const entries = withAttempts(reports.entries);
  const overlaps = shareOut(reports, counts);
  const shown = remembered((file: string) => displayPath(root, file));
  let redactAll: Spelling | undefined;
  const redact: Spelling = (text) => (redactAll ??= redactor({ ...process.env, ...run.env }))(text);
  const pending = [...entries, ...overlaps].map((entry): Pending => [
    infoOf(entry, whole.sets, shown, redact),
    counts.get(entry.owner) ?? NOTHING_RAN,
  ]);
  const kept = pending.filter(([{ kind }, ran]) => kind === 'input' || ran.ids.length > 0);
  const outside: Pending = [
    { name: '(outside tests)', kind: 'background', sets: whole.sets, outcome: 'passed' },
    counts.get('') ?? NOTHING_RAN,
  ];
  if (reports.replaced.size > 0) return withoutOldVersions(builder, kept, outside);
  for (const input of [...kept, outside]) builder.addInput(...input);
  return builder;
}

function withAttempts(entries: Entry[]): Entry[] {
  const attempts = groupBy(entries, ({ info, test, round }) => `${round.started} ${test.id} ${info.file}`);
  for (const tries of attempts.values()) {
    tries.slice(0, -1).forEach((entry, index) => (entry.test = { ...entry.test, attempt: index + 1 }));
  }
  return entries;
}

function infoOf({ info, test }: Entry, sets: string[], shown: Spelling, redact: Spelling): InputInfo {
  const file = info.file && shown(info.file);
  // What has no titles of its own goes by its file.
  const titles = [test.project ?? [], test.titles.length > 0 ? test.titles : (file ?? [])].flat();
  const name = titles.join(' > ') + (test.attempt ? ` (attempt ${test.attempt})` : '');
  const kind = test.role === 'test' || info.outcome === 'failed' ? 'input' : 'background';
  const failure = info.failure && redact(info.failure);
  return { ...info, name, kind, file, sets, failure, details: { test } };
}

/** Gives what several ran together to each of them. Returns, for each file, an entry that takes back the surplus. */
function shareOut({ entries, shared }: TestReports, counts: Map<string, Spectrum>): Entry[] {
  const standing = new Map(entries.map((entry) => [entry.owner, entry]));
  const overlaps = new Map<string, Entry>();
  const shares = new Map<string, [ran: Spectrum, times: number][]>();
  for (const [together, owners] of shared) {
    const ran = counts.get(together);
    const members = owners.flatMap((owner) => standing.get(owner) ?? []);
    if (!ran) continue;
    for (const { owner } of members) addTo(shares, owner, [ran, 1]);
    if (members.length < 2) continue;
    const [{ info, test, round }] = members;
    const owner = `overlap ${test.project} ${info.file}`;
    const details: TestDetails = {
      ...test,
      role: 'overlap',
      id: `overlap ${test.project ?? ''}`,
      titles: ['(overlap)'],
      attempt: undefined,
    };
    const overlap: InputInfo = { name: '', kind: 'background', file: info.file, sets: [], outcome: 'passed' };
    overlaps.set(owner, { owner, info: overlap, test: details, round, unfinished: false });
    addTo(shares, owner, [ran, 1 - members.length]);
  }
  const sum = new SpectrumSum();
  for (const [owner, parts] of shares) {
    for (const [ran, times] of parts) sum.addSpectrum(ran, times);
    counts.set(owner, sum.addSpectrum(counts.get(owner)).take());
  }
  return [...overlaps.values()];
}

/** Watch mode sees a file in each of its versions. Those that no standing result refers to are dropped. */
function withoutOldVersions(old: ProfileBuilder, inputs: Pending[], outside: Pending): ProfileBuilder {
  const used = new Set(
    inputs.flatMap(([, ran]) => [...new Set(Array.from(ran.ids, (id) => old.paths[id].file))]),
  );
  const builder = new ProfileBuilder();
  const indexes = new Map<number, number>();
  for (const versions of groupBy([...old.files.keys()], (file) => old.files[file].path).values()) {
    const inUse = versions.filter((file) => used.has(file));
    for (const file of inUse.length > 0 ? inUse : versions.slice(-1))
      indexes.set(file, builder.addFile(old.files[file]));
  }
  for (const [info, ran] of [...inputs, outside]) {
    const counts: PathCounts = new Map();
    for (const [id, count] of toPathCounts(ran)) {
      const { file, unit, number } = old.paths[id];
      if (indexes.has(file)) counts.set(builder.pathId(indexes.get(file)!, unit, number), count);
    }
    builder.addInput(info, counts);
  }
  for (const note of old.notes) builder.notes.add(note);
  return builder;
}
