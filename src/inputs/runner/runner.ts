/** The contract between a run and the two kinds of target. */
import type { Session } from '../../hooks/session';
import type { ProfileHeader } from '../../profile/profile';
import type { Store } from '../../profile/store';
import type { Plan, PlannedInput } from '../file/plan';
import type { Failure } from '../worker/protocol';

export interface RunContext {
  plan: Plan;
  header: Pick<ProfileHeader, 'name' | 'origin'>;
  /** Its `cwd` is the root of the code that runs. */
  store: Store;
  session: Session;
  cacheDir?: string;
  showOutput?: boolean;
  signal?: AbortSignal;
}

export interface InputResult {
  /** Undefined if the input passed. */
  failure?: Failure;
  /** The target did not load. `certain`: nor would it for any other input. */
  unloadable?: 'certain' | 'perhaps';
  /** An inputs module made other arguments than it did at first. */
  hasOtherArgs?: boolean;
  /** Work that the input left running was stopped. */
  wasCutShort?: boolean;
}

/** Runs one input at a time. */
export interface Runner {
  run(input: PlannedInput, owner: string): Promise<InputResult>;
  close(): Promise<void>;
}
