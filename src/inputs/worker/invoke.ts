import type { Call } from '../file/plan';
import type { Env } from '../file/schema';
import { failureOf } from './failures';
import type { Failure } from './protocol';
import type { Subject } from './subject';
import { judge } from './verdict';

/** Runs one input: `setup`, its calls all at once, and `teardown`. What `setup` returns is the `this` of the other two. */
export async function invoke(subject: Subject, ...calls: Call[]): Promise<Failure | undefined> {
  let context: unknown;
  try {
    context = await subject.setup?.();
  } catch (error) {
    return failureOf('failed in "setup", which threw', error);
  }
  const failure = (await Promise.all(calls.map((call) => callOnce(subject, context, call)))).find(Boolean);
  try {
    await subject.teardown?.call(context, context);
  } catch (error) {
    return failure ?? failureOf('failed in "teardown", which threw', error);
  }
  return failure;
}

function callOnce({ run, receiver }: Subject, context: unknown, call: Call): Promise<Failure | undefined> {
  return judge(() => Reflect.apply(run, receiver ?? context, call.args), call).catch((error: unknown) =>
    failureOf('failed in "throws", which threw', error),
  );
}

/** A function that sets `process.exitCode` would make its program exit with it. */
export function takeExitCode(): Failure | undefined {
  const code = Number(process.exitCode ?? 0);
  process.exitCode = undefined;
  return code === 0 ? undefined : { summary: `set the exit status to ${code}` };
}

/** Returns what undoes the change. Node takes up a new `TZ` at once. */
export function applyEnv(env: Env, target: NodeJS.ProcessEnv = process.env): Env {
  const before: Env = {};
  for (const [name, value] of Object.entries(env)) {
    before[name] = target[name] ?? null;
    if (value === null) delete target[name];
    else target[name] = String(value);
  }
  return before;
}
