/** What `run` needs once its command has started. */
export { type Haste } from '../inputs/command/record';
export { run } from '../inputs/command/run';
