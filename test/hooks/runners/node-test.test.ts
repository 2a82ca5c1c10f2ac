import { expect, test } from 'vitest';
import { project } from '../../support';
import { library, nodeMajor } from './dialects';
import { brief, record, run } from './recording';

const withTests = (files) => project({ 'lib.js': library({}, ['a', 'b', 'c']), ...files });
const HEAD = `const { test, before } = require('node:test'); const lib = require('../lib.js');\n`;
const NODE_TEST = ['node', '--test'];

test('a parent holds its subtests, which is no overlap and counts once', () => {
  const dir = withTests({
    'test/a.js': `${HEAD}test('parent', async (t) => {
      await t.test('good', () => { lib.a(); });
      const pending = t.test('bad', async () => { await null; lib.b(); throw new Error('no'); });
      lib.c();
      await pending;
    });`,
  });
  const { inputs, calls, named } = record(dir, NODE_TEST);
  expect(inputs.slice(0, 2).map(brief)).toEqual([
    ['parent', 'failed', 'a b c'],
    ['parent > good', 'passed', 'a'],
  ]);
  expect(named('parent > bad')).toMatchObject([{ outcome: 'failed', line: 4, calls: { b: 1 } }]);
  expect(inputs.some(({ overlapped }) => overlapped)).toBe(false);
  expect(calls).toEqual({ a: 1, b: 1, c: 1 });
});

test('an ES module run without --test has its tests, and a slow root hook is background', () => {
  const dir = withTests({
    'test/a.mjs': `import { test, before } from 'node:test'; import lib from '../lib.js';
      before(async () => { await new Promise((done) => setTimeout(done, 20)); lib.a(); });
      test('one', () => { lib.b(); });
      test.todo('later');`,
  });
  expect(record(dir, ['node', 'test/a.mjs']).inputs.map(brief)).toEqual([
    ['one', 'passed', 'b'],
    ['later', 'skipped', ''],
  ]);
});

test('a file without tests is one, and a test that ends its process has failed', () => {
  const dir = withTests({
    'test/exits.js': `${HEAD}test('exits', () => { lib.b(); process.exit(3); });`,
    'test/script.js': `require('../lib.js').a();`,
  });
  expect(record(dir, NODE_TEST).inputs.map(brief)).toEqual([
    ['exits', 'failed', 'b'],
    ['test/script.js', 'passed', 'a'],
  ]);
});

test("a runner that a test starts is that test's work", () => {
  const dir = withTests({
    'test/a.js': `${HEAD}test('outer', () => { require('node:child_process').execFileSync(process.execPath, ['inner.test.cjs']); });`,
    'inner.test.cjs': `require('node:test')('inner', () => { require('./lib.js').a(); });`,
  });
  expect(record(dir, [...NODE_TEST, 'test/a.js']).inputs.map(brief)).toEqual([['outer', 'passed', 'a']]);
});

test('a recording that is itself started by node:test still sees tests', () => {
  const dir = withTests({
    'package.json': { scripts: { test: 'node test/a.js' } },
    'test/a.js': `${HEAD}test('one', () => { lib.a(); });`,
  });
  const { inputs } = record(dir, undefined, { env: { NODE_TEST_CONTEXT: 'child' } });
  expect(inputs.map(brief)).toEqual([['one', 'passed', 'a']]);
});

test('a run that never loaded us is an error that names the cause', () => {
  const dir = withTests({
    'package.json': { scripts: { test: `NODE_OPTIONS= "${process.execPath}" --test` } },
    'test/a.js': `${HEAD}test('one', () => { lib.a(); });`,
  });
  const { status, stderr } = run(dir);
  expect(status).toBe(2);
  expect(stderr).toMatch(/nothing was recorded: the command names node:test.*NODE_OPTIONS/);
});

test.runIf(nodeMajor >= 22)('files that share one process keep their own tests', () => {
  const dir = withTests({
    'test/a.js': `${HEAD}test('one', () => { lib.a(); });`,
    'test/b.js': `${HEAD}test('two', () => { lib.b(); });`,
  });
  expect(record(dir, [...NODE_TEST, '--experimental-test-isolation=none']).inputs).toMatchObject([
    { name: 'one', file: 'test/a.js', calls: { a: 1 } },
    { name: 'two', file: 'test/b.js', calls: { b: 1 } },
  ]);
});

test("watching a test's reads calls no built-in that the test spies on", () => {
  const dir = withTests({
    'test/a.js': `${HEAD}const fs = require('node:fs');
    test('spies', (t) => {
      lib.a();
      const spies = [t.mock.method(String.prototype, 'includes'), t.mock.method(Buffer, 'isBuffer')];
      fs.existsSync(__filename);
      fs.closeSync(fs.openSync(__filename, 'r'));
      if (spies.some(({ mock }) => mock.callCount() > 0)) throw new Error('called');
    });`,
  });
  expect(record(dir, NODE_TEST).inputs.map(brief)).toEqual([['spies', 'passed', 'a']]);
});
