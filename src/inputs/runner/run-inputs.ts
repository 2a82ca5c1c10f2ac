/** Runs a plan's inputs, a few at a time if asked, and gathers what came of each. */
import type { PlannedInput } from '../file/plan';
import type { Failure } from '../worker/protocol';
import { CommandRunner } from './command-runner';
import { FunctionRunner } from './function-runner';
import { inLanes } from './lanes';
import type { InputResult, RunContext, Runner } from './runner';
import { targetError } from './unloadable';

export interface Progress {
  done: number;
  total: number;
  /** The input that starts now; absent when all are done. */
  name?: string;
}

export interface RunSettings {
  jobs: number;
  onProgress?(progress: Progress): void;
  onResult?(input: PlannedInput, result: InputResult): void;
}

export const ownerOf = ({ position }: PlannedInput): string => `input ${position}`;

const conditionsOf = ({ env, now, nodeArgs, stdin }: PlannedInput): string =>
  JSON.stringify([env, now, nodeArgs, stdin]);

export async function runInputs(
  context: RunContext,
  inputs: PlannedInput[],
  { jobs, onProgress, onResult }: RunSettings,
): Promise<Map<string, InputResult>> {
  const { plan } = context;
  const { target } = plan;
  const results = new Map<string, InputResult>();
  const failLate = (owner: string, failure: Failure): void => void (results.get(owner)!.failure ??= failure);
  // A target that loads under some input's environment is sound, and the other inputs just fail.
  const untried = new Set(inputs.map(conditionsOf));
  let hasLoaded = false;

  await inLanes(inputs, plan.isolate ? jobs : 1, context.signal, async (queue, signal) => {
    const own = { ...context, signal };
    const runner: Runner =
      target.kind === 'command'
        ? new CommandRunner(own, target.words)
        : new FunctionRunner(own, target, failLate);
    try {
      for (const input of queue) {
        signal.throwIfAborted();
        onProgress?.({ done: results.size, total: inputs.length, name: input.name });
        const result = await runner.run(input, ownerOf(input));
        results.set(ownerOf(input), result);
        onResult?.(input, result);
        hasLoaded ||= !result.unloadable;
        if (hasLoaded) continue;
        untried.delete(conditionsOf(input));
        if (untried.size === 0 || result.unloadable === 'certain') {
          throw targetError(context.store.cwd, plan, result.failure!, input.env);
        }
      }
    } finally {
      await runner.close();
    }
  });
  onProgress?.({ done: inputs.length, total: inputs.length });
  return results;
}
