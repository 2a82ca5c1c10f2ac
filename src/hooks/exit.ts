import { apply, defineProperty } from '../runtime/primordials';
import { disguise } from './disguise';

type AnyMethod = (...args: unknown[]) => unknown;

interface Internals {
  _exiting: boolean;
  emit: AnyMethod;
  reallyExit: AnyMethod;
  _kill: AnyMethod;
  _fatalException: AnyMethod;
}

export interface ExitListener {
  /** All `exit` listeners have run. */
  afterExitEvent(): void;
  /** `process.exit` is about to end the thread, with calls still on the stack. */
  beforeHalt(): void;
  /** The process may be about to die with no `exit` event: it sends a signal, or has an uncaught error. */
  inDanger(): void;
}

const { queueMicrotask } = globalThis;
const LAST_MICROTASKS = 32;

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

  const runBefore = (name: 'reallyExit' | '_kill', action: () => void): void => {
    const original = internals[name];
    internals[name] = disguise((...args) => {
      action();
      return apply(original, process, args);
    }, original);
  };
  runBefore('reallyExit', listener.beforeHalt);
  runBefore('_kill', listener.inDanger);

  const { _fatalException: handleUncaught } = internals;
  internals._fatalException = disguise((...args) => {
    try {
      return apply(handleUncaught, process, args);
    } finally {
      listener.inDanger();
    }
  }, handleUncaught);
}
