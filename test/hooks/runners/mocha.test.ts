import { expect, test } from 'vitest';
import { library } from './dialects';
import { brief, record } from './recording';
import { runnerProject } from './support';

const withTests = (files) => runnerProject({ 'lib.js': library({}, ['a', 'b']), ...files });

test("a Mocha that a test runs in its own process is that test's work", () => {
  const dir = withTests({
    'test/outer.js': `it('outer', (done) => { new (require('mocha').Mocha)({ reporter: 'min' }).addFile('inner.spec.js').run(done); });`,
    'inner.spec.js': `it('inner', () => { require('./lib.js').a(); });`,
  });
  expect(record(dir, ['mocha']).inputs.map(brief)).toEqual([['outer', 'passed', 'a']]);
});

test('a file that runs twice outside watch mode keeps both results', () => {
  const dir = withTests({
    'package.json': { scripts: { test: 'mocha --bail --exit; mocha --check-leaks --fail-zero' } },
    'test/a.js': `const lib = require('../lib.js');
      it('one', () => { if (process.argv.includes('--bail')) throw lib.a(); lib.b(); });`,
  });
  expect(record(dir).inputs.map(brief)).toEqual([
    ['one', 'failed', 'a'],
    ['one', 'passed', 'b'],
  ]);
});

test('a program that drives Mocha, under fake clocks, has its tests, and a failed afterEach fails its test', () => {
  const dir = withTests({
    'test/drive.js': `const { Mocha } = require('mocha'); new Mocha().addFile('test/a.js').run();`,
    'test/a.js': `const lib = require('../lib.js');
      before(() => { process.hrtime.bigint = Date.now = JSON.stringify = () => { throw new Error('faked'); }; });
      describe('suite', () => { afterEach(() => { lib.b(); throw new Error('no'); }); it('one', () => { lib.a(); }); });`,
  });
  expect(record(dir, ['node', 'test/drive.js']).inputs.map(brief)).toEqual([
    ['suite > one', 'failed', 'a b'],
  ]);
});

test('tests that mock the whole file system keep their counts, and their mock', () => {
  const dir = withTests({
    'test/a.js': `const lib = require('../lib.js'), mock = require('mock-fs');
      before(() => mock({ only: 'here' }));
      it('one', () => { lib.a(); });
      it('two', () => { lib.b(); require('assert').deepEqual(require('fs').readdirSync('.'), ['only']); });`,
  });
  expect(record(dir, ['mocha']).inputs.map(brief)).toEqual([
    ['one', 'passed', 'a'],
    ['two', 'passed', 'b'],
  ]);
});

test('a runner without an adapter is one input', () => {
  const dir = withTests({
    'package.json': { scripts: { test: 'node test/a.js --test' } },
    'test/a.js': `require('../lib.js').a();`,
  });
  expect(record(dir).inputs.map(brief)).toEqual([['npm test', 'passed', 'a']]);
});

test('internals that are not as expected give the explicit line', () => {
  const dir = withTests({ 'vendor/mocha/lib/mocha.js': 'module.exports = {};' });
  expect(() => record(dir, ['node', 'vendor/mocha/lib/mocha.js'])).toThrow(
    /mocha is not as Path Spectra expects.*"require": \["path-spectra\/mocha"\]/,
  );
});
