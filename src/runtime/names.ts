/** The names that probes use. All begin with `__cov`, which Jest lets a hoisted mock factory refer to. */
export const RUNTIME = '__cov';
export const ID_LENGTH = 10;

/** A file's counters. `early` is the same array, for code that may run before the file's first line. */
export const countersName = (id: string, early = false): string => `__cov${early ? 'e' : ''}_${id}`;
export const COUNTERS_NAME = new RegExp(`__cove?_(\\w{${ID_LENGTH}})`);

/**
 * A call's path register. Names differ from unit to unit, so that no compiler renames one that shadows
 * another, and they tell what a frame that never ends has left to count, and where.
 */
export function registerName(unit: number, isEager: boolean, table: number | undefined): string {
  return isEager ? `__covr$${unit}` : `__cov$${unit}${table === undefined ? '' : `$${table}`}`;
}
export const GUARDED_REGISTER_NAME = /^__cov\$(\d+)(?:\$(\d+))?$/;

/** The path that a suspended call has counted, and has yet to take back. */
export const heldName = (unit: number | string): string => `__covh$${unit}`;
