import type { SoakResult } from '../analysis/soak-result';
import { soakFindings } from '../analysis/soak-suspects';
import { schemaProblems } from '../common/schema-problems';
import { UsageError } from '../common/usage-error';
import { soakSettings } from '../inputs/file/schema';
import { soakCommand, type SoakCommandOptions } from '../inputs/soak/soak-command';
import { soakFile, type SoakFileOptions } from '../inputs/soak/soak-file';
import { Store } from '../profile/store';

export { type SoakFinding, soakOf, type SoakResult } from '../analysis/soak-result';
export type { SoakSample, SoakSeries } from '../inputs/soak/observations';
export type { SoakProgress } from '../inputs/soak/record';
export { soakText } from '../report/soak-text';

export type SoakOptions = SoakFileOptions | SoakCommandOptions;

/** Repeats an inputs file's inputs, or a command, and stores what it found. An abort keeps what there is. */
export async function soak(options: SoakOptions): Promise<SoakResult> {
  const [problem] = schemaProblems(soakSettings.loose(), options);
  if (problem) throw new UsageError(problem.message);
  if ('command' in options && options.command.length === 0) {
    throw new UsageError('name an inputs file or a command, as in `path-spectra soak -- npm test`.');
  }
  refuseMisplaced(options);
  const record = await ('command' in options ? soakCommand(options) : soakFile(options));
  const { profile, iterations, series } = record;
  const findings = soakFindings(record);
  const result: SoakResult = {
    profile: profile.name,
    iterations,
    passed: findings.every(({ kind }) => kind === 'drift'),
    interrupted: options.signal?.aborted ?? false,
    findings,
    series,
    notes: profile.notes,
  };
  if (iterations > 0) new Store(options).write({ ...profile, details: { ...profile.details, soak: result } });
  return result;
}

function refuseMisplaced(options: SoakOptions): void {
  const [names, reason] =
    'command' in options
      ? [['only', 'shard', 'jobs'], 'is for an inputs file, and not for a command']
      : [['include', 'exclude'], 'is for a command: an inputs file has its own'];
  const name = names.find((each) => Reflect.get(options, each) !== undefined);
  if (name) throw new UsageError(`--${name} ${reason}.`);
}
