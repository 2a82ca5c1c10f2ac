/** Tells growth that goes on from a cache that fills, a saw-tooth, and noise. */

interface Point {
  /** How many calls had been made. */
  x: number;
  y: number;
}

export interface Growth {
  /** From the end of warm-up to the last point. */
  total: number;
  /** The calls in that range. */
  span: number;
  perCall: number;
  /** The rate in each third of that range. */
  thirds: number[];
  /** The deepest fall of the floor from an earlier height. */
  fall: number;
  calls: number;
}

const MAX_POINTS = 600;
const WARM_UP_SHARE = 0.25;
const WINDOWS = 12;
const MIN_CALLS = 16;
const SMALLEST_OBJECT = 16;
/** An array or a Map grows in steps, by up to double, and so stands still for much of a run. */
const MIN_CALLS_FOR_STEPS = 20_000;

/** A measure over time, in bounded memory. Of neighbouring points it keeps the lowest: what could be freed is no leak. */
export class Floors {
  private points: Point[] = [];
  private width = 1;

  add(x: number, y: number): void {
    const last = this.points.at(-1);
    if (!last || Math.floor(last.x / this.width) !== Math.floor(x / this.width)) this.points.push({ x, y });
    else if (y <= last.y) Object.assign(last, { x, y });
    if (this.points.length <= MAX_POINTS) return;
    this.width *= 2;
    for (const point of this.points.splice(0)) this.add(point.x, point.y);
  }

  /** Undefined while there are too few points to say. */
  growth(): Growth | undefined {
    const calls = this.points.at(-1)?.x ?? 0;
    const windows: Point[] = [];
    for (const point of this.points) {
      const share = (point.x / calls - WARM_UP_SHARE) / (1 - WARM_UP_SHARE);
      const index = Math.min(Math.floor(share * WINDOWS), WINDOWS - 1);
      if (index >= 0 && !(windows[index]?.y < point.y)) windows[index] = point;
    }
    const floors = windows.filter(Boolean);
    if (calls < MIN_CALLS || floors.length < WINDOWS / 2) return undefined;
    const rate = (from: Point, to: Point): number => (to.y - from.y) / (to.x - from.x);
    const marks = [0, 1, 2, 3].map((third) => floors[Math.round((third * (floors.length - 1)) / 3)]);
    let [highest, fall] = [-Infinity, 0];
    for (const { y } of floors) fall = Math.max(fall, (highest = Math.max(highest, y)) - y);
    const thirds = [0, 1, 2].map((third) => rate(marks[third], marks[third + 1]));
    return {
      total: marks[3].y - marks[0].y,
      span: marks[3].x - marks[0].x,
      perCall: rate(marks[0], marks[3]),
      thirds,
      fall,
      calls,
    };
  }
}

/** Counts in how many more steps memory rose than fell. Unlike a rate, this ignores V8's rare large steps. */
export class Rises {
  net = 0;
  private last: number | undefined;

  add(bytes: number): void {
    const rise = bytes - (this.last ?? bytes);
    if (Math.abs(rise) >= SMALLEST_OBJECT) this.net += Math.sign(rise);
    this.last = bytes;
  }
}

export interface Limits {
  /** Growth per call up to this is no leak. */
  threshold: number;
  /** Nor is growth up to this in all. */
  noise: number;
}

/** Worth a closer look: it grew after warm-up, and not only at first. */
export function isSuspicious({ perCall, total, fall, thirds }: Growth, { threshold }: Limits): boolean {
  return perCall > threshold && total > 2 * fall && thirds[1] + thirds[2] > threshold;
}

export function isSustained(growth: Growth | undefined, { threshold, noise }: Limits): growth is Growth {
  if (!growth) return false;
  const { perCall, total, fall, thirds, calls } = growth;
  if (perCall <= threshold || total <= noise + 3 * fall) return false;
  const rising = thirds.map((rate) => rate > Math.max(threshold / 2, perCall / 4));
  if (rising.every(Boolean)) return true;
  // A cache that has just filled also rises in only some thirds, but by more than a few words a call.
  return calls >= MIN_CALLS_FOR_STEPS && perCall < 64 && rising.filter(Boolean).length === 2;
}
