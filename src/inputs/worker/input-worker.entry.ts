/** The process that calls the user's function, input after input. Its argument is the compile cache's folder. */
import { setImmediate } from 'node:timers';
import { currentRecorder } from '../../hooks/recorder-handle';
import type { Env } from '../file/schema';
import { Loader } from '../load/loader';
import { Attribution } from './attribution';
import { keptAlive, receive, send, startWorker } from './channel';
import { setClock } from './clock';
import { describeModule } from './describe';
import { failureOf } from './failures';
import { GlobalState } from './globals';
import { applyEnv, invoke, takeExitCode } from './invoke';
import { Leftovers } from './leftovers';
import type { Reply, Request, RunRequest } from './protocol';
import { callOf, loadSubject, unloadable } from './subject';

/** An ES module is never freed, so a process that has grown by this much makes way for a new one. */
const MAX_GROWTH_BYTES = 300 * 2 ** 20;

/** Some packages wrap a function of Node's each time they load, and the wrappers pile up. */
const MAX_INPUTS = 1000;

const recorder = currentRecorder();
const loader = new Loader(startWorker());
const leftovers = new Leftovers();
const globals = new GlobalState();
let attribution: Attribution | undefined;
let undoEnv: Env = {};
let served = 0;
let firstSize: number | undefined;

function shareModules(): Attribution {
  const shared = new Attribution(recorder);
  process.on('uncaughtException', (error) => {
    if (process.listenerCount('uncaughtException') > 1) return;
    if (!shared.late) process.exit(1);
    const failure = failureOf('later crashed on an uncaught', error);
    send({ kind: 'failed-late', owner: shared.late, failure } satisfies Reply);
  });
  return shared;
}

async function run({ owner, target, call: planned, env, now, isolate }: RunRequest): Promise<Reply> {
  const charger = isolate ? recorder : (attribution ??= shareModules());
  applyEnv(undoEnv);
  undoEnv = applyEnv(env);
  setClock(now);
  const subject = await keptAlive(() => loadSubject(loader, target));
  const { call, hasOtherArgs } = callOf(subject, planned);
  send({ kind: 'started', isJudged: 'expect' in call || Boolean(call.throws), hasOtherArgs } satisfies Reply);
  setClock(now);
  charger?.chargeTo(owner);
  const failure = await keptAlive(() => invoke(subject, call));
  if (!isolate) await new Promise((resolve) => setImmediate(resolve));
  const { isClean, wasCutShort } = isolate ? await leftovers.end() : { isClean: true, wasCutShort: false };
  charger?.chargeTo('');
  const exitFailure = takeExitCode();
  return {
    kind: 'ended',
    failure: failure ?? exitFailure,
    wasCutShort,
    isReusable: isClean && (!isolate || reset()),
  };
}

function reset(): boolean {
  loader.forget();
  const size = process.memoryUsage.rss();
  return globals.restore() && ++served < MAX_INPUTS && size - (firstSize ??= size) < MAX_GROWTH_BYTES;
}

async function answer(request: Request): Promise<Reply> {
  switch (request.kind) {
    case 'describe':
      return { kind: 'described', ...describeModule(await keptAlive(() => loader.load(request.module))) };
    case 'source': {
      const { run, constructs = run } = await keptAlive(() => loadSubject(loader, request.target));
      return { kind: 'source', text: Function.prototype.toString.call(constructs) };
    }
    case 'run':
      return run(request);
  }
}

async function serve(): Promise<void> {
  for (let request; (request = receive<Request>());) send(await answer(request).catch(unloadable));
  process.exit(0);
}

void serve();
