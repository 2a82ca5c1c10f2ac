import type * as Ast from 'oxc-parser';
import { Lines, type Span } from '../../common/lines';
import {
  ARGUMENTS_STEP,
  type FileTable,
  type FunctionInfo,
  INSERTION_END,
  INSERTION_START,
  RESULT_STEP,
  SHARED_RUNTIME,
  type SiteInfo,
} from '../../runtime/shared/table';
import type { Wrap } from '../edits';
import { type Binding, type Bindings, isTracked } from './bindings';

/** A hoisted function, since in a cycle of imports a function can be called before its module has run. */
export const FILE = `${SHARED_RUNTIME}File`;

export type Fill = (open: string, close?: string) => void;

/** A function that has a frame at run time. */
export class Body {
  /** The name of its frame. */
  readonly frame: string;
  step = ARGUMENTS_STEP;
  /** The present step has a site or a call, so the frame must be told that it begins. */
  needsProbe = false;
  guard: number | undefined;
  branchOf: number | undefined;
  /** The guards of the jumps so far: what follows a jump runs only if it was not taken. */
  jumps: { guard: number; leavesFunction: boolean }[] = [];
  decisions: { step: number; lines: [number, number] }[] = [];
  /** The `resolve` parameter, if the function is a promise's executor. */
  resolve: Binding | undefined;
  /** For a variable that is given what a site read, and nothing else: that site. */
  readonly copies = new Map<Binding | undefined, number>();
  temporariesInUse = 0;
  temporaries = 0;
  private readonly variableSteps = new Map<Binding, number>();

  constructor(
    readonly node: Ast.Node,
    readonly index: number,
    readonly info: FunctionInfo,
    readonly outer?: Body,
  ) {
    this.frame = `${SHARED_RUNTIME}${index}`;
  }

  addStep(line: number, uses: number[] = []): number {
    return this.info.steps.push({ line, uses }) - 1;
  }

  beginStep(line: number): number {
    this.step = this.addStep(line);
    Object.assign(this.info.steps[this.step], { guard: this.guard, branchOf: this.branchOf });
    this.needsProbe = false;
    this.temporariesInUse = 0;
    return this.step;
  }

  addUse(step: number, up: number, source: number): void {
    const { uses } = this.info.steps[step];
    if (uses.at(-2) !== up || uses.at(-1) !== source) uses.push(up, source);
  }

  stepOf(binding: Binding): number {
    let step = this.variableSteps.get(binding);
    if (step === undefined) {
      step = this.addStep(0, binding.kind === 'parameter' ? [0, ARGUMENTS_STEP] : []);
      this.variableSteps.set(binding, step);
    }
    return step;
  }

  temporary(): string {
    this.temporaries = Math.max(this.temporaries, ++this.temporariesInUse);
    return `${this.frame}t${this.temporariesInUse}`;
  }

  declareTemporaries(): string {
    const names = Array.from({ length: this.temporaries }, (_, index) => `${this.frame}t${index + 1}`);
    return names.length > 0 ? `var ${names.join()};` : '';
  }
}

/** Where the walk over a file stands, and what it has made. */
export class Context {
  readonly wraps: Wrap[] = [];
  readonly table: FileTable;
  readonly lines: Lines;
  /** Blocks whose variables have been given a holder. */
  readonly heldBlocks = new Set<Ast.Node>();
  /** Awaited calls without arguments, each with the probe that must run just before it. */
  readonly bareCalls = new Map<Ast.Node, string>();
  body!: Body;
  /** In code that has no frame, such as a parameter's default. Functions within it have their own. */
  isMuted = false;
  decision: [number, number] | undefined;
  /** What `this` is called, and the line that declares it. */
  self: { label: string; declared?: number } = { label: 'this' };

  constructor(
    readonly source: string,
    path: string,
    readonly bindings: Bindings,
  ) {
    this.lines = new Lines(source);
    this.table = { path, functions: [], sites: [], exported: {} };
  }

  lineOf({ start }: Span): number {
    return this.lines.lineAt(start);
  }

  textOf({ start, end }: Span): string {
    return this.source.slice(start, end);
  }

  /** Reserves a wrap outside all that are reserved later round the same span. Its text may come afterwards. */
  reserve({ start, end }: Span): Fill {
    const depth = this.wraps.length;
    const wrap = { start, end, open: '', close: '', depth };
    this.wraps.push(wrap);
    return (open, close = '') => void Object.assign(wrap, { open: marked(open), close: marked(close) });
  }

  /** A call to a method of the present frame, up to its first argument. */
  call(method: string): string {
    this.body.needsProbe = true;
    return `${this.body.frame}.${method}(`;
  }

  site(at: Span, info: Omit<SiteInfo, 'line' | 'function' | 'step'>): number {
    const { body, decision } = this;
    return (
      this.table.sites.push({
        line: this.lineOf(at),
        function: body.index,
        step: body.step,
        decision,
        ...info,
      }) - 1
    );
  }

  labelOf({ name, at }: Binding): { label: string; declared: number } {
    return { label: name, declared: this.lines.lineAt(at) };
  }

  /** The expression for what holds a variable's history, if it is tracked and that is in reach. */
  holderOf(binding: Binding | undefined): string | undefined {
    const home = binding && isTracked(binding) && !this.isMuted && this.homeOf(binding);
    if (!home) return undefined;
    if (!binding.block) return home.body.index === 0 ? `${FILE}().scope` : `${home.body.frame}.scope`;
    this.heldBlocks.add(binding.block);
    return blockName(binding.block);
  }

  /** The variable's value flows into the present step, and into each step that encloses it. */
  mention(binding: Binding | undefined): void {
    const home = binding && this.homeOf(binding);
    if (!home) return;
    const source = home.body.stepOf(binding);
    // A module's or closure's state is read anew each time; only its own function can have copied into it.
    const isSetting = home.body.index === 0 && !binding.block && this.body.info.role !== 'continuation';
    if (home.up > 0 && (isTracked(binding) || isSetting)) return;
    for (let body = this.body, up = home.up; up >= 0; body = body.outer!, up--) {
      body.addUse(body.step, up, source);
      if (binding === home.body.resolve) body.addUse(RESULT_STEP, 0, body.step);
    }
  }

  /** The present step's value flows into the variable. */
  define(binding: Binding | undefined): void {
    const { body } = this;
    if (binding?.owner === body.node && !this.isMuted) body.addUse(body.stepOf(binding), 0, body.step);
  }

  muted(walk: () => void): void {
    const was = this.isMuted;
    this.isMuted = true;
    walk();
    this.isMuted = was;
  }

  private homeOf({ owner }: Binding): { body: Body; up: number } | undefined {
    let up = 0;
    for (let body: Body | undefined = this.body; body; body = body.outer, up++) {
      if (body.node === owner) return { body, up };
    }
    return undefined;
  }
}

export function marked(text: string): string {
  return text && `${INSERTION_START}${text}${INSERTION_END}`;
}

export function blockName({ start }: Span): string {
  return `${SHARED_RUNTIME}b${start}`;
}
