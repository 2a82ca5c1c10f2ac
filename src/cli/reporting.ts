/** The reporter and threshold options, for each command that ends with a profile in hand. */
import { type Command, InvalidArgumentError } from 'commander';
import { MEASURES } from '../analysis/figures';
import type * as CoverageApi from '../api/coverage.entry';
import { loadBundle } from '../common/load-bundle';
import type { OnPaths, Profile, ProfiledFile } from '../profile/profile';
import {
  type CoverageReportOptions,
  type Limits,
  type Reporter,
  REPORTERS,
} from '../report/coverage/options';
import { readSettings, type Settings } from '../report/coverage/settings';
import { tell } from './shell';

export interface ReportFlags extends Limits {
  reporter?: Reporter[];
  out?: string;
  100?: boolean;
  /** False under `--no-thresholds`. */
  thresholds?: boolean;
  settings?: string;
  json?: boolean;
}

export const loadCoverageApi = (): typeof CoverageApi => loadBundle('coverage.cjs');

export function addReportOptions(command: Command): Command {
  command
    .option('-r, --reporter <name>', `${REPORTERS.join(', ')}; may be repeated`, addReporters)
    .option('--out <dir>', 'where reporters write their files (default: coverage)');
  for (const measure of MEASURES) {
    command.option(`--${measure} <percent>`, `exit with 1 if less of the ${measure} ran`, parsePercent);
  }
  return command
    .option('--100', 'require all statements, branches, functions and lines')
    .option('--per-file', 'hold each file to the thresholds')
    .option('--no-thresholds', 'ignore the thresholds in the settings, as a shard should')
    .option('--settings <file>', 'the settings (default: path-spectra.json, or in package.json)');
}

function addReporters(value: string, earlier: Reporter[] = []): Reporter[] {
  const names = value.split(',').map((name) => name.trim().toLowerCase() as Reporter);
  if (names.every((name) => REPORTERS.includes(name))) return [...earlier, ...names];
  throw new InvalidArgumentError(`The reporters are: ${REPORTERS.join(', ')}.`);
}

function parsePercent(value: string): number {
  const percent = /^\d+(\.\d+)?%?$/.test(value) ? parseFloat(value) : NaN;
  if (percent <= 100) return percent;
  throw new InvalidArgumentError('A threshold is a percentage from 0 to 100, such as 87.5.');
}

export function settingsFor(flags: ReportFlags): Settings {
  return readSettings({ file: flags.settings });
}

/** The command line wins over the settings. */
export function reportOptions(flags: ReportFlags, settings: Settings): CoverageReportOptions {
  const thresholds = { ...(flags.thresholds !== false && settings.thresholds) };
  if (flags[100]) Object.assign(thresholds, { statements: 100, branches: 100, functions: 100, lines: 100 });
  for (const measure of MEASURES) if (flags[measure] !== undefined) thresholds[measure] = flags[measure];
  if (flags.perFile) thresholds.perFile = true;
  return { reporters: flags.reporter ?? settings.reporters, out: flags.out ?? settings.out, thresholds };
}

const isWanted = ({ reporters = [], thresholds = {} }: CoverageReportOptions): boolean =>
  reporters.length > 0 || Object.keys(thresholds).length > 0;

/** For a command that is recording a profile, and will then call `reportOn`. */
export function prepareReports(
  files: ProfiledFile[],
  flags: ReportFlags,
  settings: Settings,
): OnPaths | undefined {
  const options = reportOptions(flags, settings);
  return isWanted(options) ? loadCoverageApi().prepareReports(files, options.reporters ?? []) : undefined;
}

/**
 * For a command that has just recorded a profile. Returns 1 if a threshold was missed, else 0. Stdout
 * belongs to the recorded command, so reporters print there only if the command line names them.
 */
export function reportOn(profile: Profile, flags: ReportFlags, settings: Settings): number {
  const options = reportOptions(flags, settings);
  if (!isWanted(options)) return 0;
  const report = loadCoverageApi().reportCoverage(profile, options);
  return showReport(report, flags.reporter && !flags.json ? process.stdout : process.stderr);
}

/** Returns the exit status. */
export function showReport(report: CoverageApi.CoverageReport, stream: NodeJS.WriteStream): number {
  if (report.text) stream.write(report.text);
  if (report.written.length > 0) tell(`wrote ${report.written.join(', ')}`);
  for (const shortfall of report.shortfalls) tell(loadCoverageApi().describeShortfall(shortfall));
  return report.shortfalls.length > 0 ? 1 : 0;
}
