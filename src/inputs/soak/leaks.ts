/** Follows one process's memory and handles, and decides whether they leak. */
import type { HandleKind, Measure } from './protocol';
import { Floors, type Growth, isSuspicious, isSustained, type Limits, Rises } from './trend';

const DEFAULT_HEAP_THRESHOLD = 4;

export type Gauge = 'memory' | HandleKind;

export interface Leak {
  gauge: Gauge;
  perCall: number;
  /** Most of the memory lies outside the JavaScript heap. */
  isExternal: boolean;
}

/** Growth past which waiting longer would endanger the machine rather than teach anything. */
const CAPS: Record<Gauge, number> = {
  descriptors: 800,
  timers: 20_000,
  processes: 48,
  threads: 24,
  memory: 384 * 2 ** 20,
};
/** Handles first: one that leaks takes its memory with it, which is no second finding. */
const GAUGES = Object.keys(CAPS) as Gauge[];
/** What V8's feedback and our own buffers may add over a run. */
const MEMORY_NOISE = 48 * 2 ** 10;
const HANDLE_NOISE = 2;
/** More than a handle and its callback need. */
const BYTES_OF_A_HANDLE = 32 * 2 ** 10;

const levelOf = ({ heap, external, handles }: Measure, gauge: Gauge): number =>
  gauge === 'memory' ? heap + external : handles[gauge];

export class LeakWatch {
  calls = 0;
  private readonly floors = new Map(GAUGES.map((gauge) => [gauge, new Floors()]));
  private readonly code = new Floors();
  private readonly rises = new Rises();
  private first: Measure | undefined;
  private latest: Measure | undefined;

  constructor(private readonly thresholds: { heapThreshold?: number; handleThreshold?: number }) {}

  add(calls: number, measure: Measure): void {
    this.calls += calls;
    this.first ??= measure;
    this.latest = measure;
    this.code.add(this.calls, measure.code);
    this.rises.add(levelOf(measure, 'memory'));
    this.floors.forEach((floors, gauge) => floors.add(this.calls, levelOf(measure, gauge)));
  }

  level(gauge: Gauge): number {
    return levelOf(this.latest!, gauge);
  }

  /** Something has grown so much, and so steadily, that the input must not go on. */
  get isOverflowing(): boolean {
    return GAUGES.some(
      (gauge) =>
        this.level(gauge) - levelOf(this.first!, gauge) > CAPS[gauge] &&
        isSustained(this.growth(gauge), this.limits(gauge)),
    );
  }

  /** What might leak, with its growth so far. */
  suspects(): Map<Gauge, Growth> {
    return new Map(
      GAUGES.flatMap((gauge) => {
        const growth = this.growth(gauge);
        const mostlyRises = gauge === 'memory' && this.rises.net > this.calls / 2;
        return growth && (mostlyRises || isSuspicious(growth, this.limits(gauge))) ? [[gauge, growth]] : [];
      }),
    );
  }

  /** `suspects` is what was seen before any pressing. */
  leaks(suspects: Map<Gauge, Growth>): Leak[] {
    const leaks: Leak[] = [];
    for (const [gauge, before] of suspects) {
      const [growth, limits] = [this.growth(gauge), this.limits(gauge)];
      // Compiling also leaves type feedback on the heap, though less of it than code.
      const compiled = gauge === 'memory' ? Math.max(0, this.code.growth()?.total ?? 0) : 0;
      if (!isSustained(growth, { ...limits, noise: limits.noise + compiled })) continue;
      // What expires after a time grows only because pressing calls faster. A leak grew at this rate before.
      if (before.total < (growth.perCall * before.span) / 3 - limits.noise) continue;
      const handles = leaks.reduce((sum, { perCall }) => sum + perCall, 0);
      if (gauge === 'memory' && growth.perCall < handles * BYTES_OF_A_HANDLE) continue;
      const [first, latest] = [this.first!, this.latest!];
      leaks.push({
        gauge,
        perCall: growth.perCall,
        isExternal: latest.external - first.external > latest.heap - first.heap,
      });
    }
    return leaks;
  }

  limits(gauge: Gauge): Limits {
    const { heapThreshold = DEFAULT_HEAP_THRESHOLD, handleThreshold = 0 } = this.thresholds;
    return gauge === 'memory'
      ? { threshold: heapThreshold, noise: MEMORY_NOISE }
      : { threshold: handleThreshold, noise: HANDLE_NOISE };
  }

  private growth(gauge: Gauge): Growth | undefined {
    return this.floors.get(gauge)!.growth();
  }
}
