import { expect, test } from 'vitest';
import { signaturesOf } from '../../src/editor/analyst/signatures';
import { starterFor } from '../../src/editor/inputs-starter';
import { parse } from '../../src/syntax/parse';
import { cliJson, project } from '../support';

const signatures = (source, file) => signaturesOf(parse(source, file).program, source);

/** What the editor makes of a snippet when no tab stop is typed over. */
const expanded = (snippet) => snippet.replace(/\$\{\d+:((?:\\.|[^}])*)\}/g, '$1').replace(/\\(.)/g, '$1');

test.each([
  ['a.mjs', 'export function f(a) {} function hidden() {} export const n = 1;', ['f']],
  ['a.mjs', 'const f = (a) => a; export { f as g, f as h };', ['g']],
  ['a.mjs', 'export default function $f({ a = "}" }, ...rest) {}', ['default']],
  ['a.mjs', 'export default class { m(a) {} }', ['default.m']],
  ['a.mjs', 'export default { f() {} };', ['default.f']],
  ['a.cjs', 'module.exports = f; function f(a) {}', ['default']],
  ['a.cjs', 'function f() {} module.exports = { f, nested: { g: () => 1 }, get x() {} };', ['f', 'nested.g']],
  ['a.cjs', 'exports.$f = function () {}; module.exports.g = () => {};', ['$f', 'g']],
  ['a.cjs', 'module.exports = class { static s() {} m() {} };', ['s', 'default.m']],
  [
    'a.ts',
    'export class C { constructor(n: number) {} m(s: string) {} static s() {} private p() {} #q() {} }',
    ['C.m', 'C.s'],
  ],
])('%s: %s starts inputs files that run', (file, source, paths) => {
  const found = signatures(source, file);
  expect(found.map(({ path }) => path.join('.'))).toEqual(paths);
  for (const signature of found) {
    const { name, snippet } = starterFor(file, signature);
    const dir = project({ [file]: source, [name]: expanded(snippet) });
    const { passed, failed, failures } = cliJson(dir, ['profile', name]);
    expect({ passed, failed, failures }).toEqual({ passed: 2, failed: 0, failures: [] });
  }
});

test('samples follow types and defaults', () => {
  const source = `export function f(this: X, a: number, b: 'x' | 'y', c = true, { d = 2, e }: O, f: string[], g) {}`;
  const [{ parameters }] = signatures(source, 'a.ts');
  expect(parameters.map(({ sample }) => sample)).toEqual([
    '0',
    '"x"',
    'true',
    '{ "d": 2, "e": null }',
    '[]',
    'null',
  ]);
});

test('bindings that refer to each other are no trap', () => {
  expect(signatures('var a = { b }, b = { a }; module.exports = a;', 'a.cjs')).toEqual([]);
});
