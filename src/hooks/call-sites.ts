import { deleteProperty, trySet } from '../runtime/primordials';

const { Error } = globalThis;
const { captureStackTrace } = Error;

/** The frames that called `above`, innermost first; undefined if the program has frozen `Error`. */
export function callSites(
  above: (...args: never[]) => unknown,
  limit: number,
): NodeJS.CallSite[] | undefined {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const hadPreparer = 'prepareStackTrace' in Error;
  if (!trySet(Error, 'stackTraceLimit', limit)) return undefined;
  trySet(Error, 'prepareStackTrace', (_: Error, sites: NodeJS.CallSite[]) => sites);
  const holder: { stack?: unknown } = {};
  captureStackTrace(holder, above);
  const { stack } = holder;
  if (hadPreparer) trySet(Error, 'prepareStackTrace', prepareStackTrace);
  else deleteProperty(Error, 'prepareStackTrace');
  Error.stackTraceLimit = stackTraceLimit;
  return typeof stack === 'object' ? (stack as NodeJS.CallSite[]) : undefined;
}
