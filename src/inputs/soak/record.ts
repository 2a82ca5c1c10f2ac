/** What both kinds of soak run hand to the analysis. */
import type { PathCounts, ProfileBuilder } from '../../profile/builder';
import type { InputInfo, Profile } from '../../profile/profile';
import type { StoreOptions } from '../../profile/store';
import { LOADING } from '../file/record';
import type { SoakSettings } from '../file/schema';
import { addCounts, type IterationLog, type Observed } from './iteration-log';
import type { SoakSeries } from './observations';

export const COUNTS_LOST =
  'Counts may be missing for a hang or crash: its process was killed before it could save them.';
export const DEFAULT_SECONDS = 600;
const BEFORE_DRIFT = 'before drift';
const AFTER_DRIFT = 'after drift';

export interface SoakProgress {
  /** Whole seconds. */
  done: number;
  total: number;
  /** The input that is being repeated. */
  name: string;
  iterations: number;
}

export interface CommonSoakOptions extends StoreOptions, SoakSettings {
  /** Passes the program's stdout and stderr on to our stderr. */
  showOutput?: boolean;
  /** Ends the run early. What was found until then is kept. */
  signal?: AbortSignal;
  onProgress?(progress: SoakProgress): void;
}

export interface SoakRecord {
  profile: Profile;
  /** The root that the files of leaks' origins lie under. */
  root: string;
  iterations: number;
  /** Each with the indexes, in `profile.inputs`, of the iterations that were kept of its input. */
  observations: (Observed & { kept: number[] })[];
  series: SoakSeries[];
}

/** What an input of a soak profile says of the iteration that it is. */
export interface IterationDetails {
  iteration: number;
  outcome: 'passed' | 'failure' | 'hang' | 'crash';
}

/** A test suite has thousands of inputs, and charts only of the first and of those with findings. */
const MAX_QUIET_SERIES = 20;

/** An input with a finding keeps some of its iterations as inputs of the profile; any other is one input. */
export function buildRecord(
  builder: ProfileBuilder,
  logs: IterationLog[],
  background: PathCounts,
  header: Pick<Profile, 'name' | 'origin' | 'details'>,
): Pick<SoakRecord, 'profile' | 'observations' | 'series'> {
  const observations: SoakRecord['observations'] = [];
  const series: SoakSeries[] = [];
  const observed = logs.map((log) => log.observations());
  // Then `compare` shows the drift; otherwise its default, passed against failed, is the better one.
  const all = observed.flat();
  const sets =
    all.some(({ kind }) => kind === 'drift') && !all.some(({ count }) => count)
      ? [BEFORE_DRIFT, AFTER_DRIFT]
      : [];
  logs.forEach((log, index) => {
    if (log.iterations === 0) return;
    const info: InputInfo = { ...log.info, kind: 'input', sets: [], outcome: 'passed' };
    if (observed[index].length > 0 || index < MAX_QUIET_SERIES) series.push(log.series());
    if (observed[index].length === 0) return builder.addInput(info, log.total);
    const driftAt =
      sets.length > 0 ? observed[index].find(({ kind }) => kind === 'drift')?.iteration : undefined;
    const rest = new Map(log.total);
    const kept = log.kept().map(({ number, counts, mishap }) => {
      const details = { iteration: number, outcome: mishap?.kind ?? 'passed' } satisfies IterationDetails;
      const verdict = mishap && { outcome: 'failed' as const, failure: mishap.text };
      const side = driftAt === undefined ? [] : [number < driftAt ? BEFORE_DRIFT : AFTER_DRIFT];
      builder.addInput(
        { ...info, name: `${info.name}, iteration ${number}`, sets: side, ...verdict, details },
        counts,
      );
      addCounts(rest, counts, -1);
      return builder.inputs.length - 1;
    });
    if (kept.length < log.iterations)
      builder.addInput({ ...info, name: `${info.name}, other iterations`, kind: 'background' }, rest);
    observations.push(...observed[index].map((observation) => ({ ...observation, kept })));
  });
  if (background.size > 0) builder.addInput(LOADING, background);
  return { profile: builder.build({ ...header, sets }), observations, series };
}
