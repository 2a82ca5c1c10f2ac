import { expect, test } from 'vitest';
import { matchInOrder } from '../../../src/analysis/impact/match';

test('a list too long for one table keeps its pairs between edits at both ends', () => {
  const before = Array.from({ length: 5000 }, (_, index) => index);
  const after = before.flatMap((item) => (item % 499 === 0 ? [-1, -2] : item));
  const kept = before.filter((item) => item % 499 !== 0);
  expect(matchInOrder(before, after, Number, () => 0)).toEqual(kept.map((item) => [item, item]));
});
