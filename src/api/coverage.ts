import type { Coverage } from '../analysis/coverage';
import type { CumulativeRow } from '../analysis/cumulative';
import type { Profile } from '../profile/profile';
import { Store, type StoreOptions } from '../profile/store';
import type { CoverageReportOptions } from '../report/coverage/options';
import { type CoverageReport, runReporters } from '../report/coverage/reporters';
import { CoverageView } from '../report/coverage/view';

export { type Coverage, coverageOf, type FileCoverage, type FunctionCoverage } from '../analysis/coverage';
export type { CumulativeRow } from '../analysis/cumulative';
export type { Figures, Ratio } from '../analysis/figures';
export type { CoverageReportOptions, Limits, Reporter, Thresholds } from '../report/coverage/options';
export type { CoverageReport } from '../report/coverage/reporters';
export { readSettings, type Settings } from '../report/coverage/settings';
export { describeShortfall, type Shortfall } from '../report/coverage/thresholds';

export interface CoverageOptions extends StoreOptions, CoverageReportOptions {}

export interface CoverageResult extends Coverage, CoverageReport {
  profile: string;
  set?: string;
  cumulative: CumulativeRow[];
}

/** The coverage of a stored profile. It runs only the reporters and checks only the thresholds in `options`. */
export function coverage(options: CoverageOptions = {}): CoverageResult {
  const view = new CoverageView(new Store(options).read(options.profile), options.set);
  const { profile, set, figures, cumulative } = view;
  return { profile: profile.name, set, ...figures, cumulative, ...runReporters(view, options) };
}

/** Runs reporters and checks thresholds, and works out no figure that they don't need. */
export function reportCoverage(profile: Profile, options: CoverageReportOptions): CoverageReport {
  return runReporters(new CoverageView(profile, options.set), options);
}
