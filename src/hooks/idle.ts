import timers = require('node:timers');

// Taken now, as the user's program may fake them.
const { setImmediate, setTimeout } = timers;
const { uptime } = process;

/** Timers run just before the event loop sleeps, with no immediate after them, so a timer covers their work. */
const TIMER_MS = 25;
/** Flushing may take this share of the time, and save up this many seconds for a burst. */
const SHARE = 0.01;
const BURST = 0.02;

/**
 * Calls `flush` whenever the event loop has done something, without keeping it alive or awake. A signal
 * listener would be simpler, but it would keep a busy process from dying. Returns a function that stops it.
 */
export function flushWhenIdle(flush: () => void): () => void {
  let credit = BURST;
  let last = uptime();
  let isStopped = false;
  let isQueued = false;

  const tryFlush = (): void => {
    const now = uptime();
    credit += (now - last) * SHARE;
    last = now;
    if (credit > BURST) credit = BURST;
    if (isStopped || credit <= 0) return;
    flush();
    credit -= uptime() - now;
    if (isQueued) return;
    isQueued = true;
    setImmediate(onImmediate).unref();
  };
  const onImmediate = (): void => {
    isQueued = false;
    tryFlush();
  };
  const onTimer = (): void => {
    tryFlush();
    if (!isStopped) setTimeout(onTimer, TIMER_MS).unref();
  };
  setTimeout(onTimer, 0).unref();
  return () => void (isStopped = true);
}
