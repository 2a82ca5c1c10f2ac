import type * as Ast from 'oxc-parser';
import type { Span } from '../common/lines';
import { type Flow, FlowBuilder } from '../graph/flow';
import { armMark, IGNORED_ARM, statementMark } from '../graph/graph';
import type { ProbedNode } from '../graph/probe';
import type { Arm, DecisionKind } from '../graph/unit';
import { isAnonymousDefinition, type Link } from './ast';
import type { Hints } from './hints';
import type { Aside, Site, SiteKind, UnitPlan, WalkedUnit } from './plan';
import { Scope } from './scope';

export type SourceFlow = Flow<Site> | null;

/** The flows on the first and the second outcome of a condition. */
export interface Split {
  yes: SourceFlow;
  no: SourceFlow;
}

const NO_LABELS: string[] = [];

/** What a jump may cross or land on. */
export type Enclosure =
  | {
      kind: 'target';
      labels: string[];
      isBreakable: boolean;
      level: ProbedNode | null;
      breaks: SourceFlow[];
      onContinue?: (crossedAny: boolean, level: ProbedNode | null) => void;
    }
  /** Leaving it runs code that may throw: an iterator's `return`, a `using`'s disposal. */
  | { kind: 'iterator' | 'using' }
  | { kind: 'finally' }
  | { kind: 'catch'; completed: number | undefined; startsAnew: boolean };

/** The kinds of node refer to each other in a circle, so their modules meet here and not in imports. */
export interface Visitors {
  statement(walk: Walk, node: Ast.Node, labels: string[]): void;
  expression(walk: Walk, node: Ast.Node, name: string | undefined): void;
}

export interface FileWalk {
  unitCount: number;
  /** Called as each unit ends. */
  onUnit(unit: WalkedUnit): void;
  unterminated: Span[];
  source: string;
  isTypeScript: boolean;
  /** A `with` has been met, under which a plain name may be a method. */
  hasWith: boolean;
  /** Other modules may call this one's function declarations before its body has begun. */
  isInCycleRisk: boolean;
  /** The links of the chains under way that are still to be walked: one stack, in place of a list for each. */
  links: Link[];
  hints: Hints;
  visitors: Visitors;
}

/** The state of the walk over one unit, in the order in which its code runs. */
export class Walk implements WalkedUnit {
  readonly scope = new Scope();
  readonly enclosures: Enclosure[] = [];
  readonly index: number;
  readonly ownFlows = new FlowBuilder<Site>();
  readonly asides: Aside[] = [];
  /** The unit's own builder, or an aside's. */
  flows = this.ownFlows;
  /** What units that are defined here inherit. */
  earlyInside: UnitPlan['early'] = 'no';
  thisIsReady = false;
  /** In an async generator, `return x` awaits `x`. */
  awaitsReturn = false;
  followsFunction = false;
  private arms = 0;

  constructor(
    readonly file: FileWalk,
    readonly plan: UnitPlan,
  ) {
    this.index = file.unitCount++;
  }

  statement(node: Ast.Node, labels = NO_LABELS): void {
    this.followsFunction = false;
    this.file.visitors.statement(this, node, labels);
  }

  /** `name` is what to call the value in reports, if it is an anonymous function. */
  expression(node: Ast.Node, name?: string): void {
    this.file.visitors.expression(this, node, name);
  }

  expressions(nodes: readonly (Ast.Node | null)[]): void {
    for (let index = 0; index < nodes.length; index++) {
      const node = nodes[index];
      if (node) this.expression(node);
    }
  }

  site(kind: SiteKind, { start, end }: Span, bareBody: Span | null = null): Site {
    return { kind, start, end, bareBody, name: undefined, followsFunction: this.followsFunction };
  }

  /** The site before a value that is given to `name`. */
  siteBefore(value: Ast.Node, name?: string): Site {
    const site = this.site('before', value);
    if (name !== undefined && isAnonymousDefinition(value)) site.name = name;
    return site;
  }

  /** Starts a statement that coverage counts. */
  count({ start, end }: Span, headEnd = end): void {
    const { statements } = this.plan.unit;
    const isIgnored = this.file.hints.ignores(start);
    this.flows.mark(isIgnored ? undefined : statementMark(statements.push({ start, end, headEnd }) - 1));
  }

  /** Adds a decision, and returns the mark of each arm. */
  decision(kind: DecisionKind, { start, end }: Span, arms: Arm[]): (number | undefined)[] {
    const { hints } = this.file;
    if (hints.ignores(start)) return arms.map(() => undefined);
    const counted = hints.countedArms(kind, start, arms);
    if (counted.length > 0) this.plan.unit.decisions.push({ kind, start, end, arms: counted });
    return arms.map((arm) =>
      counted === arms || counted.includes(arm) ? armMark(this.arms++) : IGNORED_ARM,
    );
  }

  condition({ start, end }: Span, outcomes: string[]): number {
    const ignored = this.file.hints.ignores(start);
    return (
      this.plan.unit.conditions.push(ignored ? { start, end, outcomes, ignored } : { start, end, outcomes }) -
      1
    );
  }

  /** Forks on a condition with two outcomes. The one at index `free` needs no probe. */
  fork(span: Span, outcomes: string[], free: 0 | 1): Split {
    const first = this.flows.fork(this.condition(span, outcomes), free);
    const second = this.flows.otherOutcome(first, 1 - free);
    return free === 0 ? { yes: first, no: second } : { yes: second, no: first };
  }

  /** Goes on along `flow`, which takes the arm with this mark. */
  take(flow: SourceFlow, mark: number | undefined): void {
    this.flows.flow = flow;
    this.flows.mark(mark);
  }

  /** Marks the end of a statement or field that relies on a line break. */
  terminate({ start, end }: Span): void {
    if (this.file.source[end - 1] !== ';') this.file.unterminated.push({ start, end });
  }

  within(enclosure: Enclosure, visit: () => void): void {
    const depth = this.enclosures.push(enclosure) - 1;
    visit();
    this.enclosures.length = depth;
  }
}

export function arm(label: string, { start, end }: Span): Arm {
  return { label, start, end };
}

export function newPlan(
  unit: Pick<UnitPlan['unit'], 'kind' | 'name' | 'nameSpan' | 'body' | 'parent'>,
  { start, end }: Span,
): UnitPlan {
  const { kind, name, nameSpan, body, parent } = unit;
  return {
    unit: {
      kind,
      name,
      start,
      end,
      nameSpan,
      body,
      parent,
      statements: [],
      decisions: [],
      conditions: [],
      graph: [],
    },
    body,
    bodyIsExpression: false,
    endsInDirective: false,
    fitsInTry: true,
    suspends: false,
    early: 'no',
    withStatements: [],
  };
}
