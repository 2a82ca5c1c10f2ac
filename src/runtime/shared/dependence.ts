/** Finds the reads that a step depends on, by following the source's flow of values through live frames. */
import type { Shadow } from './cells';
import type { Flow } from './flows';
import type { Frame } from './frame';
import { type Moment, type Read, readsIn, touches, type Wanted } from './held';
import type { Task } from './names';

/** Bounds the work for one write, whatever the size of the program. */
const MAX_VISITS = 64;
/**
 * How far a read's influence is followed into other tasks. Going back from a callback to the code that set
 * it up costs 1; going back from a task to whoever started it costs more, since it seldom acts for them.
 */
const REACH = 4;
const START_COST = 3;

export interface Dependences {
  /** Reads that the step's values were computed from. */
  values: Read[];
  /** Reads that decided that the step runs, one list for each condition. */
  checks: Read[][];
}

let found: Dependences;
let wanted = 0;
let object: Shadow;
let task: Task;
let visitsLeft = 0;

const reachInCaller = (frame: Frame, reach: number): number =>
  !frame.caller ? -1 : frame.caller.task === frame.task ? reach : reach - START_COST;

const reachInOuter = (frame: Frame, reach: number): number =>
  !frame.outer || !frame.flows.isContinuation ? -1 : frame.outer.task === frame.task ? reach : reach - 1;

/** A quick no for most writes: no frame within reach holds a read from an earlier turn that passes the test. */
export function holdsOldRead(frame: Frame, sought: Wanted): boolean {
  visitsLeft = MAX_VISITS;
  return holdsOld(frame, sought, REACH);
}

function holdsOld(frame: Frame, sought: Wanted, reach: number): boolean {
  for (; reach >= 0 && visitsLeft-- > 0; reach = reachInCaller(frame, reach), frame = frame.caller!) {
    if (frame.hasOldRead(sought)) return true;
    const { outer } = frame;
    if (!outer || outer === frame.caller) continue;
    const outerReach = reachInOuter(frame, reach);
    if (outerReach >= 0 && holdsOld(outer, sought, outerReach)) return true;
    if (outerReach < 0 && outer.task === frame.task && outer.hasOldRead(sought)) return true;
  }
  return false;
}

/** Gives only the values and conditions that may involve the object's cells with these `bits`. */
export function dependencesOf(frame: Frame, shadow: Shadow, bits: number): Dependences {
  object = shadow;
  found = { values: [], checks: [] };
  wanted = bits;
  task = frame.task;
  visitsLeft = MAX_VISITS;
  visitStep(frame, frame.step, false, undefined, REACH);
  visitsLeft = MAX_VISITS;
  visitContext(frame, REACH);
  return found;
}

/** `before`: later reads belong to a later run of the step. */
function visitStep(
  frame: Frame,
  step: number,
  isCheck: boolean,
  before: Moment | undefined,
  reach: number,
): void {
  if (visitsLeft-- <= 0) return;
  const { values, checks } = frame.flows.of(step);
  visitFlow(frame, values, isCheck, before, reach);
  visitFlow(frame, checks, true, before, reach);
}

function visitFlow(
  frame: Frame,
  { steps, usesArguments, outer }: Flow,
  isCheck: boolean,
  before: Moment | undefined,
  reach: number,
): void {
  const { reads } = frame;
  if (reads && frame.bits & wanted) {
    for (let at = 0; at < steps.length; at++) {
      const held = reads[steps[at]];
      if (!held || !touches(held, object, wanted)) continue;
      if (isCheck) found.checks.push(readsIn(held, -1, before));
      else readsIn(held, wanted, before, found.values);
    }
  }
  if (usesArguments) {
    const [inCaller, inOuter] = [reachInCaller(frame, reach), reachInOuter(frame, reach)];
    if (inCaller >= 0) visitStep(frame.caller!, frame.callerStep, isCheck, frame, inCaller);
    if (inOuter >= 0 && frame.outer !== frame.caller)
      visitStep(frame.outer!, frame.info.parentStep, isCheck, frame, inOuter);
  }
  for (let at = 0; at < outer.length; at += 2) {
    let source: Frame | undefined = frame;
    let left = reach;
    for (let up = outer[at]; up > 0 && source; up--, source = source.outer) left = reachInOuter(source, left);
    if (source && (left >= 0 || source.task === task))
      visitStep(source, outer[at + 1], isCheck, frame, left < 0 ? 0 : left);
  }
}

/** The conditions under which the frame was called, or its callback was set up. */
function visitContext(frame: Frame, reach: number): void {
  if (visitsLeft-- <= 0) return;
  const { caller, outer } = frame;
  const [inCaller, inOuter] = [reachInCaller(frame, reach), reachInOuter(frame, reach)];
  if (inCaller >= 0) {
    visitFlow(caller!, caller!.flows.of(frame.callerStep).guards, true, frame, inCaller);
    visitContext(caller!, inCaller);
  }
  if (inOuter >= 0 && outer !== caller) {
    visitFlow(outer!, outer!.flows.of(frame.info.parentStep).guards, true, frame, inOuter);
    visitContext(outer!, inOuter);
  }
}
