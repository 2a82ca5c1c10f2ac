import type { Layout } from '../runtime/counters';
import type { NumberedUnit } from './numbered-unit';

/** With more paths than this, most slots would stay empty, so the unit gets a hash table. */
const MOST_SLOTS = 4096;
/** With more slots than this, a unit raises a flag when it runs, and its slots are read only then. */
const MOST_UNFLAGGED = 32;

export type Storage =
  { kind: 'slots'; base: number; flag: number | undefined } | { kind: 'table'; table: number };

/** Gives each unit its place among the file's counters: see `Layout`. */
export function layOut(units: NumberedUnit[]): { layout: Layout; storage: Storage[] } {
  const isFlagged = ({ mode, size }: NumberedUnit): boolean => mode === 'guarded' && size > MOST_UNFLAGGED;
  const inSlots = units.filter(({ size }) => size <= MOST_SLOTS);
  const flagged = inSlots.filter(isFlagged);
  const unflaggedSlots = inSlots.reduce((sum, unit) => sum + (isFlagged(unit) ? 0 : unit.size), 0);

  const layout: Layout = { scanned: flagged.length + unflaggedSlots, flagged: [], tables: 0 };
  let nextUnflagged = flagged.length;
  let nextFlagged = layout.scanned;
  const storage = units.map((unit): Storage => {
    if (unit.size > MOST_SLOTS) return { kind: 'table', table: layout.tables++ };
    if (!isFlagged(unit))
      return { kind: 'slots', base: (nextUnflagged += unit.size) - unit.size, flag: undefined };
    return {
      kind: 'slots',
      base: (nextFlagged += unit.size) - unit.size,
      flag: layout.flagged.push(unit.size) - 1,
    };
  });
  return { layout, storage };
}
