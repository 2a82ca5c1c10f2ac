import fc from 'fast-check';
import { expect, test } from 'vitest';
import { untestedPaths } from '../../src/analysis/untested';
import { sourceWords, stepOutcome, stepSpan } from '../../src/analysis/words';
import { pathsOf } from '../../src/graph/paths';
import { spelledKey } from '../../src/graph/spelled';
import { instrument } from '../../src/instrument/instrument';
import { bodies } from './bodies';

function functionOf(body) {
  const source = `function f(a, b, c) {\n${body}\n}`;
  const unit = instrument(source, 'f.js').units[1];
  const paths = pathsOf(unit);
  const words = (steps) =>
    steps
      .map((step) => `\`${sourceWords(source, stepSpan(unit, step))}\` ${stepOutcome(unit, step)}`)
      .join(', ');
  const all = () => Array.from({ length: paths.numbering.size }, (_, number) => number);
  const numberOf = (text) =>
    all().find(
      (number) => paths.decode(number).ending === 'return' && words(paths.decode(number).steps) === text,
    );
  return { unit, paths, words, all, numberOf };
}

test('lists one change before two, and a new branch before a new combination', () => {
  const { unit, words, numberOf } = functionOf('if (a) x(); if (b) y(); if (c) z(); return 1;');
  const ran = ['`a` true, `b` true, `c` true', '`a` false, `b` false, `c` true'].map(numberOf);
  const found = untestedPaths(unit, ran, 10);
  expect(
    found.map(({ changes, like, takesNewBranch }) => [words(changes), ran.indexOf(like), takesNewBranch]),
  ).toEqual([
    ['`c` false', 0, true],
    ['`c` false', 1, true],
    ['`a` false', 0, false],
    ['`b` false', 0, false],
    ['`a` false, `c` false', 0, true],
    ['`b` false, `c` false', 0, true],
  ]);
});

test('a catch that was never entered is one change away, and so is the try that never finished', () => {
  const { unit, words, paths, all, numberOf } = functionOf('try { x(); } catch (e) { y(); } return 1;');
  expect(untestedPaths(unit, [numberOf('')], 10).map(({ changes }) => words(changes))).toEqual([
    '`catch (e)` caught',
  ]);
  const caught = all().find(
    (number) => paths.decode(number).ending === 'return' && paths.decode(number).steps.length,
  );
  expect(untestedPaths(unit, [caught], 10).map(({ changes }) => changes)).toEqual([
    [{ kind: 'no-throw', condition: 0 }],
  ]);
});

test('a function that never ran has paths that are like none', () => {
  const { unit, words } = functionOf('if (a) return 1; if (b) return 2;');
  expect(untestedPaths(unit, [], 1).map(({ like, changes }) => [like, words(changes)])).toEqual([
    [undefined, '`a` true'],
  ]);
});

test.each([40, 200])('%i ifs in a row are searched without being enumerated', (count) => {
  const { unit, paths } = functionOf(
    Array.from({ length: count }, (_, bit) => `if (a[${bit}]) x();`).join('\n'),
  );
  const found = untestedPaths(unit, [paths.numbering.size - 1], 5);
  expect(found.map(({ changes }) => changes.length)).toEqual([1, 1, 1, 1, 1]);
});

test('what ran and what is listed make up exactly the paths that coverage counts', () => {
  const property = fc.property(bodies, fc.array(fc.nat(), { maxLength: 6 }), (body, picks) => {
    const { unit, paths, all } = functionOf(body);
    fc.pre(paths.numbering.size < 2000 && unit.conditions.length > 0);
    const whole = all().filter(
      (number) =>
        paths.decode(number).arms.length > 0 && spelledKey(paths.decode(number), unit.conditions)?.key,
    );
    const ran = [...new Set(picks.map((pick) => whole[pick % whole.length]))].filter((each) => each >= 0);
    const { covered, total } = paths.coverage(ran);
    const found = untestedPaths(unit, ran, Infinity);
    fc.pre(total > 1);

    expect(found).toHaveLength(total - covered);
    expect(paths.coverage([...ran, ...found.map(({ number }) => number)]).covered).toBe(total);
    const distances = found.map(({ changes }) => changes.length);
    expect(distances).toEqual(distances.toSorted((a, b) => a - b));
    expect(untestedPaths(unit, ran, 3).map(({ changes }) => changes.length)).toEqual(distances.slice(0, 3));
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});
