import { apply, defineProperty } from '../runtime/primordials';
import { disguise } from './disguise';

type AnyMethod = (...args: unknown[]) => unknown;

interface Internals {
  _exiting: boolean;
  emit: AnyMethod;
  reallyExit: AnyMethod;
  _kill: AnyMethod;
}

export interface ExitListener {
  /** All `exit` listeners have run. */
  afterExitEvent(): void;
  /** `process.exit` is about to end the thread, with calls still on the stack. */
  beforeHalt(): void;
  /** The process is about to send a signal, perhaps to itself. */
  beforeKill(): void;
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
        if (args[0] === 'exit') listener.afterExitEvent();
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
  runBefore('_kill', listener.beforeKill);
}
