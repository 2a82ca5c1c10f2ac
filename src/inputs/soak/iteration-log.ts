/** What one input's iterations ran and how they ended, in memory that doesn't grow with their number. */
import { addCount, type PathCounts } from '../../profile/builder';
import type { InputInfo } from '../../profile/profile';
import { DriftWatch } from './drift';
import type { SoakObservation, SoakSample, SoakSeries } from './observations';
import type { Measure, Origin } from './protocol';

export interface Mishap {
  kind: 'failure' | 'hang' | 'crash';
  /** Without secrets. */
  text: string;
}

export interface Iteration {
  number: number;
  counts: PathCounts;
  mishap?: Mishap;
}

export interface Observed extends SoakObservation {
  /** For a leak: where what stays alive is made. */
  origins?: Origin[];
}

const MAX_SAMPLES = 300;

export function addCounts(sum: PathCounts, counts: PathCounts, factor = 1): PathCounts {
  counts.forEach((count, id) => addCount(sum, id, factor * count));
  return sum;
}

/** An even random choice from a stream. Random, because every nth iteration may be alike; seeded, so that runs repeat. */
class Reservoir<T> {
  readonly items: T[] = [];
  private offered = 0;
  private seed = 1;

  constructor(private readonly size: number) {}

  offer(item: T): void {
    this.seed = (this.seed * 48271) % 0x7fffffff;
    const index = ++this.offered <= this.size ? this.offered - 1 : this.seed % this.offered;
    if (index < this.size) this.items[index] = item;
  }
}

export class IterationLog {
  iterations = 0;
  /** Summed over all iterations. */
  readonly total: PathCounts = new Map();
  readonly leaks: Observed[] = [];
  private readonly mishaps = new Map<Mishap['kind'], { first: Iteration; count: number }>();
  private readonly drift = new DriftWatch();
  private readonly chosen = new Map<string, Reservoir<Iteration>>();
  /** Passing iterations that chance might miss: the earliest, those with a new path, and the latest. */
  private readonly notable: Iteration[] = [];
  private readonly latest: Iteration[] = [];
  private samples: SoakSample[] = [];
  private lastSample: SoakSample | undefined;
  private stride = 1;

  /** `keep` is about how many iterations of each outcome are kept whole. */
  constructor(
    readonly info: Pick<InputInfo, 'name' | 'file' | 'line'>,
    private readonly keep = 100,
  ) {}

  get hasFailed(): boolean {
    return this.mishaps.size > 0 || this.leaks.length > 0;
  }

  add(counts: PathCounts, mishap?: Mishap, measure?: Measure, number = this.iterations + 1): void {
    this.iterations++;
    const iteration: Iteration = { number, counts, mishap };
    const known = this.total.size;
    addCounts(this.total, counts);
    const outcome = mishap?.kind ?? 'passed';
    if (!this.chosen.has(outcome)) this.chosen.set(outcome, new Reservoir(this.keep));
    this.chosen.get(outcome)!.offer(iteration);
    if (mishap) {
      const { first = iteration, count = 0 } = this.mishaps.get(mishap.kind) ?? {};
      this.mishaps.set(mishap.kind, { first, count: count + 1 });
    } else {
      this.drift.add(number, counts, measure && measure.heap + measure.external);
      const isNotable = this.iterations <= this.keep / 5 || this.total.size > known;
      if (isNotable && this.notable.length < this.keep) this.notable.push(iteration);
      if (this.latest.push(iteration) > this.keep / 10) this.latest.shift();
    }
    this.addSample(number, measure);
  }

  /** In order. */
  kept(): Iteration[] {
    const firsts = [...this.mishaps.values()].map(({ first }) => first);
    const chosen = [...this.chosen.values()].flatMap(({ items }) => items);
    return [...new Set([...firsts, ...chosen, ...this.notable, ...this.latest])].sort(
      (a, b) => a.number - b.number,
    );
  }

  observations(): Observed[] {
    const { name: input, file, line } = this.info;
    const observed: Observed[] = [...this.mishaps].map(([kind, { first, count }]) => {
      const often = `${count.toLocaleString('en-US')} of ${this.iterations.toLocaleString('en-US')} iterations`;
      const message = `iteration ${first.number} ${first.mishap!.text}${count > 1 ? ` (${often} did likewise)` : ''}`;
      return { kind, input, file, line, message, iteration: first.number, count };
    });
    observed.push(...this.leaks);
    const drift = this.drift.drift();
    if (drift) {
      const { iteration, appeared, vanished } = drift;
      const message = `takes other paths from iteration ${iteration} on: ${appeared} new, ${vanished} no longer taken`;
      observed.push({ kind: 'drift', input, file, line, message, iteration });
    }
    return observed;
  }

  series(): SoakSeries {
    const failures = [...this.mishaps.values()].reduce((sum, { count }) => sum + count, 0);
    const samples = [...new Set([...this.samples, ...(this.lastSample ? [this.lastSample] : [])])];
    return { input: this.info.name, iterations: this.iterations, failures, samples };
  }

  private addSample(iteration: number, measure?: Measure): void {
    const handles = measure && Object.values(measure.handles).reduce((sum, count) => sum + count);
    this.lastSample = {
      iteration,
      heap: measure?.heap,
      external: measure?.external,
      handles,
      paths: this.total.size,
    };
    if ((this.iterations - 1) % this.stride !== 0) return;
    if (this.samples.push(this.lastSample) < Math.min(MAX_SAMPLES, 3 * this.keep)) return;
    this.samples = this.samples.filter((_, index) => index % 2 === 0);
    this.stride *= 2;
  }
}
