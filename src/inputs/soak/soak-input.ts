/** Repeats one input of an inputs file. */
import type { PathCounts } from '../../profile/builder';
import type { FunctionTarget, PlannedInput } from '../file/plan';
import type { SoakSettings } from '../file/schema';
import { timedOut } from '../runner/child';
import { CommandRunner } from '../runner/command-runner';
import { loadFailure, splitEnv, workerOptions } from '../runner/function-runner';
import type { RunContext } from '../runner/runner';
import { FailureWriter } from '../runner/secrets';
import { targetError } from '../runner/unloadable';
import { LOAD_MILLISECONDS, type Silence, WorkerProcess } from '../runner/worker-process';
import type { Failure } from '../worker/protocol';
import { confirmLeaks, MEASURE_MILLISECONDS, type SoakWorker, type TracedLeak } from './confirm-leaks';
import type { IterationLog, Mishap } from './iteration-log';
import { LeakWatch } from './leaks';

export interface InputSoak {
  context: RunContext;
  input: PlannedInput;
  settings: SoakSettings & { seconds: number };
  log: IterationLog;
  /** What each owner has run since it was last asked. Work outside iterations is set aside. */
  takeCounts(owner: string): PathCounts;
  onIteration(): void;
}

export async function soakInput(soak: InputSoak): Promise<void> {
  const { context, settings, log } = soak;
  const { target } = context.plan;
  let end: number | undefined;
  // The time starts when the target has first loaded.
  const isDue = (): boolean =>
    performance.now() < (end ??= performance.now() + settings.seconds * 1000) &&
    log.iterations < (settings.iterations ?? Infinity) &&
    (Boolean(settings.keepGoing) || !log.hasFailed);
  if (target.kind === 'command') return repeatCommand(soak, target.words, isDue);
  // After a hang or a crash, a new process takes over.
  do await repeatInProcess(soak, target, isDue);
  while (isDue() && log.leaks.length === 0);
}

const ownerOf = ({ position }: PlannedInput): string => `iteration of ${position}`;

function mishapOf({ context, input }: InputSoak, kind: Mishap['kind'], failure: Failure): Mishap {
  return { kind, text: new FailureWriter(context.store.cwd).text(failure, input) };
}

async function repeatCommand(soak: InputSoak, words: string[], isDue: () => boolean): Promise<void> {
  const { context, settings, log } = soak;
  const input = { ...soak.input, timeout: settings.timeout ?? soak.input.timeout };
  const runner = new CommandRunner(context, words);
  while (isDue()) {
    const runs = Array.from({ length: settings.concurrency ?? 1 }, () => runner.run(input, ownerOf(input)));
    const results = await Promise.all(runs);
    const { failure, unloadable, end = 'failure' } = results.find(({ failure }) => failure) ?? {};
    if (unloadable) throw targetError(context.store.cwd, context.plan, failure!, input.env);
    log.add(soak.takeCounts(ownerOf(input)), failure && mishapOf(soak, end, failure));
    soak.onIteration();
  }
}

async function startWorker(
  { context, input, settings }: InputSoak,
  target: FunctionTarget,
): Promise<SoakWorker> {
  const { call, now, stdin, timeout } = input;
  const worker: SoakWorker = new WorkerProcess({
    ...workerOptions(context, input),
    bundle: 'soak-worker.cjs',
  });
  const { concurrency = 1 } = settings;
  worker.send({
    kind: 'load',
    owner: ownerOf(input),
    target,
    call,
    env: splitEnv(input.env).later,
    now,
    stdin,
    concurrency,
  });
  const reply = await worker.next(Math.max(LOAD_MILLISECONDS, timeout));
  if (reply.kind === 'loaded') return worker;
  await worker.close();
  const failure = reply.kind === 'unloadable' ? reply.failure : loadFailure(reply as Silence);
  throw targetError(context.store.cwd, context.plan, failure, input.env);
}

async function repeatInProcess(soak: InputSoak, target: FunctionTarget, isDue: () => boolean): Promise<void> {
  const { input, settings, log } = soak;
  const timeout = settings.timeout ?? input.timeout;
  const worker = await startWorker(soak, target);
  const started = performance.now();
  const watch = new LeakWatch(settings);
  try {
    while (isDue() && !(watch.calls > 0 && watch.isOverflowing)) {
      worker.send({ kind: 'iterate' });
      const called = await worker.next(timeout);
      const reply = called.kind === 'called' ? await worker.next(MEASURE_MILLISECONDS) : called;
      const counts = soak.takeCounts(ownerOf(input));
      if (reply.kind === 'timeout') log.add(counts, mishapOf(soak, 'hang', timedOut(timeout)));
      if (reply.kind === 'exit')
        log.add(counts, mishapOf(soak, 'crash', reply.failure ?? { summary: 'exited with status 0' }));
      if (reply.kind !== 'measured' || called.kind !== 'called') return;
      log.add(counts, called.failure && mishapOf(soak, 'failure', called.failure), reply.measure);
      watch.add(1, reply.measure);
      soak.onIteration();
    }
    // A run that a failure cut short is too short to tell a leak from a cache that is filling.
    if (log.hasFailed && !settings.keepGoing) return;
    addLeaks(log, await confirmLeaks(worker, watch, performance.now() - started, timeout));
  } catch (error) {
    if (soak.context.signal?.aborted)
      addLeaks(
        log,
        watch.leaks(watch.suspects()).map((leak) => ({ ...leak, origins: [] })),
      );
    throw error;
  } finally {
    await worker.close();
  }
}

const HANDLE_NAMES = {
  descriptors: 'open files or sockets',
  timers: 'timers',
  processes: 'child processes',
  threads: 'worker threads',
};

function addLeaks(log: IterationLog, leaks: TracedLeak[]): void {
  const { name: input, file, line } = log.info;
  for (const { gauge, perCall, isExternal, origins } of leaks) {
    const perIteration = Number(perCall.toPrecision(3));
    const what = gauge !== 'memory' ? HANDLE_NAMES[gauge] : `${isExternal ? 'external' : 'heap'} memory`;
    const rate = perIteration.toLocaleString('en-US', { maximumSignificantDigits: 3 });
    const message = `leaks ${what}: ${rate}${gauge === 'memory' ? ' bytes' : ''} per iteration`;
    const kind = gauge === 'memory' ? 'heap-leak' : 'handle-leak';
    log.leaks.push({ kind, input, file, line, message, iteration: log.iterations, perIteration, origins });
  }
}
