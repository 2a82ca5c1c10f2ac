// Real test suites, from command to written coverage-final.json, beside istanbul and V8 coverage.
// SUITES=zod,find-my-way picks suites; ROUNDS=5 takes the best of more warm runs.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { measure } from './suites-measure.mjs';
import { prepareSuite, runArguments, SUITES } from './suites.mjs';
import { CLI, geometricMean, printTable, workFolder } from './support.mjs';

const ROUNDS = Number(process.env.ROUNDS ?? 3);
/** A short suite gets more rounds, as a few milliseconds of noise move its ratio. */
const LEAST_PLAIN_SECONDS = 4;
const OURS = 'path-spectra';
const PEERS = ['istanbul', 'v8'];
const CACHES = ['.path-spectra', 'node_modules/.cache', 'node_modules/.vite'];
/** A peer that is this much slower than the other in one warm run gets no second. */
const CLEARLY_SLOWER = 1.4;

const remove = (path) => rmSync(path, { recursive: true, force: true });
const leastOfPeers = (results, figure) =>
  Math.min(...PEERS.map((peer) => results[peer]?.[figure] ?? Infinity));

async function measureSuite(suite) {
  const cwd = prepareSuite(suite);
  const commands = {
    plain: suite.command,
    ...suite.peers,
    [OURS]: [process.execPath, CLI, ...runArguments(suite, ['--reporter=json'])],
  };
  const modes = Object.keys(commands).filter((mode) => commands[mode]);
  // Jest keeps its cache in the temporary folder, so each mode has its own.
  const temporary = (mode) => join(workFolder('suites-temporary'), mode);
  const once = async (mode) => {
    remove(join(cwd, 'coverage'));
    mkdirSync(temporary(mode), { recursive: true });
    const result = await measure(commands[mode], { cwd, env: { ...process.env, TMPDIR: temporary(mode) } });
    if (mode !== 'plain' && !existsSync(join(cwd, 'coverage/coverage-final.json'))) {
      throw new Error(`${suite.name}: ${mode} wrote no coverage`);
    }
    return result;
  };

  [...CACHES.map((cache) => join(cwd, cache)), ...modes.map(temporary)].forEach(remove);
  const cold = {};
  for (const mode of modes) cold[mode] = await once(mode);
  const warm = {};
  for (let round = 0; round < ROUNDS || round * warm.plain.seconds < LEAST_PLAIN_SECONDS; round++) {
    for (const mode of modes) {
      if (PEERS.includes(mode) && warm[mode]?.seconds > CLEARLY_SLOWER * leastOfPeers(warm, 'seconds'))
        continue;
      const result = await once(mode);
      if (!(warm[mode]?.seconds < result.seconds)) warm[mode] = result;
    }
  }
  return { suite, cold, warm, tests: checkedTests(suite, cwd) };
}

function checkedTests({ name, tests }, cwd) {
  const { inputs } = JSON.parse(
    execFileSync(process.execPath, [CLI, 'inputs', '--json'], { cwd, maxBuffer: 2 ** 28 }),
  );
  const [passed, failed] = ['passed', 'failed'].map(
    (wanted) => inputs.filter(({ outcome }) => outcome === wanted).length,
  );
  if (passed !== tests.passed || failed !== tests.failed) {
    throw new Error(
      `${name}: ${passed} inputs passed and ${failed} failed, but ${tests.passed} and ${tests.failed} tests do`,
    );
  }
  return `${passed} / ${failed}`;
}

/** `figure` is `seconds` or `cpu`. */
function printTimes(title, results, cache, figure) {
  const ratios = results.map(({ [cache]: times }) =>
    [...PEERS.map((peer) => times[peer]?.[figure]), leastOfPeers(times, figure), times[OURS][figure]].map(
      (time) => (time ? time / times.plain[figure] : '-'),
    ),
  );
  const means = ratios[0].map((_, column) => {
    const measured = ratios.map((row) => row[column]).filter((ratio) => ratio !== '-');
    return measured.length > 0 ? geometricMean(measured) : '-';
  });
  console.log(`${title}, as multiples of plain:\n`);
  printTable([
    ['Suite', 'Passed / failed', 'Plain, s', 'istanbul', 'V8', 'Faster peer', 'Path Spectra'],
    ...results.map(({ suite, tests, [cache]: times }, row) => [
      `${suite.name} (${suite.runner})`,
      tests,
      times.plain[figure],
      ...ratios[row],
    ]),
    ['Geometric mean', '', '', ...means],
  ]);
  const [peer, ours] = means.slice(-2);
  console.log(`\nOur added time is ${((ours - 1) / (peer - 1)).toFixed(2)} of the faster peer's.\n`);
}

const results = [];
for (const suite of SUITES) {
  if (process.env.SUITES?.split(',').includes(suite.name) ?? true) results.push(await measureSuite(suite));
}
for (const cache of ['warm', 'cold']) {
  printTimes(`Wall time, ${cache} cache`, results, cache, 'seconds');
  printTimes(`Processor time, ${cache} cache`, results, cache, 'cpu');
}
for (const [figure, what] of [
  ['megabytes', 'all processes together'],
  ['largest', 'the largest process'],
]) {
  console.log(`\nPeak resident memory of ${what}, in MB, warm cache:\n`);
  printTable([
    ['Suite', 'Plain', 'istanbul', 'V8', 'Path Spectra'],
    ...results.map(({ suite, warm }) => [
      suite.name,
      ...['plain', ...PEERS, OURS].map((mode) => warm[mode]?.[figure] ?? '-'),
    ]),
  ]);
}
