/** One call of an instrumented function: which task it belongs to, and what each of its steps has read. */
import { type Cell, Shadow, time } from './cells';
import type { FunctionFlows } from './flows';
import { arrivingNow, type Held, join, Read, someOld, type Wanted } from './held';
import { type Site, Task, type Variable } from './names';
import type { FunctionInfo } from './table';

/** A loop of callbacks is one endless chain of callers, so the chain is cut now and then. */
const MAX_CALLERS = 32;
const MAX_HANDOVERS = 6;

const topTask = new Task(undefined, 0);

export const stack: {
  top: Frame | undefined;
  /** The task that waits in `for await` or `yield*`, for the generator that is about to start. */
  delegator: Task | undefined;
  delegatedAt: number;
} = { top: undefined, delegator: undefined, delegatedAt: 0 };

export class Frame {
  task: Task;
  readonly info: FunctionInfo;
  readonly born = ++time.clock;
  readonly bornTurn: number;
  readonly caller: Frame | undefined;
  readonly callerStep: number;
  step = 0;
  /** The latest object that it touched while running, which is often the next one too. */
  protected object: object | undefined = undefined;
  protected shadow: Shadow | undefined = undefined;
  /** By step: what its latest run read, itself or through its calls. */
  reads: (Held | undefined)[] | undefined = undefined;
  /** Its last wait was for a call's work, rather than for a signal from another task. */
  hasAwaitedCall = false;
  /** Where the `Atomics` call that is about to run stands. */
  atomicSite: Site | undefined = undefined;
  /** The `bits` of what it has read in the turn `newTurn`, and before. */
  private newBits = 0;
  private newTurn = 0;
  private earlierBits = 0;
  private readonly depth: number;
  private below: Frame | undefined;
  private readonly isAwaited: boolean;
  private awaitsNextCall = false;
  private isSuspended = false;
  private hasExited = false;
  private variables: Shadow | undefined = undefined;

  constructor(
    protected readonly sites: Site[],
    readonly flows: FunctionFlows,
    /** The call of the enclosing function. */
    readonly outer: Frame | undefined,
  ) {
    this.info = flows.info;
    const caller = (this.below = stack.top);
    if (!caller) time.turn++;
    this.bornTurn = time.turn;
    this.isAwaited = caller !== undefined && caller.awaitsNextCall && !caller.passes(this);
    if (caller) caller.awaitsNextCall = false;
    this.task = this.taskUnder(caller);
    this.caller = caller && caller.depth < MAX_CALLERS ? caller : undefined;
    this.callerStep = caller ? caller.step : 0;
    this.depth = Math.max(this.caller ? this.caller.depth + 1 : 0, outer ? outer.depth : 0);
    stack.top = this;
  }

  /** Holds the history of the function's captured variables. */
  get scope(): Shadow {
    return (this.variables ??= new Shadow(undefined));
  }

  /** The same for one run of a block. */
  block(): Shadow {
    return new Shadow(undefined);
  }

  at(step: number): void {
    if (stack.top !== this) this.resume();
    this.step = step;
    this.awaitsNextCall = false;
    if (this.reads) this.reads[step] = undefined;
  }

  /** Runs between an awaited call's arguments and the call, which therefore stays in this task. */
  awaits<T>(value?: T): T | undefined {
    this.awaitsNextCall = true;
    return value;
  }

  /** The same for a call whose result is returned. */
  returns<T>(value?: T): T | undefined {
    this.awaitsNextCall = this.isAwaited || this.info.isAsync;
    return value;
  }

  /** Before `await`, or `yield` in an async generator. */
  suspend<T>(site: number, value?: T): T | undefined {
    const { task, sites } = this;
    if (task.pause) task.pause.site = sites[site];
    task.pause = undefined;
    this.hasAwaitedCall = sites[site].key === 'call';
    return this.leave(value);
  }

