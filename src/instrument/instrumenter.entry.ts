/** A bundle of its own, so that a process whose files are all cached never loads the parser. */
import { RUNTIME } from '../runtime/names';
import { allowRawTransfer } from '../syntax/parser';

if (!(RUNTIME in globalThis)) allowRawTransfer();

export { instrumentAheadOfTime, instrumentWithModel } from './model';
export { stripProbes } from './strip';
