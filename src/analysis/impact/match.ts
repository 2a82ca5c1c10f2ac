import { groupBy } from '../../common/group-by';

/** Past this many comparisons, a list is split at an item that it keeps, or else counts as replaced. */
const LARGEST_TABLE = 4_000_000;

/** Pairs equal items in order, and then in each gap those that are most alike. */
export function matchInOrder<T>(
  before: T[],
  after: T[],
  keyOf: (item: T) => number,
  likeness: (a: T, b: T) => number,
): [T, T][] {
  const pairs: [T, T][] = [];
  let [from, to] = [0, 0];
  const matchGap = (left: number, right: number): void => {
    const found = heaviestPairing(left - from, right - to, (row, column) =>
      likeness(before[from + row], after[to + column]),
    );
    for (const [row, column] of found) pairs.push([before[from + row], after[to + column]]);
  };
  for (const [left, right] of commonSubsequence(before.map(keyOf), after.map(keyOf))) {
    matchGap(left, right);
    pairs.push([before[left], after[right]]);
    [from, to] = [left + 1, right + 1];
  }
  matchGap(before.length, after.length);
  return pairs;
}

function commonSubsequence(a: number[], b: number[]): [number, number][] {
  const shortest = Math.min(a.length, b.length);
  let head = 0;
  let tail = 0;
  while (head < shortest && a[head] === b[head]) head++;
  while (head + tail < shortest && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  const middle = commonMiddle(a.slice(head, a.length - tail), b.slice(head, b.length - tail));
  const run = (length: number, left: number, right: number): [number, number][] =>
    Array.from({ length }, (_, index) => [left + index, right + index]);
  return [
    ...run(head, 0, 0),
    ...middle.map(([row, column]): [number, number] => [head + row, head + column]),
    ...run(tail, a.length - tail, b.length - tail),
  ];
}

function commonMiddle(a: number[], b: number[]): [number, number][] {
  if (a.length * b.length <= LARGEST_TABLE)
    return heaviestPairing(a.length, b.length, (row, column) => Number(a[row] === b[column]));
  const [inA, inB] = [a, b].map((keys) => groupBy(keys.keys(), (index) => keys[index]));
  const unique = a.filter((key) => inA.get(key)!.length === 1 && inB.get(key)?.length === 1);
  if (unique.length === 0) return [];
  const [row, column] = [inA, inB].map((places) => places.get(unique[unique.length >> 1])![0]);
  const rest = commonSubsequence(a.slice(row), b.slice(column));
  return [
    ...commonSubsequence(a.slice(0, row), b.slice(0, column)),
    ...rest.map(([left, right]): [number, number] => [row + left, column + right]),
  ];
}

/** The pairs of indexes, rising in both, whose weights add up to most. */
function heaviestPairing(
  rows: number,
  columns: number,
  weightOf: (row: number, column: number) => number,
): [number, number][] {
  const pairs: [number, number][] = [];
  if (rows * columns === 0 || rows * columns > LARGEST_TABLE) return pairs;
  const best = Array.from({ length: rows + 1 }, () => new Float32Array(columns + 1));
  for (let row = rows - 1; row >= 0; row--) {
    for (let column = columns - 1; column >= 0; column--) {
      best[row][column] = Math.max(
        best[row + 1][column],
        best[row][column + 1],
        best[row + 1][column + 1] + weightOf(row, column),
      );
    }
  }
  for (let row = 0, column = 0; row < rows && column < columns;) {
    if (best[row][column] === best[row + 1][column]) row++;
    else if (best[row][column] === best[row][column + 1]) column++;
    else pairs.push([row++, column++]);
  }
  return pairs;
}
