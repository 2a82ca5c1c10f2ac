// How much slower real libraries run once they are hot: under `path-spectra run`, istanbul and V8 block coverage.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { copyForIstanbul, globOf, installLibraries } from './hot-code/libraries.mjs';
import { WORKLOADS } from './hot-code/workloads.mjs';
import { CLI, geometricMean, printTable, ROOT } from './support.mjs';

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WORKLOADS);
const cwd = installLibraries();
const MEASURE = join(ROOT, 'bench/hot-code/measure.mjs');
const V8_FOLDER = join(cwd, 'v8-coverage');

const node = (args, env) =>
  JSON.parse(
    execFileSync(process.execPath, args, { cwd, env: { ...process.env, ...env }, encoding: 'utf8' }),
  );

const TOOLS = {
  plain: (name) => node([MEASURE, name]),
  'Path Spectra': (name) =>
    node([CLI, 'run', '--include', globOf(name), '--', process.execPath, MEASURE, name]),
  istanbul: (name) => node([MEASURE, name], { LIBRARY_SUFFIX: '-istanbul' }),
  V8: (name) => node([MEASURE, name], { NODE_V8_COVERAGE: V8_FOLDER }),
};

const tools = Object.keys(TOOLS);
const rows = names.map((name) => {
  copyForIstanbul(cwd, name);
  const runs = tools.map(() => []);
  // The tools take turns, so that a slow spell of the machine falls on all of them.
  for (let round = 0; round < ROUNDS; round++)
    tools.forEach((tool, index) => runs[index].push(TOOLS[tool](name)));
  if (new Set(runs.flat().map(({ result }) => result)).size > 1)
    throw new Error(`${name} gave different results.`);
  const slowdowns = (phase) => {
    const [plain, ...others] = runs.map((each) => Math.min(...each.map((run) => run[phase])));
    return others.map((time) => time / plain);
  };
  return [name, ...slowdowns('steady'), ...slowdowns('first')];
});
rmSync(V8_FOLDER, { recursive: true, force: true });

const means = rows[0].slice(1).map((_, column) => geometricMean(rows.map((row) => row[column + 1])));
const peers = tools.slice(1);
printTable([
  ['Library', ...peers, ...peers.map((tool) => `${tool}, first call`)],
  ...rows,
  ['Geometric mean', ...means],
]);
