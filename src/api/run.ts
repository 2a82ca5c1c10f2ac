export { recordCommand, type Recording, type RecordOptions } from '../inputs/command/record';
export { run, type RunOptions, type RunResult } from '../inputs/command/run';
