import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatCount, formatPercent, PATH_SHARE, pathShare, percent } from '../../src/analysis/figures';

test.each([
  [3, 8, '37.5%'],
  [2, 3, '66.66%'],
  [29, 100, '29%'],
  [0, 5, '0%'],
  [5, 5, '100%'],
  [1, 2 ** 40, '0.01%'],
  [999_999, 1_000_000, '99.99%'],
  [0, 0, '-'],
])('%d of %d is %s', (covered, total, text) => {
  expect(formatPercent({ covered, total })).toBe(text);
});

test('a partial result is never 0 or 100 per cent, capped or not', () => {
  const partial = fc.tuple(fc.integer({ min: 1, max: 2 ** 30 }), fc.integer({ min: 1, max: 2 ** 30 }));
  fc.assert(
    fc.property(partial, ([covered, missed]) => {
      const ratio = { covered, total: covered + missed };
      return [ratio, pathShare(ratio)].every((each) => percent(each) > 0 && percent(each) < 100);
    }),
    { seed: 1 },
  );
});

test('a share is the true figure up to the cap', () => {
  expect(pathShare({ covered: 7, total: PATH_SHARE })).toEqual({ covered: 7, total: PATH_SHARE });
  expect(pathShare({ covered: 7, total: 2 ** 40 })).toEqual({ covered: 7, total: PATH_SHARE });
  expect(pathShare({ covered: 64, total: 64 })).toEqual({ covered: PATH_SHARE, total: PATH_SHARE });
});

test('huge counts are shortened', () => {
  expect([1024, 2 ** 200].map(formatCount)).toEqual(['1,024', '1.6e60']);
});
