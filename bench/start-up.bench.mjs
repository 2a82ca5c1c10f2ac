// The fixed costs: instrumenting a megabyte, and recording a command that does nothing.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { createInstrumenter } from 'istanbul-lib-instrument';
import { installLibraries } from './hot-code/libraries.mjs';
import { CLI, installed, median, printTable, ROOT, workFolder } from './support.mjs';

function timed(action) {
  const start = performance.now();
  action();
  return performance.now() - start;
}

const libraries = installLibraries();
const sources = [
  'acorn/dist/acorn.js',
  'decimal.js/decimal.js',
  'lodash/lodash.js',
  'marked/lib/marked.cjs',
  'pako/dist/pako.js',
].map((file) => [file, readFileSync(join(libraries, 'node_modules', file), 'utf8')]);
const megabytes = sources.reduce((sum, [, source]) => sum + source.length, 0) / 1e6;
const { instrumentWithModel } = createRequire(import.meta.url)(join(ROOT, 'dist/instrumenter.cjs'));
const istanbul = createInstrumenter({ autoWrap: true });
const perMegabyte = (instrument) => {
  const [first, ...later] = Array.from(
    { length: 5 },
    () => timed(() => sources.forEach(instrument)) / megabytes,
  );
  return [first, Math.min(...later)];
};
const ours = perMegabyte(([file, source]) => instrumentWithModel(file, source));
const theirs = perMegabyte(([file, source]) => istanbul.instrumentSync(source, file));
printTable([
  ['Instrumenting, ms a megabyte', 'Path Spectra', 'istanbul', 'Times faster'],
  ...['First time', 'Later'].map((when, index) => [
    when,
    Math.round(ours[index]),
    Math.round(theirs[index]),
    theirs[index] / ours[index],
  ]),
]);

const c8 = join(installed('c8', ['c8@10.1.3']), 'node_modules/c8/bin/c8.js');
const cwd = workFolder('empty');
const commands = [[], [CLI, 'run', '--', process.execPath], [c8, '--reporter=json', process.execPath]];
const times = commands.map(() => []);
for (let round = 0; round < 15; round++) {
  commands.forEach((words, index) =>
    times[index].push(
      timed(() => execFileSync(process.execPath, [...words, '-e', '0'], { cwd, stdio: 'ignore' })),
    ),
  );
}
const [plain, ...others] = times.map(median);
const [added, addedByC8] = others.map((time) => time - plain);
console.log();
printTable([
  ['`node -e 0`, ms', 'Added by Path Spectra', 'Added by c8', 'Share'],
  [Math.round(plain), Math.round(added), Math.round(addedByC8), added / addedByC8],
]);
