import type { InputInfo } from '../profile/profile';

/**
 * One thread's recorder, as adapters and input runners see it. Counts are charged to an *owner*: a key
 * that names one input and is unique in the run. The empty key is background work, such as loading.
 */
export interface Recorder {
  /** Who is charged now. Processes and workers that start now are charged to the same owner. */
  readonly owner: string;
  /** Writes what ran since the last call to the journal, for the present owner, and then changes owner. */
  chargeTo(owner: string): void;
  /** Returns what ran since the last call, as key, count, key, count..., and writes nothing. A key is one path. */
  take(): number[];
  /** Writes counts that `take` gave, or sums of them, for any owner. */
  charge(owner: string, counts: number[]): void;
  /**
   * Says what an owner is and how it ended. A later report on the same owner replaces an earlier one.
   * With `flushFollows`, the next `chargeTo` writes it.
   */
  report(owner: string, info: InputInfo, flushFollows?: boolean): void;
  /** Adds a message to the profile. */
  note(text: string): void;
  /** Says that a runner has read a data file on the tests' behalf. */
  noteRead(file: string): void;
  /** Promises to call `chargeTo` at every boundary, which ends flushing when idle. Call it before code loads. */
  claim(): void;
  includes(file: string): boolean;
  /** Adds probes, through the cache. Text comes back as it is if excluded, unparsable, or already probed. */
  instrument(file: string, source: string): string;
  /** Lets probes run in another context, such as a test runner's sandbox. */
  exposeTo(global: object): void;
}

export const RECORDER_KEY = Symbol.for('path-spectra.recorder');

/** The preload makes the recorder; adapters are bundles of their own and find it here. */
export function currentRecorder(): Recorder | undefined {
  return (process as unknown as Record<symbol, Recorder | undefined>)[RECORDER_KEY];
}
