/** The worker's end of the line. It blocks between requests, so nothing of the user's runs then. */
import { readSync, writeSync } from 'node:fs';
import { clearInterval, setInterval } from 'node:timers';
import { Worker } from 'node:worker_threads';
import { bundlePath } from '../../common/files';
import { currentRecorder } from '../../hooks/recorder-handle';
import { failureOf } from './failures';
import { decode, encode, type Reply, REPLY_FD, REQUEST_FD, STOP_EVENT } from './protocol';

// Taken now, since the program may replace them.
const [read, write] = [readSync, writeSync];
const chunk = Buffer.alloc(1 << 16);

export function send(reply: unknown): void {
  const bytes = Buffer.from(encode(reply));
  for (let sent = 0; sent < bytes.length;) sent += write(REPLY_FD, bytes, sent);
}

/** Undefined once the runner has hung up. A request is only sent when the one before has been answered. */
export function receive<Message>(): Message | undefined {
  let line = '';
  for (;;) {
    const length = readChunk();
    if (length === 0) return undefined;
    line += chunk.toString('latin1', 0, length);
    if (chunk[length - 1] === 10) return decode<Message>(line);
  }
}

function readChunk(): number {
  try {
    return read(REQUEST_FD, chunk, 0, chunk.length, null);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EINTR' ? readChunk() : 0;
  }
}

let watchdog: Worker | undefined;

export const isWatchdog = (thread: Worker): boolean => thread === watchdog;

/** Readies a worker process, and returns the folder of the compile cache, which was its argument. */
export function startWorker(): string | undefined {
  currentRecorder()?.claim();
  // Node's own class, without options or environment, so that the thread loads no preload.
  const Thread = Worker.prototype.constructor as typeof Worker;
  watchdog = new Thread(bundlePath('input-watchdog.cjs'), { env: {}, execArgv: [] });
  watchdog.on('error', () => {}).unref();
  process.on(STOP_EVENT, () => process.exit(1));
  process.on('uncaughtExceptionMonitor', (error) => {
    send({ kind: 'crashed', failure: failureOf('crashed on an uncaught', error) } satisfies Reply);
  });
  return process.argv.splice(2)[0];
}

/** A promise that nothing will settle is a hang, not a reason to exit. The ticks give the watchdog code to pause in. */
export async function keptAlive<T>(work: () => Promise<T>): Promise<T> {
  const timer = setInterval(() => {}, 100);
  try {
    return await work();
  } finally {
    clearInterval(timer);
  }
}
