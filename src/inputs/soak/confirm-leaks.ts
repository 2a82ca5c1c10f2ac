/**
 * A collection after each iteration allows a few hundred a second: too few to fill a large cache, or to lift
 * a small leak out of the noise. So what seems to grow is pressed with many more calls before it is reported.
 */
import type { WorkerProcess } from '../runner/worker-process';
import type { Gauge, Leak, LeakWatch } from './leaks';
import type { Origin, SoakReply, SoakRequest } from './protocol';

export type SoakWorker = WorkerProcess<SoakRequest, SoakReply>;

export interface TracedLeak extends Leak {
  origins: Origin[];
}

/** Each batch adds this share to the calls so far, which keeps the points evenly spread at any length. */
const BATCH_SHARE = 0.05;
const BATCH_BYTES = 2 ** 26;
/** After this many calls without growth, there is no need to go on. */
const CLEARING_CALLS = 20_000;
/** A cache that takes more than about half as many calls to fill can't be told from a leak. */
const MAX_CALLS = 200_000;
/** Pressing and resting each take this share of the input's time, within these bounds. */
const TIME_SHARE = 0.25;
const MIN_MILLISECONDS = 1000;
const MAX_REST_MILLISECONDS = 5000;
/** Collecting and measuring come before a reply, and must not count as the program's time. */
export const MEASURE_MILLISECONDS = 30_000;
const TRACE_MILLISECONDS = 300;

/** `elapsed` is how long the iterations took, and `timeout` the limit of one. */
export async function confirmLeaks(
  worker: SoakWorker,
  watch: LeakWatch,
  elapsed: number,
  timeout: number,
): Promise<TracedLeak[]> {
  const milliseconds = Math.max(MIN_MILLISECONDS, TIME_SHARE * elapsed);
  const suspects = watch.suspects();
  if (suspects.size === 0) return [];
  // Once the process has hung or ended, the measures so far must do.
  const ask = async (request: SoakRequest & { milliseconds: number }): Promise<SoakReply | undefined> => {
    worker.send(request);
    const reply = await worker.next(request.milliseconds + timeout + MEASURE_MILLISECONDS);
    return reply.kind === 'exit' || reply.kind === 'timeout' ? undefined : reply;
  };
  /** Returns how long the calls took. */
  const measure = async (request: Parameters<typeof ask>[0]): Promise<number> => {
    const reply = await ask(request);
    if (reply?.kind !== 'measured') return Infinity;
    watch.add(reply.calls, reply.measure);
    return reply.milliseconds ?? 0;
  };

  const start = {
    calls: watch.calls,
    levels: new Map([...suspects.keys()].map((gauge) => [gauge, watch.level(gauge)])),
  };
  const hasGrown = ([gauge, level]: [Gauge, number]): boolean => {
    const { threshold, noise } = watch.limits(gauge);
    return watch.level(gauge) - level > noise + (threshold * (watch.calls - start.calls)) / 2;
  };
  const most = Math.max(MAX_CALLS, 10 * start.calls);
  for (let left = milliseconds; left > 0 && watch.calls < most && !watch.isOverflowing;) {
    const calls = Math.ceil(watch.calls * BATCH_SHARE);
    left -= await measure({ kind: 'press', calls, milliseconds: left, bytes: BATCH_BYTES });
    if (watch.calls - start.calls > CLEARING_CALLS && ![...start.levels].some(hasGrown)) return [];
  }

  const found = watch.leaks(suspects).map((leak) => ({ leak, level: watch.level(leak.gauge) }));
  if (found.length > 0)
    await measure({ kind: 'rest', milliseconds: Math.min(milliseconds, MAX_REST_MILLISECONDS) });
  const leaks: TracedLeak[] = [];
  for (const { leak, level } of found) {
    // What a pause frees was only waiting to expire.
    if (level - watch.level(leak.gauge) > (leak.perCall * watch.calls) / 4) continue;
    const what = leak.gauge === 'memory' ? 'heap' : 'handles';
    const reply = await ask({ kind: 'trace', what, milliseconds: TRACE_MILLISECONDS });
    leaks.push({ ...leak, origins: reply?.kind === 'traced' ? reply.origins : [] });
  }
  return leaks;
}
