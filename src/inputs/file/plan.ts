/** An inputs file, checked and spelled out: what to run, and each input with its own settings. */
import type { ErrorPlace } from '../../common/usage-error';
import type { Env, SoakSettings } from './schema';

export const DEFAULT_TIMEOUT = 5000;
/** So that the plan of a run, and the faults of a wrong one, fit in 1 GB. */
export const MAX_INPUTS = 200_000;
export const TOO_MANY_INPUTS = `there are more than ${MAX_INPUTS.toLocaleString('en')} inputs. Split them over several inputs files.`;

export interface FunctionTarget {
  kind: 'function';
  /** An inputs module, which may export `setup`, `run` and `teardown`. */
  module?: string;
  /** The file that exports the function, and the export's dotted name. */
  exported?: { file: string; name: string };
}

export interface CommandTarget {
  kind: 'command';
  words: string[];
}

export interface Plan {
  /** The profile's name. */
  name: string;
  /** The inputs file, as profiles spell it. */
  file: string;
  /** What the file's paths and globs are relative to, and where its inputs run. */
  dir: string;
  target: FunctionTarget | CommandTarget;
  include: string[];
  exclude: string[];
  isolate: boolean;
  soak: SoakSettings;
  sets: string[];
  inputs: PlannedInput[];
  notes: string[];
  /** Where a top-level key stands, for messages. */
  placeOf(key: string): ErrorPlace;
}

/** What an input calls with, and what must come of it. `expect` may be present and undefined. */
export interface Call {
  args: unknown[];
  expect?: unknown;
  throws?: unknown;
}

/** A call whose values are made anew by each evaluation of the inputs module. */
export interface CallInModule {
  set: string;
  index: number;
  /** The arguments as they were spelled when the input was named. */
  spelled: string[];
}

export interface PlannedInput {
  name: string;
  set: string;
  file: string;
  line: number;
  /** Its index among all of the file's inputs. */
  position: number;
  call: Call | CallInModule;
  stdin?: string;
  env: Env;
  now?: string | number;
  nodeArgs: string[];
  timeout: number;
}
