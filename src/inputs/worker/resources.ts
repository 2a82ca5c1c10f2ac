/** Watches the timers and handles that the program opens. */
import { createHook } from 'node:async_hooks';
import { promiseHooks } from 'node:v8';
import type { Worker } from 'node:worker_threads';
import { isWatchdog } from './channel';

export interface Timer extends NodeJS.Timeout {
  _destroyed: boolean;
  _repeat?: number | null;
  _idleTimeout?: number;
}

interface Handle {
  hasRef(): boolean | undefined;
  ref(): void;
  unref(): void;
}

export interface Resource {
  type: string;
  object: Timer | Handle;
}

const TIMERS = ['Timeout', 'Immediate'];
const HANDLES = [
  'TCPWRAP',
  'TCPSERVERWRAP',
  'PIPEWRAP',
  'PIPESERVERWRAP',
  'UDPWRAP',
  'PROCESSWRAP',
  'FSEVENTWRAP',
  'STATWATCHER',
];
const WATCHED = new Set([...TIMERS, ...HANDLES]);

export const isTimer = ({ type }: Resource): boolean => TIMERS.includes(type);

export function isOpen(resource: Resource): boolean {
  if (isTimer(resource)) return !(resource.object as Timer)._destroyed;
  const handle = resource.object;
  if (handle.hasRef()) return true;
  // An unreferenced handle looks like a closed one, but only an open one can be referenced.
  handle.ref();
  const isAlive = Boolean(handle.hasRef());
  handle.unref();
  return isAlive;
}

/** Calls `opened` for each timer and handle from now on. */
export function watchResources(opened: (resource: Resource) => void): void {
  // The standard streams open when first used, and are not the program's to close.
  void [process.stdout, process.stderr];
  const hook = createHook({
    init(_id, type, _trigger, object) {
      // An HTTP agent announces a socket that it uses again, in a wrapper that is no handle.
      if (WATCHED.has(type) && 'hasRef' in object) opened({ type, object: object as Resource['object'] });
    },
  });
  // Node would also report every promise, which makes async code several times slower.
  const { createHook: createPromiseHook } = promiseHooks;
  promiseHooks.createHook = () => () => {};
  hook.enable();
  promiseHooks.createHook = createPromiseHook;
}

/** The program's running worker threads, from now on. */
export function watchThreads(): ReadonlySet<Worker> {
  const threads = new Set<Worker>();
  process.on('worker', (thread) => {
    // Node's thread for module hooks is announced too.
    if (thread.constructor.name === 'InternalWorker' || isWatchdog(thread)) return;
    threads.add(thread);
    thread.once('exit', () => threads.delete(thread));
  });
  return threads;
}

/** A list that drops closed resources as it grows, so that it never holds many more than are open. */
export class OpenResources<Entry extends Resource> {
  private entries: Entry[] = [];
  private limit = 1000;

  add(entry: Entry): void {
    // A handle is announced before it can be asked anything.
    if (this.entries.length >= this.limit) this.keep((each) => !isTimer(each) || isOpen(each));
    this.entries.push(entry);
  }

  list(): readonly Entry[] {
    this.keep(isOpen);
    return this.entries;
  }

  private keep(test: (entry: Entry) => boolean): void {
    this.entries = this.entries.filter(test);
    this.limit = 1000 + 2 * this.entries.length;
  }
}
