import type * as Ast from 'oxc-parser';
import type { Span } from '../common/lines';
import { type Flow, FlowBuilder } from '../graph/flow';
import { armMark, IGNORED_ARM, type Node, statementMark } from '../graph/graph';
import type { Arm, DecisionKind } from '../graph/unit';
import { isAnonymousDefinition } from './ast';
import type { Hints } from './hints';
import type { FilePlan, Site, SiteKind, UnitPlan } from './plan';
import { Scope } from './scope';

export type SourceFlow = Flow<Site> | null;

/** What a jump may cross or land on. */
export type Enclosure =
  | {
      kind: 'target';
      labels: string[];
      isBreakable: boolean;
      level: Node | null;
      breaks: SourceFlow[];
      onContinue?: (crossedAny: boolean, level: Node | null) => void;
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

export interface FileWalk extends FilePlan {
  source: string;
  isTypeScript: boolean;
  /** A `with` has been met, under which a plain name may be a method. */
  hasWith: boolean;
  /** Other modules may call this one's function declarations before its body has begun. */
  isInCycleRisk: boolean;
  hints: Hints;
  visitors: Visitors;
}

/** The state of the walk over one unit, in the order in which its code runs. */
export class Walk {
  readonly scope = new Scope();
  readonly enclosures: Enclosure[] = [];
  readonly index: number;
  /** The unit's own builder, or an aside's. */
  flows: FlowBuilder<Site>;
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
    this.index = file.units.push(plan) - 1;
    this.flows = plan.flow;
  }

  statement(node: Ast.Node, labels: string[] = []): void {
    this.followsFunction = false;
    this.file.visitors.statement(this, node, labels);
  }

  /** `name` is what to call the value in reports, if it is an anonymous function. */
  expression(node: Ast.Node, name?: string): void {
    this.file.visitors.expression(this, node, name);
  }

  site(kind: SiteKind, { start, end }: Span, bareBody: Span | null = null): Site {
    return { kind, start, end, bareBody, name: undefined, followsFunction: this.followsFunction };
  }

  /** The site before a value that is given to `name`. */
  siteBefore(value: Ast.Node, name?: string): Site {
    const site = this.site('before', value);
    if (isAnonymousDefinition(value)) site.name = name;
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
    const isCounted = (arm: Arm): boolean =>
      arm.start < arm.end
        ? !hints.ignores(arm.start)
        : !(kind === 'if' && hints.ignoresMissingElse({ start, end }));
    const counted = arms.filter(isCounted);
    if (counted.length > 0) this.plan.unit.decisions.push({ kind, start, end, arms: counted });
    return arms.map((arm) => (isCounted(arm) ? armMark(this.arms++) : IGNORED_ARM));
  }

  condition({ start, end }: Span, outcomes: string[]): number {
    const ignored = this.file.hints.ignores(start);
    return (
      this.plan.unit.conditions.push(ignored ? { start, end, outcomes, ignored } : { start, end, outcomes }) -
      1
    );
  }

  /** Forks on a condition with two outcomes. The one at index `free` needs no probe. */
  fork(span: Span, outcomes: string[], free: 0 | 1): [SourceFlow, SourceFlow] {
    const first = this.flows.fork(this.condition(span, outcomes), free);
    const second = this.flows.otherOutcome(first, 1 - free);
    return free === 0 ? [first, second] : [second, first];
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
    unit: { kind, name, start, end, nameSpan, body, parent, statements: [], decisions: [], conditions: [] },
    flow: new FlowBuilder(),
    asides: [],
    body,
    bodyIsExpression: false,
    endsInDirective: false,
    fitsInTry: true,
    suspends: false,
    early: 'no',
    withStatements: [],
  };
}
