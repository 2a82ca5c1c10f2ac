import { PathTable } from './path-table';
import { defineProperty, push } from './primordials';

/**
 * How a file's slots are laid out. The first `scanned` are read whenever an input ends: one flag for each
 * large unit, then the slots of the small units. The large units' slots follow, and are read only if their
 * flag is up. So ending an input costs little more than what it ran, and hot code pays no check.
 */
export interface Layout {
  scanned: number;
  /** The number of slots of each large unit. */
  flagged: number[];
  tables: number;
}

/** What probes see. */
export interface Counters extends Float64Array {
  tables: PathTable[];
  /** Registers for expressions that can't declare one. */
  lent: number[];
  giveBack<T>(register: number, saved: number, value: T): T;
  /** Spreads to nothing, whatever the program has done to arrays. */
  none: Iterable<never>;
}

const DONE = { done: true, value: undefined } as const;
const EMPTY_ITERATOR = { next: () => DONE };
const NONE: Iterable<never> = { [Symbol.iterator]: () => EMPTY_ITERATOR };

function giveBack<T>(this: Counters, register: number, saved: number, value: T): T {
  this.lent[register] = saved;
  return value;
}

export function slotCount({ scanned, flagged }: Layout): number {
  let slots = scanned;
  for (let index = 0; index < flagged.length; index++) slots += flagged[index];
  return slots;
}

/** `allocate` makes the slots (table -1) and, when they are first needed, each table's arrays. */
export function newCounters(
  layout: Layout,
  allocate: (length: number, table: number) => Float64Array,
): Counters {
  const tables: PathTable[] = [];
  for (let table = 0; table < layout.tables; table++)
    push(tables, new PathTable((length) => allocate(length, table)));
  const counters = allocate(slotCount(layout), -1);
  defineProperty(counters, 'tables', { value: tables });
  defineProperty(counters, 'lent', { value: [] });
  defineProperty(counters, 'giveBack', { value: giveBack });
  defineProperty(counters, 'none', { value: NONE });
  return counters as Counters;
}
