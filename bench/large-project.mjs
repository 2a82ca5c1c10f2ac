// A made-up project of 5,000 functions, whose 10,000 tests give a large profile.
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from './support.mjs';

const FILES = 250;
const FUNCTIONS_PER_FILE = 20;
const FILES_PER_INPUT = 5;
export const FUNCTIONS = FILES * FUNCTIONS_PER_FILE;
export const INPUTS = 10_000;

const functionText = (name) => `exports.${name} = function ${name}(order, limit) {
  let total = order % 97;
  if (order & 1) total += 3;
  if (order & 2 && total > limit) {
    total -= limit;
  } else if (order % 5 === 0) {
    total *= 2;
  }
  for (let left = order % 3; left > 0; left--) {
    total += order & 8 ? left : -left;
  }
  if (limit < 0) throw new RangeError('The limit is negative.');
  return total > 50 ? total - 50 : total;
};
`;

// One input in twenty fails, so that there are many divergences and suspects.
const TESTS = `const { test } = require('node:test');
const modules = Array.from({ length: ${FILES} }, (_, file) => require('./src/part' + file + '.js'));
for (let input = 0; input < ${INPUTS}; input++) {
  test('order ' + input, () => {
    let order = input;
    for (let call = 0; call < ${FILES_PER_INPUT}; call++) {
      for (const each of Object.values(modules[(input * 7 + call * 53) % ${FILES}])) {
        order = (order * 48271 + 11) % 2147483647;
        each(order, 40);
      }
    }
    if (order % 20 === 0) throw new Error('wrong total');
  });
}
`;

/** Writes the project into `dir`, and its profile into the store there. */
export function profileLargeProject(dir) {
  mkdirSync(join(dir, 'src'), { recursive: true });
  for (let file = 0; file < FILES; file++) {
    const names = Array.from({ length: FUNCTIONS_PER_FILE }, (_, index) => `price${file}_${index}`);
    writeFileSync(join(dir, `src/part${file}.js`), names.map(functionText).join('\n'));
  }
  writeFileSync(join(dir, 'orders.test.js'), TESTS);
  const args = [CLI, 'run', '--include', 'src/**', '--', process.execPath, 'orders.test.js'];
  const { status, stderr } = spawnSync(process.execPath, args, {
    cwd: dir,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  if (status > 1) throw new Error(`run exited with ${status}: ${stderr}`);
}
