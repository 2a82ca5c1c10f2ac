/** The reads that a step holds. Joining two sets copies nothing, since most are never looked into. */
import { type Cell, type Shadow, time, type Version } from './cells';
import type { Pause, Site, Task, Variable } from './names';

const MAX_HELD = 24;

/** A list, newest first, of reads and of the sets that calls have given. Past a limit, the older ones are let go. */
export type Held = Read | Given;

/**
 * The comparison comes out the same for all numbers from `value` on: upwards if `way` is 1, downwards if -1.
 * It is 0 where two comparisons bound it from both sides.
 */
export interface Bound {
  value: number;
  way: number;
}

export class Read {
  /** These three are of the whole list from here on: its size, its cells' `bits`, and its earliest turn. */
  readonly count: number;
  readonly bits: number;
  readonly since: number;
  readonly older: Held | undefined;
  readonly given = undefined;
  readonly turn = time.turn;
  readonly clock = ++time.clock;
  readonly version: Version;
  readonly pause: Pause;
  /** Set if it gave a number that was compared by size. */
  bound: Bound | undefined = undefined;

  constructor(
    readonly cell: Cell,
    readonly variable: Variable,
    readonly site: Site,
    task: Task,
    held: Held | undefined,
  ) {
    const older = (this.older = held && held.count < MAX_HELD ? held : undefined);
    this.count = older ? older.count + 1 : 1;
    this.bits = older ? older.bits | cell.bits : cell.bits;
    this.since = older ? older.since : time.turn;
    this.version = cell.version;
    this.pause = task.pause ??= { task, site: undefined };
  }

  get task(): Task {
    return this.pause.task;
  }
}

class Given {
  readonly count: number;
  readonly bits: number;
  readonly since: number;

  constructor(
    readonly older: Held | undefined,
    readonly given: Held,
    /** For another task's result: the turn in which it came in. */
    readonly arrival: number,
  ) {
    this.count = older ? older.count + given.count : given.count;
    this.bits = older ? older.bits | given.bits : given.bits;
    this.since = older && older.since < given.since ? older.since : given.since;
  }
}

export function join(older: Held | undefined, newer: Held): Held {
  return !older || older === newer || older.count + newer.count > MAX_HELD
    ? newer
    : new Given(older, newer, -1);
}

/** Marks a task's result, so that the calls which were made beside it don't take it for their argument. */
export function arrivingNow(held: Held): Held {
  return new Given(undefined, held, time.turn);
}

/** When a call began. */
export interface Moment {
  readonly born: number;
  readonly bornTurn: number;
  readonly info: { awaitsArgument: boolean };
}

/** The reads that may touch `bits`, and that were at hand `before` a call began. Oldest first. */
export function readsIn(held: Held | undefined, bits = -1, before?: Moment, into: Read[] = []): Read[] {
  if (!held || !(held.bits & bits)) return into;
  readsIn(held.older, bits, before, into);
  if (held.given)
    return !before || held.arrival < before.bornTurn || before.info.awaitsArgument
      ? readsIn(held.given, bits, before, into)
      : into;
  if (held.cell.bits & bits && (!before || held.clock < before.born)) into.push(held);
  return into;
}

/** Whether it has a read of that object, with any of those bits. */
export function touches(held: Held | undefined, shadow: Shadow, bits: number): boolean {
  for (; held && held.bits & bits; held = held.older) {
    if (held.given ? touches(held.given, shadow, bits) : held.cell.shadow === shadow && held.cell.bits & bits)
      return true;
  }
  return false;
}

/** What a search for reads from an earlier turn is after. */
export interface Wanted {
  shadow: Shadow;
  bits: number;
  test(read: Read): boolean;
}

export function someOld(held: Held | undefined, wanted: Wanted): boolean {
  const { turn } = time;
  for (; held && held.bits & wanted.bits && held.since !== turn; held = held.older) {
    if (
      held.given
        ? someOld(held.given, wanted)
        : held.cell.shadow === wanted.shadow && held.turn !== turn && wanted.test(held)
    )
      return true;
  }
  return false;
}

export function latestAt(held: Held | undefined, site: Site): Read | undefined {
  for (; held; held = held.older) {
    const read = held.given ? latestAt(held.given, site) : held;
    if (read?.site === site) return read;
  }
  return undefined;
}
