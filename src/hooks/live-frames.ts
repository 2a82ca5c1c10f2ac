import type * as Inspector from 'node:inspector';
import { COUNTERS_NAME, GUARDED_REGISTER_NAME, heldName } from '../runtime/names';
import { dictionary, exec } from '../runtime/primordials';
import type { Runtime } from '../runtime/runtime';

type Frame = Inspector.Debugger.CallFrame;
type Variables = Inspector.Runtime.PropertyDescriptor[];

/**
 * Counts the calls that `process.exit` cuts short. Their `finally` never runs, but each register holds
 * the number of the path that ends here, and the debugger can read it. Throws if the debugger can't be had.
 */
export function commitLiveFrames(runtime: Runtime): void {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const inspector = require('node:inspector') as typeof Inspector;
  if (inspector.url()) throw new Error('A pause would wait for the debugger that is attached.');
  const session = new inspector.Session();
  const variablesOf = ({ object }: Inspector.Debugger.Scope): Variables => {
    let variables: Variables = [];
    // A session on this thread answers at once.
    session.post(
      'Runtime.getProperties',
      { objectId: object.objectId!, ownProperties: true },
      (_, answer) => {
        variables = answer.result;
      },
    );
    return variables;
  };

  const fileIds = dictionary<string>();
  const findFileId = ({ scopeChain }: Frame): string => {
    for (let index = 0; index < scopeChain.length - 1; index++) {
      const counters = findName(variablesOf(scopeChain[index]), COUNTERS_NAME);
      if (counters) return counters[1];
    }
    return '';
  };

  const commit = (frame: Frame): void => {
    const { scopeChain, functionLocation } = frame;
    for (let index = 0; index < scopeChain.length; index++) {
      const { type } = scopeChain[index];
      if (type !== 'block' && type !== 'local' && type !== 'catch' && type !== 'with') return;
      if (type === 'with') continue;
      const variables = variablesOf(scopeChain[index]);
      const register = findName(variables, GUARDED_REGISTER_NAME);
      if (register) {
        const key = `${functionLocation?.scriptId} ${functionLocation?.lineNumber} ${register[0]}`;
        const counters = runtime.countersOf((fileIds[key] ??= findFileId(frame)));
        const add = (name: string, by: number): void => {
          const path = valueOf(variables, name);
          if (!counters || typeof path !== 'number') return;
          if (register[2] === undefined) counters[path] += by;
          else counters.tables[+register[2]].add(path, by);
        };
        add(register[0], 1);
        add(heldName(register[1]), -1);
      }
      // Scopes further out belong to other calls.
      if (register || type === 'local') return;
    }
  };

  session.connect();
  session.on('Debugger.paused', ({ params: { callFrames } }) => {
    for (let index = 0; index < callFrames.length; index++) commit(callFrames[index]);
  });
  session.post('Debugger.enable');
  session.post('Debugger.pause');
  session.disconnect();
}

function findName(variables: Variables, pattern: RegExp): RegExpExecArray | null {
  let match: RegExpExecArray | null = null;
  for (let index = 0; !match && index < variables.length; index++)
    match = exec(pattern, variables[index].name);
  return match;
}

function valueOf(variables: Variables, name: string): unknown {
  for (let index = 0; index < variables.length; index++)
    if (variables[index].name === name) return variables[index].value?.value;
  return undefined;
}
