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
