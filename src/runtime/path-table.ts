import { Float64Array, imul, push } from './primordials';

export type Allocate = (length: number) => Float64Array;

const FIRST_CAPACITY = 64;
const GOLDEN = 0x9e3779b1;

/**
 * Counts for a unit with too many paths to give each a slot: open addressing over pairs of number + 1 and
 * count. When it fills, a larger array takes over and the old one stays as it is. Counts add up, so nothing
 * has to move, and another thread can go on reading it.
 */
export class PathTable {
  readonly arrays: Float64Array[] = [];
  isTouched = false;
  private pairs: Float64Array = new Float64Array(2);
  private mask = 0;
  private room = 0;

  constructor(private readonly allocate: Allocate) {}

  add(path: number, by: number): void {
    const { pairs } = this;
    const index = (imul(path, GOLDEN) >>> 7) & this.mask;
    this.isTouched = true;
    if (pairs[index] === path + 1) pairs[index + 1] += by;
    else this.addElsewhere(path, by);
  }

  private addElsewhere(path: number, by: number): void {
    if (this.room === 0) this.grow();
    const { pairs, mask } = this;
    // The same place as in `add` for numbers below 2^32, which are nearly all.
    let index = (imul(path ^ (path / 2 ** 32), GOLDEN) >>> 7) & mask;
    while (pairs[index] !== 0 && pairs[index] !== path + 1) index = (index + 2) & mask;
    if (pairs[index] === 0) this.room--;
    pairs[index] = path + 1;
    pairs[index + 1] += by;
  }

  private grow(): void {
    const capacity = this.mask === 0 ? FIRST_CAPACITY : (this.mask + 2) * 2;
    push(this.arrays, (this.pairs = this.allocate(capacity * 2)));
    this.mask = capacity * 2 - 2;
    this.room = capacity / 4;
  }
}
