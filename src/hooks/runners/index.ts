import type { Recorder } from '../recorder-handle';

/** Called once in every process and worker thread. */
export function attachRunners(recorder: Recorder): void {
  void recorder;
}

/** What the command's environment needs for the adapters to attach. */
export function runnerEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return env;
}
