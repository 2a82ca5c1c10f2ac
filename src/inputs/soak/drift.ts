/** Notices when the same input starts, or stops, taking a path for good. */
import type { PathCounts } from '../../profile/builder';
import { Rises } from './trend';

interface PathHistory {
  /** All in passing iterations, which count from 1. */
  first: number;
  last: number;
  seen: number;
  longestGap: number;
  /** The run's iteration numbers, and `netRises`, at `first` and just after `last`. */
  atFirst: Moment;
  atLast: Moment;
}

interface Moment {
  iteration: number;
  netRises: number;
}

export interface Drift {
  /** The first iteration that was like the later ones. */
  iteration: number;
  appeared: number;
  vanished: number;
}

/** The path must be missing from iterations in which, at its usual rate, it would have run this often. */
const MIN_MISSED = 20;
const MAX_MISSED_BY_CHANCE = 6;
const MIN_SEEN = 10;

export class DriftWatch {
  private readonly paths = new Map<number, PathHistory>();
  private count = 0;
  private readonly rises = new Rises();

  /** Takes passing iterations only: that a failing one differs is a finding of its own. */
  add(iteration: number, counts: PathCounts, memory?: number): void {
    const index = ++this.count;
    this.rises.add(memory ?? 0);
    const now = { iteration, netRises: this.rises.net };
    counts.forEach((count, id) => {
      if (count <= 0) return;
      let path = this.paths.get(id);
      if (!path)
        this.paths.set(
          id,
          (path = { first: index, last: index, seen: 0, longestGap: 0, atFirst: now, atLast: now }),
        );
      path.longestGap = Math.max(path.longestGap, index - path.last);
      path.last = index;
      path.atLast = now;
      path.seen++;
    });
  }

  drift(): Drift | undefined {
    const changes: { iteration: number; hasAppeared: boolean }[] = [];
    for (const { first, last, seen, longestGap, atFirst, atLast } of this.paths.values()) {
      if (seen < MIN_SEEN) continue;
      const rate = seen / (last - first + 1);
      const [before, after] = [first - 1, this.count - last];
      // A path that comes and goes in phases, like the flush of a buffer, has gaps as long as its absence.
      const isTelling = (absence: number, gap: number): boolean =>
        rate * absence >= MIN_MISSED && absence > 3 * gap;
      const isStillTaken = rate * after < MAX_MISSED_BY_CHANCE;
      if (isStillTaken && isTelling(before, Math.max(longestGap, after)) && !this.filledAt(first, atFirst)) {
        changes.push({ iteration: atFirst.iteration, hasAppeared: true });
      }
      // A path that ran only at the very start is start-up.
      if (
        seen >= MIN_MISSED &&
        isTelling(after, Math.max(longestGap, before)) &&
        !this.filledAt(last, atLast)
      ) {
        changes.push({ iteration: atLast.iteration + 1, hasAppeared: false });
      }
    }
    if (changes.length === 0) return undefined;
    const appeared = changes.filter(({ hasAppeared }) => hasAppeared);
    const iteration = (appeared.length > 0 ? appeared : changes).reduce(
      (least, each) => Math.min(least, each.iteration),
      Infinity,
    );
    return { iteration, appeared: appeared.length, vanished: changes.length - appeared.length };
  }

  /** Memory grew until then and not since: a cache has filled, and that it now evicts or hits is no drift. */
  private filledAt(index: number, { netRises }: Moment): boolean {
    return (
      netRises / index > 0.7 && (this.rises.net - netRises) / (this.count - index + 1) < netRises / index / 2
    );
  }
}
