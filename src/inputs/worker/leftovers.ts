/** Ends the work that an input leaves running, so that none of it reaches the next one. */
import { clearImmediate, clearTimeout, setImmediate, setTimeout } from 'node:timers';
import { isTimer, OpenResources, type Resource, type Timer, watchResources, watchThreads } from './resources';

/** How long work may go on after its input has ended, as part of that input. */
export const GRACE_MILLISECONDS = 30;

export class Leftovers {
  private readonly resources = new OpenResources<Resource>();
  private readonly threads = watchThreads();

  constructor() {
    watchResources((resource) => this.resources.add(resource));
  }

  /** `isClean`: nothing is left, so the process can take another input. */
  async end(): Promise<{ isClean: boolean; wasCutShort: boolean }> {
    let wasCutShort = false;
    const cancel = (test: (timer: Timer) => boolean): void => {
      for (const { type, object } of this.resources.list().filter(isTimer)) {
        if (!test(object as Timer)) continue;
        wasCutShort ||= Boolean(object.hasRef());
        if (type === 'Timeout') clearTimeout(object as Timer);
        else clearImmediate(object as NodeJS.Immediate);
      }
    };
    // One turn first: an unhandled rejection is reported only then.
    await new Promise((resolve) => setImmediate(resolve));
    cancel(({ _repeat, _idleTimeout = 0 }) => Boolean(_repeat) || _idleTimeout >= GRACE_MILLISECONDS);
    const isIdle = await idleWithin(GRACE_MILLISECONDS);
    cancel(() => true);
    const isClean = isIdle && this.resources.list().length === 0 && this.threads.size === 0;
    return { isClean, wasCutShort: wasCutShort || !isIdle };
  }
}

/** Node emits `beforeExit` exactly when nothing is pending, work in its thread pool included. */
function idleWithin(milliseconds: number): Promise<boolean> {
  return new Promise((resolve) => {
    const finish = (isIdle: boolean): void => {
      clearTimeout(timer);
      process.off('beforeExit', onIdle);
      // From a new turn, which also keeps the process alive.
      setImmediate(resolve, isIdle);
    };
    const onIdle = (): void => finish(true);
    // A second timer runs only if the loop goes on. The first may be due just because the machine was busy.
    let timer = setTimeout(() => (timer = setTimeout(finish, 1, false).unref()), milliseconds).unref();
    process.on('beforeExit', onIdle);
  });
}
