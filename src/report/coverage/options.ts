/** The names that options and settings share. Every command loads this, so it imports nothing heavy. */
import type { Measure } from '../../analysis/figures';

export const REPORTERS = [
  'overview',
  'text',
  'text-summary',
  'json',
  'json-summary',
  'lcov',
  'lcovonly',
  'text-lcov',
  'cobertura',
  'clover',
  'html',
  'markdown',
] as const;

export type Reporter = (typeof REPORTERS)[number];

/** The least percentage for each measure. */
export interface Limits extends Partial<Record<Measure, number>> {
  /** Each file must reach the limits, and not only their sum. */
  perFile?: boolean;
}

export interface Thresholds extends Limits {
  /** Further limits, for the files that a glob matches: one package of a monorepo, say. */
  groups?: Record<string, Limits>;
}

export interface CoverageReportOptions {
  /** What file names and `out` are relative to. Default: the process's working directory. */
  cwd?: string;
  /** Count only this set, and work outside any input, such as loading. */
  set?: string;
  reporters?: Reporter[];
  /** The folder for reporters that write files. Default: `coverage`. */
  out?: string;
  thresholds?: Thresholds;
  /** Don't shorten the long tables of `overview` and `markdown`. */
  full?: boolean;
}
