import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareInputs, compareSets } from '../../src/analysis/compare';
import { countFiles } from '../../src/analysis/counts';
import { CALL_FRAGMENT, markFragment } from '../../src/graph/fragments';
import { armMark, statementMark } from '../../src/graph/graph';
import { ProfileBuilder } from '../../src/profile/builder';
import { manyIfs, profiled, THREE_IFS } from './profiled';

const compared = (source, a, b) => compareSets(profiled(source, { a, b }).profile, 'a', 'b');
const told = ({ prefix }) => prefix.map(({ text, outcome }) => `${text} ${outcome}`);

test('finds a path that only B takes, though statements and branches are the same', () => {
  const { only, divergences } = compared(
    THREE_IFS,
    [
      [1, 0, 1],
      [0, 1, 0],
      [0, 0, 0],
    ],
    [[0, 0, 0], { name: 'x', args: [1, 1, 0] }, { name: 'y', args: [1, 1, 1] }],
  );
  expect(only).toEqual({
    a: { statements: 0, branches: 0, paths: 2 },
    b: { statements: 0, branches: 0, paths: 2 },
  });
  expect(divergences).toHaveLength(1);
  expect(divergences[0]).toMatchObject({
    file: 'f.js',
    line: 3,
    function: 'f',
    counts: { a: 0, b: 2 },
    prefix: [
      { line: 2, outcome: 'true', key: true },
      { line: 3, outcome: 'true', key: true },
    ],
    inputs: ['x', 'y'],
    instead: [{ text: 'b', outcome: 'false', inputs: 1 }],
    summary: '2 of 3 "b" inputs and none of 3 "a" take `b` true after `a` true',
  });
  expect(divergences[0].pathIds).toHaveLength(2);
});

test('the findings are the shortest prefixes that no input of A has', () => {
  const words = Array.from({ length: 32 }, (_, n) => n.toString(2).padStart(5, '0'));
  const { profile } = profiled(
    manyIfs('f', 5),
    { all: words.map((name) => ({ name, args: [name] })) },
    { isolate: false },
  );
  const side = (name, chosen) => ({
    name,
    inputs: profile.inputs.filter((input) => chosen.includes(input.name)),
  });
  const some = fc.subarray(words, { minLength: 1, maxLength: 12 });
  fc.assert(
    fc.property(some, some, (a, b) => {
      const prefixOf = (word) =>
        [1, 2, 3, 4, 5]
          .map((length) => word.slice(0, length))
          .find((prefix) => !a.some((other) => other.startsWith(prefix)));
      const found = compareInputs(profile, side('a', a), side('b', b)).divergences.map(
        ({ prefix, inputs }) => [prefix.map(({ outcome }) => (outcome === 'true' ? 1 : 0)).join(''), inputs],
      );
      const expected = [...new Set(b.flatMap((word) => prefixOf(word) ?? []))];
      expect(found.sort()).toEqual(
        expected.sort().map((prefix) => [prefix, b.filter((word) => word.startsWith(prefix))]),
      );
    }),
    { seed: 1 },
  );
});

test('a path that something interrupts diverges there, and so does one that gets past', () => {
  const source = 'function f(text) {\n  const value = JSON.parse(text);\n  return [value];\n}';
  const { profile } = profiled(source, { all: [['1'], ['{']] });
  const [thrown] = compareSets(profile, 'passed', 'failed').divergences;
  expect(thrown).toMatchObject({ line: 2, instead: [{ outcome: 'completed', inputs: 1 }] });
  expect(told(thrown)).toEqual(['JSON.parse(text) interrupted']);
  expect(compareSets(profile, 'failed', 'passed').divergences.map(told)).toEqual([
    ['JSON.parse(text) completed'],
  ]);
});

test('what a decision merely causes is grouped under it', () => {
  const source = `function deep() { return 1; }
function helper() { return deep(); }
function f(rare, n) {
  if (rare) {
    [1].forEach(() => helper());
  }
  while (n > 0) n--;
}`;
  const { divergences } = compared(
    source,
    [[false, 0]],
    [
      [true, 0],
      [true, 0],
      [false, 2],
    ],
  );
  expect(divergences.map(({ kind, function: name, line, causedBy }) => [kind, name, line, causedBy])).toEqual(
    [
      ['path', 'f', 4, undefined],
      ['path', 'f', 7, undefined],
      ['call', 'helper', 2, 0],
      ['call', '(anonymous)', 5, 0],
      ['call', 'deep', 1, 0],
      ['path', 'f', 7, 1],
    ],
  );
});

