/**
 * Imported coverage says how often each statement, arm and function ran, but not along which paths. It is
 * stored as fragments: stand-ins for paths that hold one such fact each and have negative numbers. So its
 * spectra add up like any others, and share their files with recorded ones.
 */
import type { Path } from './decode';
import { isArmMark, isStatementMark, markIndex } from './graph';

/** One call of the unit. */
export const CALL_FRAGMENT = -1;

export const markFragment = (mark: number): number => -2 - mark;
export const isFragment = (number: number): boolean => number < 0;

/** A fragment makes no decision and never finishes, so it covers no path. Only `CALL_FRAGMENT` is a call. */
export function decodeFragment(number: number): Path {
  const marks = number === CALL_FRAGMENT ? [] : [-2 - number];
  return {
    start: 0,
    steps: [],
    ending: 'interrupted',
    statements: marks.filter(isStatementMark).map(markIndex),
    arms: marks.filter(isArmMark).map(markIndex),
    route: [],
  };
}
