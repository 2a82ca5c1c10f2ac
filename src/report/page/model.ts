/**
 * What the page is given: lines of JSON, of which it parses only what it shows.
 *
 *     ProfileModel, each file's FileContent, each file's FilePaths, ComparisonModel, each file's FileTallies
 */
import type { Comparison } from '../../analysis/comparison';
import type { Coverage } from '../../analysis/coverage';
import type { PathMatrix } from '../../analysis/path-matrix';
import type { PathTally } from '../../analysis/path-tally';
import type { SetSize } from '../../analysis/sets';
import type { InputInfo, Origin } from '../../profile/profile';

export type ReportModel = ProfileModel & ComparisonModel;

/** What stays the same whichever sets are compared. */
export interface ProfileModel {
  name: string;
  created: string;
  origin: Origin;
  details: Record<string, unknown>;
  /** Only those that have inputs. */
  sets: SetSize[];
  files: string[];
  inputs: ReportInput[];
  /** By path id. */
  pathFiles: number[];
  coverage: Coverage;
  /** `input` is an index into `inputs`. The others say how much of `coverage.total` is covered by then. */
  cumulative: Record<'input' | 'statements' | 'branches' | 'paths', number>[];
}

export interface ComparisonModel {
  comparison?: ReportComparison;
  matrix?: PathMatrix;
}

export type ReportInput = Pick<InputInfo, 'name' | 'kind' | 'sets' | 'outcome' | 'failure'>;

/** Its lists are cut to what a person would read; `found` says how long they were. */
export interface ReportComparison extends Comparison {
  found: { divergences: number; suspects: number };
}

/** The paths of one file, as columns. */
export interface FilePaths {
  id: number[];
  unit: number[];
  number: number[];
  /** Of all inputs and background work. */
  tally: PathTally;
}

/** Of A, then of B, in the order of `FilePaths`. Empty when nothing is compared. */
export type FileTallies = PathTally[];
