/** A bundle of its own, so that a process whose files are all cached never loads the parser. */
export { instrumentWithModel } from './model';
export { stripProbes } from './strip';
