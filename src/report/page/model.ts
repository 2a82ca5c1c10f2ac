/** What the page is given: lines of JSON with a `ComparisonModel`, a `ProfileModel`, and each file's `FileContent`. */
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
  /** The profile's paths, as columns by path id. */
  paths: { file: number[]; unit: number[]; number: number[] };
  /** Of all inputs and background work. */
  tally: PathTally;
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
  /** Of A, then of B. */
  tallies: [PathTally, PathTally];
}
