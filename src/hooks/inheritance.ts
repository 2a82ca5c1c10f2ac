/**
 * How a preload follows a program into its child processes and workers. It travels in the environment, but
 * is taken out again on arrival, so that the program sees the environment that it was given.
 */
import { syncBuiltinESMExports } from 'node:module';
import {
  apply,
  bare,
  defineProperty,
  exec,
  indexOf,
  parse,
  push,
  slice,
  startsWith,
  stringify,
} from '../runtime/primordials';
import { whenLoaded } from './builtin-watch';
import { disguise } from './disguise';
import { type Inheritance, inheritedVariables, preloadOption, shimmedPath, VARIABLE } from './inherited';
import { processBindings, type SpawnOptions } from './process-bindings';
import { isMainThread, loadThreads } from './threads';

const MAY_RESET_OPTIONS = /NODE_OPTIONS|\.sh\b/;

/** Reads what was handed down, and restores the environment. */
export function receiveInheritance(): Inheritance | undefined {
  const { env, execArgv } = process;
  const fromThread = isMainThread
    ? undefined
    : (loadThreads().getEnvironmentData(VARIABLE) as string | undefined);
  const text = fromThread ?? env[VARIABLE];
  if (!text) return undefined;
  const inheritance = parse(text) as Inheritance;
  const option = preloadOption(inheritance.preload);
  delete env[VARIABLE];
  if (env.NODE_OPTIONS === option) delete env.NODE_OPTIONS;
  else if (env.NODE_OPTIONS?.includes(option))
    env.NODE_OPTIONS = env.NODE_OPTIONS.replace(`${option} `, '').replace(option, '');
  if (env.PATH) env.PATH = env.PATH.replaceAll(shimmedPath(inheritance, ''), '');
  if (execArgv[0] === '--require' && execArgv[1] === inheritance.preload) execArgv.splice(0, 2);
  return inheritance;
}

/** Hands `current()` to every process and worker that starts from now on, whatever environment it is given. */
export function passOnInheritance(current: () => Inheritance, beforeWorker?: () => void): void {
  passToProcesses(current);
  whenLoaded('worker_threads', () => passToWorkers(current, beforeWorker));
  syncBuiltinESMExports();
  // The thread of `module.register` starts without that module.
  const first = stringify(current());
  whenLoaded('internal/modules/esm/hooks', () => loadThreads().setEnvironmentData(VARIABLE, first));
}

function passToWorkers(current: () => Inheritance, beforeWorker?: () => void): void {
  const threads = loadThreads();
  const { Worker } = threads;
  const construct = (
    _: unknown,
    [file, options]: ConstructorParameters<typeof Worker>,
    target: typeof Worker,
  ): object => {
    beforeWorker?.();
    const inheritance = current();
    threads.setEnvironmentData(VARIABLE, stringify(bare({ ...inheritance })));
    // A worker with neither of these has the options of its process, the preload included.
    if (options?.execArgv || (options?.env && options.env !== threads.SHARE_ENV)) {
      options = {
        ...options,
        execArgv: ['--require', inheritance.preload, ...(options.execArgv ?? inheritableOptions())],
      };
    }
    return Reflect.construct(Worker, [file, options], target);
  };
  defineProperty(threads, 'Worker', { value: new Proxy(Worker, bare({ construct })) });
}

/** The process's options less V8's and its own, which a worker refuses. */
function inheritableOptions(): string[] {
  const refused =
    /^--(?:max[-_]|stack[-_]size|expose[-_]gc|title|harmony|no[-_](?:opt|lazy)|jitless|disallow-code|test\b)/;
  return process.execArgv.filter((option) => !refused.test(option));
}

function passToProcesses(current: () => Inheritance): void {
  for (const spawner of Object.values(processBindings())) {
    const original = spawner.spawn;
    spawner.spawn = disguise(function (this: unknown, options: SpawnOptions) {
      return apply(original, this, [
        options.envPairs ? { ...options, envPairs: withInheritance(options, current()) } : options,
      ]);
    }, original);
  }
}

function withInheritance({ args = [], envPairs = [] }: SpawnOptions, inheritance: Inheritance): string[] {
  let needsShim = false;
  for (let index = 0; index < args.length; index++)
    needsShim ||= exec(MAY_RESET_OPTIONS, args[index]) !== null;
  const pairs: string[] = [];
  let nodeOptions: string | undefined;
  for (let index = 0; index < envPairs.length; index++) {
    const pair = envPairs[index];
    // The program is starting a recording of its own.
    if (startsWith(pair, `${VARIABLE}=`)) return envPairs;
    const value = slice(pair, indexOf(pair, '=') + 1);
    if (startsWith(pair, 'NODE_OPTIONS=')) nodeOptions = value;
    else
      push(pairs, needsShim && startsWith(pair, 'PATH=') ? `PATH=${shimmedPath(inheritance, value)}` : pair);
  }
  const variables = inheritedVariables(inheritance, nodeOptions);
  push(pairs, `NODE_OPTIONS=${variables.NODE_OPTIONS}`);
  push(pairs, `${VARIABLE}=${variables[VARIABLE]}`);
  return pairs;
}
