/** What `run` needs once its command has started. */
export { run } from '../inputs/command/run';
