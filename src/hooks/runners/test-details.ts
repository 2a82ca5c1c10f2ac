import type { InputInfo } from '../../profile/profile';

export type RunnerName = 'node:test' | 'mocha' | 'jest' | 'vitest';

/** What an input of a test run keeps under `details.test`. */
export interface TestDetails {
  runner: RunnerName;
  /**
   * `load` is a test file's work outside its tests and hooks; `hook` is a suite-level hook. `overlap` has
   * negative counts: it takes back what several tests of a file were all charged for, so that sums are exact.
   */
  role: 'test' | 'hook' | 'load' | 'overlap';
  /** With the input's `file`, it names the same thing in every run. Retries share it. */
  id: string;
  /** The enclosing suites' titles, then a test's own. */
  titles: string[];
  /** The Jest or Vitest project, if it has a name. */
  project?: string;
  /** Counts from 1. Only on attempts that were followed by a retry. */
  attempt?: number;
}

export function testDetailsOf(input: InputInfo): TestDetails | undefined {
  return input.details?.test as TestDetails | undefined;
}

/** One run of one test file. */
export interface Round {
  /** Microseconds on the machine's monotonic clock. */
  started: number;
  /** The runner is in watch mode, so a later round of the file replaces this one. */
  watch?: boolean;
  /** Tests are picked by name, so a skip says nothing new about a test. */
  filtered?: boolean;
}

/** What adapters tell the parent process, under `details.report`. It never reaches a profile. */
export type Report =
  | { type: 'span'; test: TestDetails; round: Round; unfinished: boolean }
  /** The owner's counts belong to each of these owners. */
  | { type: 'shared'; owners: string[] }
  /** How a test file's process ended, as its parent saw it. */
  | { type: 'verdict'; at: number }
  /** The selection left something of this file out. */
  | { type: 'unselected' }
  /** A runner started. With `trouble`, its internals are not as the adapter expects. */
  | { type: 'sighting'; runner: RunnerName; trouble?: string };

export function asInfo(report: Report, info?: Partial<InputInfo>): InputInfo {
  return { name: '', kind: 'background', sets: [], outcome: 'passed', ...info, details: { report } };
}