test("a shared helper's new path, and the callers that an exception interrupts, are effects", () => {
  const source = `function pad(text) { return text ? text : '-'; }
function check(n) { if (n < 0) throw new Error('negative'); }
function outer(n) { [n].forEach(check); return n; }
function f(n, blank) {
  pad('x');
  if (blank) pad('');
  outer(n);
}`;
  const { profile } = profiled(source, { usual: [[1, false]], blank: [[1, true]], negative: [[-1, false]] });
  const found = (set) =>
    compareSets(profile, 'usual', set).divergences.map(({ line, causedBy }) => [line, causedBy]);
  expect(found('blank')).toEqual([
    [6, undefined],
    [1, 0],
  ]);
  expect(found('negative').sort()).toEqual([
    [2, undefined],
    [3, 0],
    [7, 0],
  ]);
});

test('a function that all of B call comes before a path that one of them happens to take', () => {
  const source = `const handlers = [function plain(n) { return n; }, function scaled(n) { return n * 100; }];
function f(kind, n) {
  if (n < 0) n = 0;
  return handlers[kind](n);
}`;
  const { divergences } = compared(
    source,
    [[0, 1]],
    [1, 2, -3].map((n) => [1, n]),
  );
  expect(divergences.map(({ kind, function: name }) => [kind, name])).toEqual([
    ['call', 'scaled'],
    ['path', 'f'],
  ]);
});

test('a rate of 100 to 1 per input is a weaker finding; a larger set is none', () => {
  const source = 'function step() {}\nfunction f(n) {\n  for (let i = 0; i < n; i++) step();\n}';
  const { profile } = profiled(source, { short: [[3], [3]], longer: [[100]], long: [[1000]] });
  expect(compareSets(profile, 'short', 'longer').divergences).toEqual([]);
  expect(compareSets(profile, 'short', 'long').divergences).toMatchObject([
    { kind: 'rate', function: 'f', line: 3, counts: { short: 4, long: 999 } },
    { kind: 'rate', function: 'step', causedBy: 0 },
  ]);
  const [one] = profile.inputs.filter(({ sets }) => sets.includes('short'));
  const many = { name: 'many', inputs: Array(300).fill(one) };
  expect(compareInputs(profile, { name: 'one', inputs: [one] }, many).divergences).toEqual([]);
});

test('imported coverage is compared by its branches alone', () => {
  const recorded = profiled(THREE_IFS, { a: [[1, 0, 1]], b: [[1, 1, 1]] }).profile;
  const builder = new ProfileBuilder();
  builder.addProfile(
    recorded,
    recorded.inputs.filter(({ sets }) => sets.includes('a')),
  );
  const { statements, arms } = countFiles(
    recorded,
    recorded.inputs.filter(({ sets }) => sets.includes('b')),
  )(0)[1];
  const fragments = [
    [CALL_FRAGMENT, 1],
    ...statements.map((count, index) => [markFragment(statementMark(index)), count]),
    ...arms.map((count, index) => [markFragment(armMark(index)), count]),
  ];
  builder.addInput(
    { name: 'browser', kind: 'input', sets: ['b'], outcome: 'passed', pathless: true },
    new Map(fragments.map(([number, count]) => [builder.pathId(0, 1, number), count])),
  );
  const profile = builder.build({ name: 'mixed', origin: recorded.origin, sets: ['a', 'b'] });
  const { only, divergences, suspects, notes } = compareSets(profile, 'a', 'b');
  expect(only.b).toEqual({ statements: 1, branches: 1, paths: 0 });
  expect(divergences).toMatchObject([{ line: 3, pathIds: [], prefix: [{ text: 'if (b)' }] }]);
  expect(suspects[0].line).toBe(3);
  expect(notes).toEqual([expect.stringContaining('no paths')]);
});

test("in a large switch, a finding lists only the commonest of A's other cases", () => {
  const cases = Array.from({ length: 20 }, (_, n) => `case ${n}: return ${n};`).join('\n');
  const usual = [...Array(19).keys(), 15].map((n) => [n]);
  const { profile } = profiled(`function f(n) { switch (n) {\n${cases}\n} }`, { a: usual, b: [[19]] });
  const [{ instead }] = compareSets(profile, 'a', 'b').divergences;
  expect(instead).toHaveLength(10);
  expect(instead[0]).toMatchObject({ outcome: 'case 15', inputs: 2 });
});
