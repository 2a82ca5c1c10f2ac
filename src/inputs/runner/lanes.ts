import { setMaxListeners } from 'node:events';

/** Shares the items among `count` lanes. The first error stops the others, through their signal. */
export async function inLanes<Item>(
  items: Item[],
  count: number,
  outer: AbortSignal | undefined,
  lane: (queue: Iterable<Item>, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const failed = new AbortController();
  const signal = outer ? AbortSignal.any([outer, failed.signal]) : failed.signal;
  setMaxListeners(0, signal);
  const queue = items.values();
  const lanes = Array.from({ length: Math.min(count, items.length) }, () =>
    lane(queue, signal).catch((error: unknown) => failed.abort(error)),
  );
  await Promise.all(lanes);
  signal.throwIfAborted();
}
