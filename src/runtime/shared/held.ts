/** The reads that a step holds. Joining two sets copies nothing, since most are never looked into. */
import { type Cell, type Shadow, time, type Version } from './cells';
import type { Site, Task, Variable } from './names';

const MAX_HELD = 24;

export interface Held {
  readonly count: number;
  /** The `bits` of all its cells. */
  readonly bits: number;
  /** The earliest turn among them. */
  readonly turn: number;
}

/**
 * The comparison comes out the same for all numbers from `value` on: upwards if `way` is 1, downwards if -1.
 * It is 0 where two comparisons bound it from both sides.
 */
export interface Bound {
  value: number;
  way: number;
}

export class Read implements Held {
  readonly count = 1;
  readonly bits: number;
  readonly turn = time.turn;
  readonly clock = ++time.clock;
  readonly version: Version;
  readonly pause: { site?: Site };
  /** Set if it gave a number that was compared by size. */
  bound: Bound | undefined = undefined;

  constructor(
    readonly cell: Cell,
    readonly variable: Variable,
    readonly site: Site,
    readonly task: Task,
  ) {
    this.bits = cell.bits;
    this.version = cell.version;
    this.pause = task.pause ??= { site: undefined };
  }
}

class Joined implements Held {
  readonly count: number;
  readonly bits: number;
  readonly turn: number;

  constructor(
    readonly older: Held,
    readonly newer: Held,
    /** For another task's result: the turn in which it came in. */
    readonly arrival = -1,
  ) {
    this.count = older.count + newer.count;
    this.bits = older.bits | newer.bits;
    this.turn = older.turn < newer.turn ? older.turn : newer.turn;
  }
}

/** Past a limit, the older reads are let go. */
export function join(older: Held | undefined, newer: Held): Held {
  return !older || older === newer || older.count + newer.count > MAX_HELD ? newer : new Joined(older, newer);
}

const NOTHING: Held = { count: 1, bits: 0, turn: 2 ** 30 - 1 };

/** Marks a task's result, so that the calls which were made beside it don't take it for their argument. */
export function arrivingNow(held: Held): Held {
  return new Joined(NOTHING, held, time.turn);
}

/** When a call began. */
export interface Moment {
  readonly born: number;
  readonly bornTurn: number;
}

/** The reads that may touch `bits`, and that were at hand `before` a call began. */
export function readsIn(held: Held | undefined, bits = -1, before?: Moment, into: Read[] = []): Read[] {
  if (!held || !(held.bits & bits)) return into;
  if (held.count > 1) {
    const { older, newer, arrival } = held as Joined;
    return !before || arrival < before.bornTurn
      ? readsIn(newer, bits, before, readsIn(older, bits, before, into))
      : into;
  }
  if (!before || (held as Read).clock < before.born) into.push(held as Read);
  return into;
}

/** Whether it has a read of that object, with any of those bits. */
export function touches(held: Held, shadow: Shadow, bits: number): boolean {
  for (; held.bits & bits; held = (held as Joined).older) {
    if (held.count === 1) return (held as Read).cell.shadow === shadow;
    if (touches((held as Joined).newer, shadow, bits)) return true;
  }
  return false;
}

/** Whether a read from an earlier turn, with any of those bits, passes the test. */
export function someOld(held: Held, bits: number, test: (read: Read) => boolean): boolean {
  for (; held.bits & bits && held.turn !== time.turn; held = (held as Joined).older) {
    if (held.count === 1) return test(held as Read);
    if (someOld((held as Joined).newer, bits, test)) return true;
  }
  return false;
}

export function latestAt(held: Held | undefined, site: Site): Read | undefined {
  if (!held || held.count === 1)
    return (held as Read | undefined)?.site === site ? (held as Read) : undefined;
  return latestAt((held as Joined).newer, site) ?? latestAt((held as Joined).older, site);
}
