/** Runs one input without probes or time limit, for a debugger: `node debug-input.cjs FILE NAME [SET]`. */
import { spawnSync } from 'node:child_process';
import { basename, dirname, resolve } from 'node:path';
import { UsageError } from '../../common/usage-error';
import { Loader } from '../load/loader';
import { namelessFile } from '../runner/child';
import { commandOf } from '../runner/command-runner';
import { envWith, splitEnv } from '../runner/function-runner';
import { setClock } from '../worker/clock';
import { applyEnv, invoke } from '../worker/invoke';
import { callOf, loadSubject } from '../worker/subject';
import type { FunctionTarget, PlannedInput } from './plan';
import { readPlan } from './read-plan';

/** Marks the child that was started because the input needs other options or stdin than this process has. */
const RESTARTED = '--restarted';

function runChild([program, ...args]: string[], env: NodeJS.ProcessEnv, { stdin }: PlannedInput): number {
  const input = stdin === undefined ? 'ignore' : namelessFile(stdin);
  const { status, error } = spawnSync(program, args, { env, stdio: [input, 'inherit', 'inherit'] });
  if (error) throw new UsageError(`"${program}" can't be started: ${error.message}`);
  return status ?? 1;
}

async function callHere(target: FunctionTarget, input: PlannedInput): Promise<number> {
  applyEnv(splitEnv(input.env).later);
  setClock(input.now);
  const subject = await loadSubject(new Loader(), target);
  setClock(input.now);
  const failure = await invoke(subject, callOf(subject, input.call).call);
  const verdict = failure ? [failure.summary, failure.detail].filter(Boolean).join(': ') : 'passed';
  console.error(`${input.name}: ${verdict}`);
  return failure ? 1 : 0;
}

async function debugInput(args: string[]): Promise<number> {
  const isRestarted = args[0] === RESTARTED;
  const [given, name, set] = args.slice(Number(isRestarted));
  if (name === undefined) throw new UsageError('usage: node debug-input.cjs FILE NAME [SET]');
  const file = resolve(given);
  process.chdir(dirname(file));
  const { inputs, target } = await readPlan({ cwd: process.cwd(), file: basename(file) });
  const input = inputs.find((each) => each.name === name && (set ?? each.set) === each.set);
  if (!input) throw new UsageError(`no input is named "${name}".`, { file: given });
  if (target.kind === 'command') {
    const { words, env } = commandOf(target.words, input);
    return runChild(words, env, input);
  }
  const { atStart } = splitEnv(input.env);
  const needsRestart = input.stdin !== undefined || input.nodeArgs.length + Object.keys(atStart).length > 0;
  if (isRestarted || !needsRestart) return callHere(target, input);
  return runChild(
    [process.execPath, ...input.nodeArgs, __filename, RESTARTED, file, name, input.set],
    envWith(atStart),
    input,
  );
}

debugInput(process.argv.splice(2)).then(
  (status) => process.exit(status),
  (error: unknown) => {
    console.error(error instanceof UsageError ? error.message : error);
    process.exit(2);
  },
);
