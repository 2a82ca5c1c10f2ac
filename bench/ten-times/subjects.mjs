// Each subject gives its steps at some multiple of its usual size: the files to write, and the command to measure.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support.mjs';
import { suite } from './suite.mjs';

const BODY = '{ let steps = 0; for (; n > 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2; return steps; }';
const STEPS = `exports.steps = function (n) ${BODY};`;
const MAIN = `${STEPS}\nconsole.log(exports.steps(Number(process.argv[2])));`;

const upTo = (count, item) => Array.from({ length: count }, (_, index) => item(index + 1));

function profile(times) {
  const step = (label, size, files, plan) => ({
    label: `\`profile\`, ${label}`,
    size,
    files: { ...files, 'a.inputs.json': JSON.stringify({ include: Object.keys(files), ...plan }) },
    args: ['profile', 'a.inputs.json'],
  });
  const calls = (label, count, file, source) =>
    step(
      label,
      `${count} inputs`,
      { [file]: source },
      { function: `./${file}#steps`, sets: { all: upTo(count * times, (n) => [n]) } },
    );
  return [
    calls('CommonJS', 400, 'steps.cjs', STEPS),
    calls('TypeScript', 400, 'steps.ts', `export function steps(n: number): number ${BODY}`),
    calls('an ES module', 200, 'steps.mjs', `export function steps(n) ${BODY}`),
    step(
      'CSV, not isolated',
      '3,000 rows',
      {
        'steps.cjs': STEPS,
        'all.csv': ['name,n', ...upTo(3_000 * times, (n) => `row ${n},${n}`)].join('\n'),
      },
      { function: './steps.cjs#steps', isolate: false, sets: { all: 'all.csv' } },
    ),
    step(
      'a command',
      '6 inputs',
      { 'main.cjs': MAIN },
      { command: ['node', 'main.cjs'], sets: { all: upTo(6 * times, (n) => [`${n}`]) } },
    ),
  ];
}

const sir = (times) => [
  {
    label: '`sir`',
    size: '4 tests on 2 versions',
    files: {
      'object/versions.alt/v0/main.cjs': MAIN,
      'object/versions.alt/v1/main.cjs': MAIN.replace('n > 1', 'n > 1 && n !== 10'),
      'object/testplans.alt/v0/universe': upTo(4 * times, String).join('\n'),
    },
    args: ['sir', 'object'],
  },
];

const axioms = (times) => [
  {
    label: '`axioms`',
    size: '1,000,000 tests',
    files: {
      'sum.signatures': 'int add (int, int)',
      'sum.axioms': 'associates add(add(int a, int b), int c) == add(a, add(b, c))',
      'sum.vectors': upTo(Math.round(100 * Math.cbrt(times)), (n) => `n${n} ${n}`).join('\n'),
      'sum.cjs': 'exports.add = (a, b) => a + b;',
    },
    args: ['axioms', 'sum.axioms'],
  },
];

const soak = (times) => [
  {
    label: '`soak`',
    size: '100 iterations',
    files: {
      'steps.cjs': STEPS,
      'a.inputs.json': JSON.stringify({ function: './steps.cjs#steps', sets: { all: [[27]] } }),
    },
    args: ['soak', 'a.inputs.json', '--iterations', `${100 * times}`],
  },
];

function shared(times) {
  const copied = (file) => [file, readFileSync(join(ROOT, 'bench/shared', file))];
  const row = (n) =>
    `09:41:17:647,${n % 20},${n % 3 ? 'LOAD' : 'STORE'},,${1000 + (n % 211)},INT;,${n},main.c,${n % 211}\r\n`;
  return [
    {
      label: '`shared`, a command',
      size: '100,000 tasks under a mutex',
      files: Object.fromEntries(['bare-awaits.mjs', 'timed.mjs'].map(copied)),
      args: ['shared', '--', process.execPath, 'bare-awaits.mjs', 'figures.json', `${times / 5}`],
    },
    {
      label: '`shared`, an ArchViMP trace',
      size: '200,000 rows',
      files: {
        'shared.txt': upTo(200, (n) => `v${n},{${1000 + n}},INT;\r\n`).join(''),
        'trace.txt': upTo(200_000 * times, row).join(''),
      },
      args: ['shared', '--variables', 'shared.txt', '--trace', 'trace.txt'],
    },
  ];
}

export const SUBJECTS = { suite, profile, sir, axioms, soak, shared };
