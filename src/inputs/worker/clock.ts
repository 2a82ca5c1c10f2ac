/** Sets the date that this process's code sees. */
import { performance } from 'node:perf_hooks';

export const NOW_VARIABLE = 'PATH_SPECTRA_NOW';

/** Past this many reads the program may be waiting for the clock in a loop. */
const STILL_READS = 10_000;

const RealDate = Date;
const realNow = Date.now;
let read: () => number = realNow;

/**
 * The clock starts at its first read and then moves only while the program waits, so that code sees
 * exactly the given date however slow the machine is, and yet a pause takes time.
 */
function clockFrom(start: number): () => number {
  let reads = 0;
  let measure = (): number => performance.nodeTiming.idleTime;
  let zero = 0;
  return () => {
    if (++reads === 1) zero = measure();
    if (reads === STILL_READS) {
      zero += performance.now() - measure();
      measure = () => performance.now();
    }
    return start + Math.round(measure() - zero);
  };
}

/** Undefined gives the real time back. A time without an offset is in the present `TZ`. */
export function setClock(now: string | number | undefined): void {
  read = now === undefined ? realNow : clockFrom(new RealDate(now).getTime());
  if (now !== undefined && globalThis.Date === RealDate) replaceDate();
}

function replaceDate(): void {
  const FakeDate = new Proxy(RealDate, {
    apply: () => new RealDate(read()).toString(),
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length > 0 ? args : [read()], newTarget),
  });
  RealDate.now = function now() {
    return read();
  };
  RealDate.prototype.constructor = FakeDate;
  globalThis.Date = FakeDate;

  const { prototype } = Intl.DateTimeFormat;
  const format = Object.getOwnPropertyDescriptor(prototype, 'format')!.get!;
  const { formatToParts } = prototype;
  Object.defineProperty(prototype, 'format', {
    get(this: Intl.DateTimeFormat) {
      return (date: unknown = read()) => format.call(this)(date);
    },
  });
  prototype.formatToParts = function (date = read()) {
    return formatToParts.call(this, date);
  };
}
