import { expect, test } from 'vitest';
import { profiled } from './support';

const thrice = (expected) => ({
  all: [1, 2, 3].map((each) => ({ name: `${each}`, expect: expected ?? each })),
});
const ALL_PASSED = { 1: 'passed', 2: 'passed', 3: 'passed' };
const COMMON = 'let calls = 0; exports.count = () => ++calls;';
const MODULE = 'let calls = 0; export const count = () => ++calls;';

test.each([
  ['CommonJS', 'a.cjs', { 'a.cjs': `exports.count = require('./b.cjs').count;`, 'b.cjs': COMMON }],
  ['ES modules', 'a.mjs', { 'a.mjs': `export { count } from './b.mjs';`, 'b.mjs': MODULE }],
  ['CommonJS under an ES module', 'a.mjs', { 'a.mjs': `export { count } from './b.cjs';`, 'b.cjs': COMMON }],
  [
    'an ES module under require',
    'a.cjs',
    { 'a.cjs': `exports.count = require('./b.mjs').count;`, 'b.mjs': MODULE },
  ],
  [
    'a dynamic import',
    'a.cjs',
    { 'a.cjs': `exports.count = async () => (await import('./b.mjs')).count();`, 'b.mjs': MODULE },
  ],
  [
    'JSON',
    'a.cjs',
    { 'a.cjs': `exports.count = () => ++require('./b.json').calls;`, 'b.json': { calls: 0 } },
  ],
  [
    'a dependency',
    'a.cjs',
    { 'a.cjs': `exports.count = require('b').count;`, 'node_modules/b/index.js': COMMON },
  ],
  [
    'a global',
    'a.cjs',
    { 'a.cjs': `exports.count = () => (globalThis.calls = (globalThis.calls ?? 0) + 1);` },
  ],
  [
    'the environment',
    'a.cjs',
    { 'a.cjs': `exports.count = () => +(process.env.CALLS = +(process.env.CALLS ?? 0) + 1);` },
  ],
  [
    'a frozen built-in',
    'a.cjs',
    { 'a.cjs': `exports.count = () => Object.isFrozen(Math) ? 2 : Object.freeze(Math) && 1;` },
  ],
])('each input meets fresh state in %s', async (_, target, files) => {
  const { verdicts } = await profiled({
    'a.inputs.json': { function: `./${target}#count`, sets: thrice(1) },
    ...files,
  });
  expect(verdicts).toEqual(ALL_PASSED);
});

test('an include that names node_modules is profiled afresh, and loading belongs to no set', async () => {
  const { verdicts, whoRan, profile } = await profiled({
    'a.inputs.json': { function: 'memo#count', include: ['node_modules/memo/**'], sets: thrice(1) },
    'node_modules/memo/package.json': { type: 'module', exports: { import: './index.js' } },
    'node_modules/memo/index.js': `let calls = 0;
      export function count() {
        return ++calls;
      }`,
  });
  expect(verdicts).toEqual(ALL_PASSED);
  expect(whoRan('node_modules/memo/index.js', 1)).toEqual(['(loading)']);
  expect(whoRan('node_modules/memo/index.js', 3)).toEqual(['1', '2', '3']);
  expect(profile.inputs.at(-1)).toMatchObject({ kind: 'background', sets: [] });
});

test.each([
  ['a.cjs', 'setInterval(() => {}, 1000).unref(); exports.pid = () => process.pid;'],
  ['a.mjs', 'setTimeout(() => {}, 60_000); export const pid = () => process.pid;'],
])('one process serves many inputs of %s, even if it leaves a timer', async (file, source) => {
  const all = Array.from({ length: 100 }, () => ({ expect: 0 }));
  const { verdicts } = await profiled({
    'a.inputs.json': { function: `./${file}#pid`, sets: { all } },
    [file]: source,
  });
  // Only a machine so busy that the process seems not to come to rest makes for more than one.
  expect(new Set(Object.values(verdicts)).size).toBeLessThan(20);
});

test('an include may match only built files', async () => {
  const { whoRan } = await profiled({
    'a.inputs.json': { function: 'built#count', include: ['node_modules/built/**/*.js'], sets: thrice(1) },
    'node_modules/built/package.json': { main: 'dist/index.js' },
    'node_modules/built/dist/index.js': COMMON,
  });
  expect(whoRan('node_modules/built/dist/index.js', 1)).toContain('1');
});

test('without isolate, inputs share their modules', async () => {
  const { verdicts, profile } = await profiled({
    'a.inputs.json': { function: './a.mjs#count', isolate: false, sets: thrice() },
    'a.mjs': MODULE,
  });
  expect(verdicts).toEqual(ALL_PASSED);
  expect(profile.details.isolate).toBe(false);
});

test.each([true, false])(
  'work that outlives an input is never charged to the next (isolate: %s)',
  async (isolate) => {
    const kinds = [
      'timer',
      'interval',
      'unreferenced',
      'promise',
      'file',
      'hash',
      'child',
      'socket',
      'throw',
    ];
    const all = kinds.flatMap((kind) => [
      { name: kind, args: [kind] },
      { name: `after ${kind}`, args: ['wait'] },
    ]);
    const { verdicts, whoRan } = await profiled({
      'a.inputs.json': { function: './a.js#f', isolate, timeout: 60_000, sets: { all } },
      'a.js': `const late = () => {
        globalThis.ranLate = true;
      };
      const { setTimeout: sleep } = require('timers/promises');
      const leave = {
        timer: () => setTimeout(late, 40),
        interval: () => setInterval(late, 5),
        unreferenced: () => setTimeout(late, 40).unref(),
        promise: () => sleep(40).then(late),
        file: () => require('fs').promises.readFile(__filename).then(late),
        hash: () => require('crypto').pbkdf2('a', 'b', 100_000, 32, 'sha512', late),
        child: () => require('child_process').spawn('sleep', ['0.06'], { stdio: 'ignore' }).on('exit', late).unref(),
        socket: () => require('child_process').exec('sleep 0.06; echo').stdout.on('data', late),
        throw: () => setTimeout(() => { throw new Error('late'); }, 40),
      };
      exports.f = async (kind) => void (kind === 'wait' ? await sleep(80) : leave[kind]());`,
    });
    expect(whoRan('a.js', 2).filter((name) => name.startsWith('after'))).toEqual([]);
    expect(whoRan('a.js', 2)).toEqual(
      expect.arrayContaining(isolate ? [] : ['timer', 'interval', 'promise']),
    );
    expect(Object.keys(verdicts).filter((name) => verdicts[name] !== 'passed')).toEqual(
      isolate ? [] : ['throw'],
    );
  },
);
