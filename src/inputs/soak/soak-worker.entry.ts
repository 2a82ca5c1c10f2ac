/** The process that repeats one input. It keeps nothing from one iteration to the next, so what grows is the program's. */
import { setImmediate, setTimeout } from 'node:timers/promises';
import { getHeapStatistics } from 'node:v8';
import { currentRecorder } from '../../hooks/recorder-handle';
import { Loader } from '../load/loader';
import { keptAlive, receive, send, startWorker } from '../worker/channel';
import { setClock } from '../worker/clock';
import { applyEnv, invoke, takeExitCode } from '../worker/invoke';
import type { Failure } from '../worker/protocol';
import { callOf, loadSubject, unloadable } from '../worker/subject';
import { copyOfData, replayStdin } from './fresh-input';
import { Meter } from './meter';
import { handleOrigins, heapOrigins } from './origins';
import type { SoakReply, SoakRequest } from './protocol';

/** Tracing needs only a few handles, and each may be a process. */
const MAX_TRACED_HANDLE_CALLS = 5;
const TRACED_BYTES = 2 ** 24;
/** How many handles pressing may add, well inside what a system allows. */
const MAX_PRESSED_HANDLES = 50;

const recorder = currentRecorder()!;
const loader = new Loader(startWorker());
const meter = new Meter();
/** All iterations have the same owner: the runner takes the counts away after each. */
let owner: string;
let callInput: () => Promise<Failure | undefined>;

async function load({
  target,
  call: planned,
  env,
  now,
  stdin,
  concurrency,
}: Extract<SoakRequest, { kind: 'load' }>): Promise<void> {
  applyEnv(env);
  setClock(now);
  const rewind = stdin === undefined ? undefined : replayStdin(stdin);
  const subject = await loadSubject(loader, target);
  const { call } = callOf(subject, planned);
  callInput = async () => {
    setClock(now);
    rewind?.();
    const calls = Array.from({ length: concurrency }, () => ({ ...call, args: copyOfData(call.args) }));
    const failure = await invoke(subject, ...calls);
    // Timers and I/O get their turn, and an unhandled rejection is reported.
    await setImmediate();
    return failure ?? takeExitCode();
  };
}

function heldBytes(): number {
  const { used_heap_size: used, external_memory: external } = getHeapStatistics();
  return used + external;
}

/** What these calls run is not recorded: they are no iterations. */
async function repeat(milliseconds: number, bytes: number, most = Infinity): Promise<number> {
  const [end, limit] = [performance.now() + milliseconds, heldBytes() + bytes];
  const handles = meter.scarceHandles() + MAX_PRESSED_HANDLES;
  let calls = 0;
  do await callInput();
  while (++calls < most && performance.now() < end && heldBytes() < limit && meter.scarceHandles() < handles);
  recorder.take();
  return calls;
}

async function answer(request: SoakRequest): Promise<SoakReply> {
  switch (request.kind) {
    case 'load':
      ({ owner } = request);
      return keptAlive(() => load(request)).then((): SoakReply => ({ kind: 'loaded' }), unloadable);
    case 'iterate': {
      recorder.chargeTo(owner);
      const failure = await keptAlive(callInput);
      recorder.chargeTo('');
      send({ kind: 'called', failure } satisfies SoakReply);
      return { kind: 'measured', calls: 1, measure: meter.measure() };
    }
    case 'press': {
      const start = performance.now();
      const calls = await keptAlive(() => repeat(request.milliseconds, request.bytes, request.calls));
      return { kind: 'measured', calls, milliseconds: performance.now() - start, measure: meter.measure() };
    }
    case 'rest':
      await setTimeout(request.milliseconds);
      // What expires may be dropped only by the next call.
      return { kind: 'measured', calls: await keptAlive(() => repeat(0, 0)), measure: meter.measure() };
    case 'trace': {
      const [find, most] =
        request.what === 'heap' ? [heapOrigins, Infinity] : [handleOrigins, MAX_TRACED_HANDLE_CALLS];
      const calls = (): Promise<number> => repeat(request.milliseconds, TRACED_BYTES, most);
      return { kind: 'traced', origins: await keptAlive(() => find(meter, calls, recorder.includes)) };
    }
  }
}

async function serve(): Promise<void> {
  for (let request; (request = receive<SoakRequest>());) send(await answer(request));
  process.exit(0);
}

void serve();
