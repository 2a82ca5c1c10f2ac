import type { FunctionTarget, PlannedInput } from '../file/plan';
import type { Env } from '../file/schema';
import { applyEnv } from '../worker/invoke';
import type { Failure, Reply, Request } from '../worker/protocol';
import { timedOut } from './child';
import type { InputResult, RunContext, Runner } from './runner';
import { LOAD_MILLISECONDS, type Silence, type WorkerOptions, WorkerProcess } from './worker-process';

/** Node reads these only as it starts. */
const READ_AT_START = /^(NODE_(?!ENV$)|LANG|LC_|UV_|OPENSSL_|SSL_|ICU_|LD_|DYLD_)/;

export function splitEnv(env: Env): { atStart: Env; later: Env } {
  const those = (isAtStart: boolean): Env =>
    Object.fromEntries(Object.entries(env).filter(([name]) => READ_AT_START.test(name) === isAtStart));
  return { atStart: those(true), later: those(false) };
}

export function envWith(env: Env): NodeJS.ProcessEnv {
  const all = { ...process.env };
  applyEnv(env, all);
  return all;
}

export function workerOptions({ plan, session, ...rest }: RunContext, input: PlannedInput): WorkerOptions {
  const { nodeArgs, stdin } = input;
  return { ...rest, cwd: plan.dir, env: session.env(envWith(splitEnv(input.env).atStart)), nodeArgs, stdin };
}

export function loadFailure(silence: Silence): Failure {
  if (silence.kind === 'timeout')
    return { summary: `can't be loaded: it was still loading after ${LOAD_MILLISECONDS / 1000} s` };
  const { failure = { summary: 'exited' } } = silence;
  return { ...failure, summary: `can't be loaded: it ${failure.summary}` };
}

/** Calls a function in a worker process, which serves input after input for as long as it is as good as new. */
export class FunctionRunner implements Runner {
  private worker: WorkerProcess<Request, Reply> | undefined;
  /** What the worker was started with. */
  private conditions = '';

  constructor(
    private readonly context: RunContext,
    private readonly target: FunctionTarget,
    private readonly onLateFailure: (owner: string, failure: Failure) => void,
  ) {}

  async run(input: PlannedInput, owner: string): Promise<InputResult> {
    const { atStart, later } = splitEnv(input.env);
    // Standard input can be read only once.
    const conditions = JSON.stringify([atStart, input.nodeArgs, input.stdin !== undefined && owner]);
    if (conditions !== this.conditions) await this.close();
    this.conditions = conditions;
    const worker = (this.worker ??= new WorkerProcess(workerOptions(this.context, input)));
    const { target } = this;
    worker.send({
      kind: 'run',
      owner,
      target,
      call: input.call,
      env: later,
      now: input.now,
      isolate: this.context.plan.isolate,
    });

    const start = await this.next(Math.max(LOAD_MILLISECONDS, input.timeout));
    if (start.kind !== 'started') {
      await this.close();
      if (start.kind !== 'unloadable')
        return { failure: loadFailure(start as Silence), unloadable: 'perhaps' };
      return { failure: start.failure, unloadable: start.isCertain ? 'certain' : 'perhaps' };
    }
    const { hasOtherArgs } = start;
    const end = await this.next(input.timeout);
    if (end.kind !== 'ended' || !end.isReusable) await this.close();
    if (end.kind === 'ended') return { failure: end.failure, wasCutShort: end.wasCutShort, hasOtherArgs };
    if (end.kind === 'timeout') return { failure: timedOut(input.timeout), hasOtherArgs };
    const missed = start.isJudged ? { summary: 'exited with status 0 before it returned' } : undefined;
    return { failure: ('failure' in end && end.failure) || missed, hasOtherArgs };
  }

  async close(): Promise<void> {
    await this.worker?.close();
    this.worker = undefined;
  }

  private async next(milliseconds: number): Promise<Reply | Silence> {
    for (const deadline = performance.now() + milliseconds; ;) {
      const reply = await this.worker!.next(Math.max(0, deadline - performance.now()));
      if (reply.kind !== 'failed-late') return reply;
      this.onLateFailure(reply.owner, reply.failure);
    }
  }
}
