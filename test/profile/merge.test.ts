import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readProfileFile } from '../../src/profile/store';
import { withoutShard } from '../../src/profile/shards';
import { cli, cliJson, project, writeFiles } from '../support';
import { countsOf, succeed } from './sample';

const SIGN =
  "exports.sign = (n) => {\n  if (n < 0) return 'minus';\n  return n === 0 ? 'zero' : 'plus';\n};\n";
const testOf = (n, expected) =>
  `require('node:test')('sign of ${n}', () => require('node:assert').equal(require('./sign').sign(${n}), '${expected}'));\n`;
const FILES = {
  'sign.js': SIGN,
  'a.test.js': testOf(1, 'plus'),
  'b.test.js': testOf(-1, 'wrong'),
  'c.test.js': testOf(0, 'zero'),
  'sign.inputs.json': { function: './sign.js#sign', sets: { small: [[0], [1], [-1]], large: [[-9], [9]] } },
};

/** Each in a checkout of its own. */
function checkout(args, files = {}) {
  const dir = project({ ...FILES, ...files });
  cli(dir, args);
  return dir;
}

const testRun = (...flags) => [
  'run',
  '--',
  'node',
  '--test',
  ...flags,
  'a.test.js',
  'b.test.js',
  'c.test.js',
];
const inputsIn = (dir) => cliJson(dir, ['inputs']).inputs;
const byName = (a, b) => a.name.localeCompare(b.name);

test("a runner's shards merge into the whole run, the same in any order", () => {
  const whole = checkout(testRun());
  const shards = [1, 2, 3].map((index) => checkout(testRun(`--test-shard=${index}/3`)));
  const [dir, other] = [project(FILES), project()];
  expect(cliJson(dir, ['merge', ...shards])).toMatchObject({
    profile: 'run',
    inputs: 3,
    missingShards: [],
    notes: [],
  });
  expect(inputsIn(dir).sort(byName)).toEqual(inputsIn(whole).sort(byName));
  expect(countsOf(dir)).toEqual(countsOf(whole));
  const stored = (root) => join(root, '.path-spectra/run.profile');
  expect(readProfileFile(stored(dir)).origin).toEqual(readProfileFile(stored(whole)).origin);
  expect(cliJson(dir, ['impact']).changes).toEqual([]);
  writeFiles(dir, { 'sign.js': SIGN.replace('zero', 'none') });
  expect(cliJson(dir, ['impact']).affected).toContainEqual(expect.objectContaining({ name: 'sign of 0' }));

  succeed(other, ['merge', stored(shards[2]), join(shards[0], '.path-spectra'), shards[1]]);
  expect(readFileSync(stored(other)).equals(readFileSync(stored(dir)))).toBe(true);

  expect(cli(other, ['merge', shards[0], shards[2]])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('Shard 2/3 is missing'),
  });
  expect(succeed(other, ['coverage']).stdout).toContain('Shard 2/3 is missing');
  expect(cli(other, ['merge', '--require-all', shards[0], shards[2]]).status).toBe(1);
  expect(cliJson(other, ['merge', '.', shards[1]])).toMatchObject({
    inputs: 3,
    missingShards: [],
    notes: [],
  });
});

test("our own shards come back in the file's order", () => {
  const whole = checkout(['profile', 'sign.inputs.json']);
  const shards = [2, 1].map((index) => checkout(['profile', 'sign.inputs.json', '--shard', `${index}/2`]));
  const dir = project();
  succeed(dir, ['merge', ...shards]);
  expect(inputsIn(dir)).toEqual(inputsIn(whole));
  expect(cliJson(dir, ['compare'])).toEqual(cliJson(whole, ['compare']));
  expect(cliJson(dir, ['merge', shards[0]]).missingShards).toEqual([{ index: 1, count: 2 }]);
});

test('other source, a damaged profile, one given twice and an empty store are refused, and nothing is written', () => {
  const record = (files?) => checkout(['run', '--', 'node', 'sign.js'], files);
  const [good, edited, windows, cut] = [
    {},
    { 'sign.js': `${SIGN}//` },
    { 'sign.js': SIGN.replaceAll('\n', '\r\n') },
    {},
  ].map(record);
  const cutFile = join(cut, '.path-spectra/run.profile');
  writeFileSync(cutFile, readFileSync(cutFile).subarray(0, -3));
  const dir = project();
  for (const [other, message] of [
    [edited, 'sign.js: between'],
    [windows, 'in line ends only'],
    [cut, 'damaged'],
    [good, 'the same profile'],
    [project(), 'holds no profile'],
  ]) {
    expect(cli(dir, ['merge', good, other])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  }
  expect(existsSync(join(dir, '.path-spectra/run.profile'))).toBe(false);
});

test("a monorepo's packages are named from its root", () => {
  const dir = project({ 'packages/a/index.js': '1;\n', 'packages/b/index.js': '2;\n3;\n' });
  for (const name of ['a', 'b']) succeed(join(dir, 'packages', name), ['run', '--', 'node', 'index.js']);
  expect(cli(dir, ['merge', 'packages/a', 'packages/b']).stderr).toContain('--packages');
  succeed(dir, ['merge', '--packages', 'packages/a', 'packages/b/.path-spectra']);
  expect(cliJson(dir, ['coverage']).files.map(({ file, statements }) => [file, statements.covered])).toEqual([
    ['packages/a/index.js', 1],
    ['packages/b/index.js', 2],
  ]);
});

test.each([
  [
    ['npm', 'test', '--', '--shard=1/3'],
    ['npm', 'test', '--'],
  ],
  [
    ['vitest', '--shard', '2/3', 'run'],
    ['vitest', 'run'],
  ],
  [
    ['sh', '-c', 'jest --shard 1/2 --ci'],
    ['sh', '-c', 'jest --ci'],
  ],
])('the whole run of %j is %j', (command, whole) => {
  expect(withoutShard({ kind: 'command', command, include: [], exclude: [] })).toMatchObject({
    command: whole,
  });
});
