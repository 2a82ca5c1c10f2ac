import { apply, defineProperty } from '../runtime/primordials';
import { disguise } from './disguise';
import { processBindings } from './process-bindings';
import { isMainThread } from './threads';

type AnyMethod = (...args: unknown[]) => unknown;

interface Internals {
  _exiting: boolean;
  emit: AnyMethod;
  reallyExit: AnyMethod;
  abort: AnyMethod;
  _kill: AnyMethod;
  _fatalException: AnyMethod;
}

export interface ExitListener {
  /** All `exit` listeners have run. */
  afterExitEvent(): void;
  /** `process.exit` is about to end the thread, with calls still on the stack. */
  beforeHalt(): void;
  /** The process is about to kill itself, with calls still on the stack. */
  beforeDeath(): void;
  /** The process may be about to die with no `exit` event: it sends a signal, or has an uncaught error. */
  inDanger(): void;
  beforeSignalTo(otherProcess: number): void;
}

const { queueMicrotask } = globalThis;
const LAST_MICROTASKS = 32;
/** By number, the same on all systems: what ends a process that has no listener for it. */
const FATAL: Record<number, NodeJS.Signals | undefined> = {
  1: 'SIGHUP',
  2: 'SIGINT',
  3: 'SIGQUIT',
  15: 'SIGTERM',
};

/** When a process ends by itself, the promises that its `exit` listeners settle still get their turn. */
function afterExitEvent(listener: ExitListener): void {
  listener.afterExitEvent();
  let turns = LAST_MICROTASKS;
  const wait = (): void => (turns-- > 0 ? queueMicrotask(wait) : listener.inDanger());
  wait();
}

/** Watches for the end without a listener, which the program could see, remove, or outlast with its own. */
export function watchExit(listener: ExitListener): void {
  const internals = process as unknown as Internals;
  let { emit } = internals;
  // Whatever wraps `emit` later goes inside this, and until the end it stays out of the way.
  const lastEmit = (inner: AnyMethod): AnyMethod =>
    function (this: unknown, ...args) {
      try {
        return apply(inner, this, args);
      } finally {
        if (args[0] === 'exit') afterExitEvent(listener);
      }
    };
  defineProperty(process, 'emit', {
    configurable: true,
    get: () => (internals._exiting ? lastEmit(emit) : emit),
    set: (value: AnyMethod) => (emit = value),
  });

  runBefore(internals, 'reallyExit', listener.beforeHalt);
  // A worker's `abort` only throws.
  if (isMainThread) runBefore(internals, 'abort', listener.beforeDeath);
  runBefore(internals, '_kill', (_, pid, signal) => {
    const name = FATAL[signal];
    if (pid === process.pid && name && isMainThread && process.listenerCount(name) === 0)
      return listener.beforeDeath();
    listener.inDanger();
    if (signal !== 0 && pid !== process.pid) listener.beforeSignalTo(pid);
  });
  runBefore(
    processBindings().child,
    'kill',
    ({ pid }, signal) => signal !== 0 && listener.beforeSignalTo(pid),
  );

  const { _fatalException: handleUncaught } = internals;
  internals._fatalException = disguise((...args) => {
    try {
      return apply(handleUncaught, process, args);
    } finally {
      listener.inDanger();
    }
  }, handleUncaught);
}

function runBefore<Name extends string, Holder extends Record<Name, (...args: never[]) => unknown>>(
  holder: Holder,
  name: Name,
  action: (self: Holder, first: number, second: number) => void,
): void {
  const original = holder[name];
  holder[name] = disguise(function (this: Holder, ...args: number[]) {
    action(this, args[0], args[1]);
    return apply(original, this, args);
  }, original) as unknown as Holder[Name];
}
