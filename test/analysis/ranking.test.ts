import { expect, test } from 'vitest';
import { rankSuspects } from '../../src/analysis/ranking';
import { inputsOfSet } from '../../src/analysis/sets';
import { profiled } from './profiled';

function ranked(source, passing, failing) {
  const { profile } = profiled(source, { passing, failing });
  return rankSuspects(profile, inputsOfSet(profile, 'passing'), inputsOfSet(profile, 'failing'));
}

test('the decision that settles a failure comes before the code that it leads to', () => {
  const source = `function explain(code) {
  const parts = [String(code).padStart(4, '0'), new Date(0).toISOString().slice(0, 10)];
  return parts.map((part) => part.trim().toUpperCase()).join(' / ');
}
function f(rare, noise) {
  let result = noise > 1 ? 'big' : 'small';
  if (rare) {
    const code = Math.max(noise, 0) * 100 + Math.min(noise, 9);
    console.log(explain(code), explain(code + 1), explain(code + 2));
    result = null;
  }
  if (result === null) return 'lost';
  return result;
}`;
  const suspects = ranked(
    source,
    [
      [0, 1],
      [0, 2],
      [0, 3],
    ],
    [
      [1, 1],
      [1, 2],
      [1, 5],
    ],
  );
  expect(suspects[0]).toEqual({
    file: 'f.js',
    line: 7,
    score: 1,
    reason: 'all 3 failing inputs and none of 3 passing take `rare` true',
  });
  expect(suspects.map(({ line }) => line).sort((x, y) => x - y)).toEqual([2, 3, 6, 7, 8, 9, 10, 12]);
  expect(suspects.map(({ score }) => score)).toEqual(
    suspects.map(({ score }) => score).sort((x, y) => y - x),
  );
});

test('two outcomes that fail only together are found, where every statement and branch also passes', () => {
  const source = `function f(inclusive, start, end, label) {
  let size = end - start;
  if (label) label = label.trim();
  let text = label + ': ';
  if (inclusive) size += 1;
  if (end < start) size = -size;
  text += size;
  return text;
}`;
  const passing = [
    [1, 1, 5, 'a'],
    [1, 2, 3, ''],
    [0, 5, 1, 'a'],
    [0, 4, 2, ''],
    [0, 1, 2, 'a'],
    [0, 1, 2, ''],
  ];
  const suspects = ranked(source, passing, [
    [1, 5, 1, 'a'],
    [1, 3, 2, ''],
  ]);
  expect(suspects.slice(0, 2).map(({ line }) => line)).toEqual([6, 5]);
  expect(suspects[0].reason).toBe(
    'both failing inputs and none of 6 passing take `end < start` true after `inclusive` true',
  );
});

test('a line that every input runs is suspect when the decision after it tells them apart', () => {
  const source = `function f(text) {
  text = String(text);
  const length = text.length;
  const match = /^(\\d+) *(seconds?|minutes?|hours?)$/.exec(text);
  if (!match) return;
  const amount = Number(match[1]);
  return amount + length;
}`;
  const passing = [['1 second'], ['2 hours'], ['30 minutes'], ['4 hours'], ['5seconds'], ['soon']];
  const suspects = ranked(source, passing, [['1.5 hours'], ['0.5 seconds']]);
  expect(
    suspects
      .slice(0, 2)
      .map(({ line }) => line)
      .sort(),
  ).toEqual([4, 5]);
  expect(suspects.find(({ line }) => line === 4).reason).toMatch(
    /^before line 5, where both failing inputs and 1 of 6/,
  );
});

test('a short faulty line that all failures run outranks a symptom that few of them show', () => {
  const source = `function f(at, noticed) {
  if (at >= 4) {
    at = 0;
  }
  if (noticed && at === 0) return 'noticed';
}`;
  const times = (count, args) => Array.from({ length: count }, () => args);
  const suspects = ranked(
    source,
    [...times(10, [1, 0]), ...times(10, [4, 0])],
    [...times(5, [5, 0]), [5, 1]],
  );
  expect(suspects.map(({ line }) => line)).toEqual([2, 3, 5]);
});

test("a statement's first line stands for its later ones, and either list may be empty", () => {
  const { profile } = profiled('function f(a, b) {\n  if (\n    a &&\n    b\n  ) return 1;\n}', {
    good: [[1, 1]],
    bad: [[1, 0]],
  });
  const [good, bad] = ['good', 'bad'].map((set) => inputsOfSet(profile, set));
  const suspects = rankSuspects(profile, good, bad);
  expect(suspects.map(({ line }) => line)).toEqual([2, 3, 4]);
  expect(suspects[0].reason).toMatch(/take `b` false \(line 4\)$/);
  expect(rankSuspects(profile, [], bad)[0]).toMatchObject({ line: 2, score: 1 });
  expect(rankSuspects(profile, good, [])).toEqual([]);
});
