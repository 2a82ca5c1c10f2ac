import * as recording from '../inputs/command/record';
import * as running from '../inputs/command/run';

export type { Recording, RecordOptions } from '../inputs/command/record';
export type { RunOptions, RunResult } from '../inputs/command/run';

/** Runs a command, and stores its profile. */
export const run = (options: running.RunOptions): Promise<running.RunResult> => running.run(options);

/** Runs a command and returns its profile, which it doesn't store. */
export const recordCommand = (options: recording.RecordOptions): Promise<recording.Recording> =>
  recording.recordCommand(options);
