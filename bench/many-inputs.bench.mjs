// What fresh module state costs: `profile` with 1,000 and 10,000 inputs of a small module, of each kind.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, printTable, workFolder } from './support.mjs';

const BODY = '{ let steps = 0; for (; n > 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2; return steps; }';
const MODULES = {
  'steps.cjs': `exports.steps = function (n) ${BODY};`,
  'steps.mjs': `export function steps(n) ${BODY}`,
  'steps.ts': `export function steps(n: number): number ${BODY}`,
};
const SIZES = (process.env.INPUT_COUNTS ?? '1000,10000').split(',').map(Number);

function secondsFor(file, size) {
  const cwd = join(workFolder('many-inputs'), file);
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, file), MODULES[file]);
  const all = Array.from({ length: size }, (_, index) => [index + 1]);
  writeFileSync(join(cwd, 'a.inputs.json'), JSON.stringify({ function: `./${file}#steps`, sets: { all } }));
  const start = performance.now();
  const { passed } = JSON.parse(
    execFileSync(process.execPath, [CLI, 'profile', 'a.inputs.json', '--json'], { cwd }),
  );
  if (passed !== size) throw new Error(`Only ${passed} of ${size} inputs of ${file} passed.`);
  return (performance.now() - start) / 1000;
}

printTable([
  ['Module', ...SIZES.map((size) => `${size} inputs (s)`)],
  ...Object.keys(MODULES).map((file) => [file, ...SIZES.map((size) => secondsFor(file, size))]),
]);
