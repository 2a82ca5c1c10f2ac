/** The index of the last of `length` ascending values that is at most `target`; 0 if none is. */
export function lastAtMost(length: number, valueAt: (index: number) => number, target: number): number {
  let low = 0;
  let high = length;
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if (valueAt(middle) <= target) low = middle;
    else high = middle;
  }
  return low;
}

/** In a list sorted by start, the index of the first that starts at `start` or later. */
export function firstFrom(spans: { start: number }[], start: number): number {
  if (spans.length === 0 || spans[0].start >= start) return 0;
  return lastAtMost(spans.length, (index) => spans[index].start, start - 1) + 1;
}
