import { beforeEach, expect, test } from 'vitest';
import { project } from '../../support';
import { api, edit, impactOf, names, spectra } from './support';

const FILES = {
  'lib.js': `exports.open = () => 'open';
exports.sign = (n) => { if (n < 0) return 'minus'; return 'plus'; };
exports.shut = () => 'shut';
`,
  'lib.test.js': `const { describe, it, before, after } = require('node:test');
const lib = require('./lib');
it('zero', () => lib.sign(0));
describe('line', () => {
  before(() => lib.open());
  after(() => lib.shut());
  describe('deep', () => it('plus', () => lib.sign(1)));
});
it('minus', () => lib.sign(-1));
`,
  'view.jsx': 'export const view = () => <p>Two words <b>here</b></p>;\n',
  'notes.txt': '',
};

let dir;
beforeEach(() => {
  dir = project(FILES);
  expect(spectra(dir, 'run', '--', 'node', '--test').status).toBe(0);
});

function printed(edits, ...args) {
  const undo = edit(dir, edits);
  const { stdout } = spectra(dir, 'impact', ...args);
  edit(dir, undo);
  return stdout;
}

test('prints the changes and the inputs that they affect', () => {
  expect(printed({})).toBe('No changes since the profile "run"\n\n0 inputs affected, of 3 in the profile\n');
  expect(printed({ 'lib.js': ["'minus'", 'word()', 'exports.shut', 'function word() {}\nexports.shut'] }))
    .toBe(`2 changes since the profile "run"
  c1  changed function  sign  lib.js:2   1 input  needs c2
  c2  added function    word  lib.js:3  0 inputs

1 input affected, of 3 in the profile
  minus  lib.test.js  c1  ran the changed code
`);
});

test('cuts a long list short', () => {
  const many = Array.from({ length: 53 }, (_, n) => `function f${n}() {}`).join('\n');
  const text = api.impactText(impactOf(dir, { 'many.js': many }));
  expect(text).toMatch(/^53 changes[^]*f49 .*\n {2}and 3 more; --json lists all\n/);
});

test("prints the order and the subset, with a suite's hooks counted for its own tests alone", () => {
  const rows = '  +7  7  line > deep > plus  lib.test.js\n  +1  8  minus               lib.test.js\n';
  expect(printed({}, '--subset', 'statements')).toBe(`2 of 3 inputs, for all 8 covered statements\n${rows}`);
  expect(printed({}, '--order', 'statements')).toBe(
    `3 of 3 inputs, for all 8 covered statements\n${rows}  +0  8  zero                lib.test.js\n`,
  );
});

test('gives the earlier text of edited, deleted and new files', () => {
  const edits = {
    'lib.js': ["'open'", "'ajar'"],
    'lib.test.js': ['(0)', '(2)'],
    'view.jsx': null,
    'new.js': 'exports.one = 1;',
  };
  expect(JSON.parse(printed(edits, '--json', '--sources')).sources).toEqual({
    'lib.js': FILES['lib.js'],
    'lib.test.js': FILES['lib.test.js'],
    'view.jsx': FILES['view.jsx'],
    'new.js': '',
  });
});

test('tells the layout of JSX from its text', () => {
  const changes = (...change) => names(impactOf(dir, { 'view.jsx': change }).changes);
  expect(changes('<p>Two words', '<p>\n  Two\n  words', '</p>', '\n</p>')).toEqual([]);
  expect(changes('words <b>', 'words\n<b>')).toEqual(['view']);
  expect(changes('Two words', 'Two  words')).toEqual(['view']);
});
