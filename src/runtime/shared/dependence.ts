/** Finds the reads that a step depends on, by following the source's flow of values through live frames. */
import type { Read } from './cells';
import type { Frame } from './frame';
import type { Task } from './names';
import { ARGUMENTS_STEP, RESULT_STEP, type StepInfo } from './table';

/** Bounds the work for one write, whatever the size of the program. */
const MAX_VISITS = 200;

export interface Dependences {
  /** Reads that the step's values were computed from. */
  values: Read[];
  /** Reads that decided that the step runs, one list for each condition. */
  checks: Read[][];
}

/** Which search, in which frame, last came by. */
interface MarkedStep extends StepInfo {
  valueMark?: number;
  checkMark?: number;
}

let found: Dependences;
let task: Task;
let visitsLeft = 0;
let search = 0;

export function dependencesOf(frame: Frame): Dependences {
  found = { values: [], checks: [] };
  task = frame.task;
  visitsLeft = MAX_VISITS;
  search = (search + 1) % 1024;
  visit(frame, frame.step, false, Infinity, true);
  visitContext(frame, true);
  return found;
}

/** `before`: later reads belong to a later run of the step. `isOwn`: reads by other tasks count too. */
function visit(frame: Frame, index: number, isCheck: boolean, before: number, isOwn: boolean): void {
  const step: MarkedStep = frame.info.steps[index];
  const mark = frame.born * 1024 + search;
  if ((isCheck ? step.checkMark : step.valueMark) === mark || visitsLeft-- <= 0) return;
  if (isCheck) step.checkMark = mark;
  else step.valueMark = mark;

  const held = frame.reads?.[index];
  if (held && (isOwn || frame.task === task)) {
    const reads = held[held.length - 1].clock < before ? held : held.filter(({ clock }) => clock < before);
    if (isCheck) found.checks.push(reads);
    else for (const read of reads) found.values.push(read);
  }
  if (index === ARGUMENTS_STEP) {
    if (frame.caller) visit(frame.caller, frame.callerStep, isCheck, frame.born, isOwn);
    if (continues(frame)) visit(frame.outer!, frame.info.parentStep, isCheck, frame.born, isOwn);
  }
  const { uses, guard } = step;
  for (let at = 0; at < uses.length; at += 2) {
    let source: Frame | undefined = frame;
    let isContinued = isOwn;
    for (let up = uses[at]; up > 0 && source; up--) {
      isContinued &&= continues(source);
      source = source.outer;
    }
    if (source) visit(source, uses[at + 1], isCheck, source === frame ? before : frame.born, isContinued);
  }
  if (guard !== undefined) visit(frame, guard, true, before, isOwn);
}

/** The conditions under which the frame was called, or its callback was set up. */
function visitContext(frame: Frame, mayBranch: boolean): void {
  for (let inner = frame; visitsLeft > 0;) {
    const { caller } = inner;
    const outer = continues(inner) && inner.outer !== caller ? inner.outer : undefined;
    if (outer) visitGuard(outer, inner.info.parentStep, inner.born);
    if (caller) visitGuard(caller, inner.callerStep, inner.born);
    if (caller && outer && mayBranch) visitContext(outer, false);
    const next = caller ?? outer;
    if (!next) return;
    inner = next;
    visitsLeft--;
  }
}

function visitGuard(frame: Frame, step: number, before: number): void {
  const { guard } = frame.info.steps[step];
  if (guard !== undefined) visit(frame, guard, true, before, true);
}

function continues({ info, outer }: Frame): boolean {
  return info.role === 'continuation' && outer !== undefined;
}

const resultSteps = new WeakMap<StepInfo[], number[]>();

/** The reads within the frame that its result was made from. */
export function collectResult({ info: { steps }, reads }: Frame): Read[] | undefined {
  if (steps[RESULT_STEP].uses.length === 0) return undefined;
  let sources = resultSteps.get(steps);
  if (!sources) resultSteps.set(steps, (sources = [...sourcesOf(steps, RESULT_STEP, true)]));
  let result: Read[] | undefined;
  for (const step of sources) {
    const held = reads![step];
    if (held) result = result ? result.concat(held) : held;
  }
  return result;
}

/** The steps of the same function that flow into a step, itself included. */
export function sourcesOf(steps: StepInfo[], step: number, withGuards: boolean): Set<number> {
  const sources = new Set([step]);
  for (const index of sources) {
    if (sources.size > MAX_VISITS) break;
    const { uses, guard } = steps[index];
    for (let at = 0; at < uses.length; at += 2) if (uses[at] === 0) sources.add(uses[at + 1]);
    if (withGuards && guard !== undefined) sources.add(guard);
  }
  return sources;
}
