// The slowdown and memory of `shared` on async workloads, and what it says of two real libraries.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, geometricMean, installed, median, printTable, ROOT } from './support.mjs';

const ROUNDS = 3;
const WORKLOADS = ['p-queue', 'generic-pool', 'http', 'files', 'bare-awaits'];
const dir = installed('shared', ['p-queue@8.1.0', 'generic-pool@3.9.0']);
cpSync(join(ROOT, 'bench/shared'), dir, { recursive: true });
const includes = ['*.mjs', 'node_modules/p-queue', 'node_modules/generic-pool'].flatMap((glob) => [
  '--include',
  glob,
]);
const node = (args) =>
  execFileSync(process.execPath, args, { cwd: dir, encoding: 'utf8', maxBuffer: 2 ** 28 });

function measure(name, isWatched) {
  const script = [`${name}.mjs`, 'figures.json', '1'];
  const output = node(
    isWatched ? [CLI, 'shared', '--json', ...includes, '--', process.execPath, ...script] : script,
  );
  return {
    ...JSON.parse(readFileSync(join(dir, 'figures.json'), 'utf8')),
    state: isWatched && JSON.parse(output),
  };
}

const results = WORKLOADS.map((name) => {
  const rounds = Array.from({ length: ROUNDS }, () => [measure(name, false), measure(name, true)]);
  if (rounds.some(([plain, watched]) => plain.result !== watched.result))
    throw new Error(`${name} behaved otherwise.`);
  const both = (figure) => [0, 1].map((side) => median(rounds.map((round) => round[side][figure])));
  return {
    name,
    ms: both('ms'),
    cpuMs: both('cpuMs'),
    megabytes: both('megabytes'),
    state: rounds[0][1].state,
  };
});
const ratio = ([plain, watched]) => watched / plain;
printTable([
  [
    'Workload',
    'Plain, ms',
    'Watched, ms',
    'Slowdown',
    'By CPU time',
    'Peak MB, plain',
    'Peak MB, watched',
    'Variables',
    'Hazards',
  ],
  ...results.map(({ name, ms, cpuMs, megabytes, state }) => [
    name,
    ...ms.map(Math.round),
    ratio(ms),
    ratio(cpuMs),
    ...megabytes.map(Math.round),
    state.variables.length,
    state.hazards.length,
  ]),
]);
console.log(`\nGeometric mean slowdown: ${geometricMean(results.map(({ ms }) => ratio(ms))).toFixed(2)}\n`);
for (const { name, state } of results)
  for (const { message } of state.hazards) console.log(`- ${name}: ${message}`);