  /** Before `for await` or `yield*` asks for a value. */
  delegate<T>(site: number, value?: T): T | undefined {
    stack.delegator = this.task;
    stack.delegatedAt = time.clock;
    return this.info.isAsync ? this.suspend(site, value) : this.leave(value);
  }

  /** Before `yield`. */
  leave<T>(value?: T): T | undefined {
    if (!this.isSuspended) stack.top = this.below;
    this.below = this.object = undefined;
    this.isSuspended = true;
    this.awaitsNextCall = false;
    return value;
  }

  /** Also mends the stack after an exception has left a module body, which has no `finally`. */
  resume<T>(value?: T): T | undefined {
    if (this.isSuspended) {
      this.isSuspended = false;
      this.below = stack.top;
      if (!stack.top) time.turn++;
      else if (this.info.isGenerator) this.task = stack.top.task;
    }
    stack.top = this;
    return value;
  }

  exit(): void {
    this.leave();
    this.hasExited = true;
    if (this.reads) this.handOver(MAX_HANDOVERS);
  }

  holdRead(cell: Cell, variable: Variable, site: Site): void {
    const reads = this.readsOfTurn();
    reads[this.step] = new Read(cell, variable, site, this.task, reads[this.step]);
    this.newBits |= cell.bits;
  }

  private readsOfTurn(): (Held | undefined)[] {
    if (this.newTurn !== time.turn) {
      this.earlierBits |= this.newBits;
      this.newBits = 0;
      this.newTurn = time.turn;
    }
    return (this.reads ??= new Array<undefined>(this.flows.size));
  }

  get bits(): number {
    return this.earlierBits | this.newBits;
  }

  hasOldRead(wanted: Wanted): boolean {
    if (!((this.newTurn === time.turn ? this.earlierBits : this.bits) & wanted.bits)) return false;
    const reads = this.reads!;
    for (let step = 0; step < reads.length; step++) {
      const held = reads[step];
      if (held && someOld(held, wanted)) return true;
    }
    return false;
  }

  /** What the result was made from goes to the step that gets the result. */
  private handOver(hops: number): void {
    const { resultSteps, isContinuation } = this.flows;
    let result: Held | undefined;
    for (let at = 0; at < resultSteps.length; at++) {
      const held = this.reads![resultSteps[at]];
      if (held) result = join(result, held);
    }
    if (!result) return;
    if (this.caller?.task !== this.task) result = arrivingNow(result);
    this.caller?.receive(result, this.callerStep, hops);
    if (isContinuation && this.outer !== this.caller) this.outer?.receive(result, this.info.parentStep, hops);
  }

  private receive(held: Held, step: number, hops: number): void {
    const reads = this.readsOfTurn();
    reads[step] = join(reads[step], held);
    if (held.since === time.turn) this.newBits |= held.bits;
    else this.earlierBits |= held.bits;
    // It has returned a promise, and this is what the promise resolves to.
    if (this.hasExited && hops > 0 && this.flows.resultSteps.includes(step)) this.handOver(hops - 1);
  }

  /** True if the function is an argument of the awaited call, and code without probes calls it back. */
  private passes({ info, outer }: Frame): boolean {
    if (outer === this && info.parentStep === this.step) return info.role !== 'invoked';
    return this.info.steps[this.step].passes?.includes(info.name) ?? false;
  }

  private taskUnder(caller: Frame | undefined): Task {
    const { info } = this;
    if (info.role === 'module') return caller ? caller.task : topTask;
    if (info.isGenerator && stack.delegator && this.born === stack.delegatedAt + 1) return stack.delegator;
    if (caller && (this.isAwaited || !info.isAsync || info.isGenerator)) return caller.task;
    const parent = (caller ?? this.outer)?.task;
    return new Task(
      info,
      this.born,
      (caller ? this : (this.outer ?? this)).born,
      parent?.born,
      parent?.parent,
    );
  }
}
