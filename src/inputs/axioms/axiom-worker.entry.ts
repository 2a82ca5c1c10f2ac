/** The process that loads the user's module and runs the tests. */
import { readFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { createContext, Script } from 'node:vm';
import { currentRecorder } from '../../hooks/recorder-handle';
import { Loader } from '../load/loader';
import { send } from '../worker/channel';
import { failureOf, isError } from '../worker/failures';
import { Evaluator } from './evaluator';
import { Groups } from './groups';
import { Members, SetupError } from './members';
import { type Job, MAX_STOPPED_TESTS, type Report, type Verdict } from './protocol';

/** How long tests run between two reports. */
const SLICE_MILLISECONDS = 200;
const LONGEST_VALUE = 300;

const job = JSON.parse(readFileSync(0, 'utf8')) as Job;
const recorder = currentRecorder()!;
const report: (report: Report) => void = send;
// Taken now, since the module may replace them.
const { exit } = process;
const now = performance.now.bind(performance);

/** A timed script is the one way to stop a loop that never yields and keep the process, with its counts. */
const timed = new Script('run()');
const sandbox = createContext({ run: () => {} });

function show(value: unknown): string {
  const text = inspect(value, {
    depth: 4,
    breakLength: Infinity,
    compact: true,
    maxArrayLength: 20,
    customInspect: false,
  });
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

function thrownVerdict(error: unknown): Verdict {
  return {
    error: `threw ${isError(error) ? `${error.name}: ${error.message}`.slice(0, LONGEST_VALUE) : show(error)}`,
  };
}

function valueVerdict(value: unknown, sides: unknown[]): Verdict {
  if (sides.length === 2 && value === false) return { left: show(sides[0]), right: show(sides[1]) };
  return { value: show(value) };
}

function testAxiom(index: number, evaluator: Evaluator, members: Members): void {
  const axiom = job.specification.axioms[index];
  const evaluate = evaluator.prepare(axiom);
  const groups = new Groups(recorder, index, axiom.tests > job.foldAbove);
  let next = index === job.from.axiom ? job.from.test : 0;
  let running: number | undefined;

  const runTest = (test: number): void => {
    let explain: (() => Verdict) | undefined;
    running = test;
    try {
      const value = evaluate(test);
      if (value !== true) explain = () => valueVerdict(value, evaluator.sides);
    } catch (error) {
      if (error instanceof SetupError) throw error;
      explain = () => thrownVerdict(error);
    }
    groups.add(test, explain);
    running = undefined;
  };
  sandbox.run = () => {
    const deadline = job.careful-- > 0 ? 0 : now() + SLICE_MILLISECONDS;
    do runTest(next++);
    while (next < axiom.tests && now() < deadline);
  };

  for (let isDone = false; !isDone;) {
    try {
      timed.runInContext(sandbox, { timeout: job.timeout + SLICE_MILLISECONDS });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      if (running !== undefined) {
        groups.add(running, () => ({ error: `timed out after ${job.timeout} ms` }));
        running = undefined;
        isDone = ++job.stopped >= MAX_STOPPED_TESTS;
      }
    }
    isDone ||= next >= axiom.tests;
    const unresolved = isDone && members.setupError();
    if (unresolved) throw unresolved;
    const position = isDone ? { axiom: index + 1, test: 0 } : { axiom: index, test: next };
    report({
      kind: 'tested',
      axiom: index,
      groups: groups.flush(),
      next: position,
      stopped: job.stopped,
    });
  }
}

async function main(): Promise<void> {
  recorder.claim();
  let exports: unknown;
  try {
    exports = await new Loader(job.cacheDir).load(job.module);
  } catch (error) {
    return report({ kind: 'unloadable', failure: failureOf('threw', error) });
  }
  // Loading counts once, however often a crash makes a new process do it.
  if (job.careful > 0) recorder.take();
  else recorder.chargeTo('');
  report({ kind: 'loaded' });
  process.exit = (code) => {
    throw new Error(`process.exit(${code ?? ''}) was called`);
  };
  try {
    const members = new Members(job.specification.members, exports);
    const evaluator = new Evaluator(job.specification, members);
    for (let index = job.from.axiom; index < job.specification.axioms.length; index++)
      testAxiom(index, evaluator, members);
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    report({ kind: 'unresolved', place: error.place, message: error.message });
  }
}

// At once, so that timers and rejections which the operations left behind never run.
void main().then(() => exit(0));
