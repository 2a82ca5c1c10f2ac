/** What the walk over a file hands to the instrumenter. */
import type { Span } from '../common/lines';
import type { FlowBuilder } from '../graph/flow';
import type { Unit } from '../graph/unit';

export type SiteKind =
  /** As a statement, before the one at the span. */
  | 'statement'
  /** As the first or last statement of the list at the span. */
  | 'first'
  | 'last'
  /** Before or after the expression at the span is evaluated. */
  | 'before'
  | 'after'
  /** After the expression, if its value is so. `truthy` and `falsy` keep only the truth of that value. */
  | 'truthy'
  | 'falsy'
  | 'truthy-value'
  | 'present'
  /** In place of the missing operand of a `yield`, or in the empty arguments of an optional call. */
  | 'operand'
  | 'arguments'
  /** As a class member of its own, before the field at the span. */
  | 'field'
  | 'static-field';

/** A place for a probe. */
export interface Site extends Span {
  kind: SiteKind;
  /** The body without braces that the probe would share with its statement. */
  bareBody: Span | null;
  /** The name that the anonymous function or class at the span must still get. */
  name: string | undefined;
  /** An anonymous function stands earlier in the statement, and V8 has yet to infer a name for it. */
  followsFunction: boolean;
}

/** Code inside a unit that can't reach the unit's register, such as a parameter's default value. */
export interface Aside {
  flow: FlowBuilder<Site>;
  /** The expression that runs with a register lent to it; null if its probes are all tallies. */
  borrower: Site | null;
}

export interface UnitPlan {
  /** Its `graph` is still empty. */
  unit: Unit;
  /** The statements after any directives, or an arrow function's expression. */
  body: Span;
  bodyIsExpression: boolean;
  /** The body is empty, and so close to a directive that a semicolon of that would follow the probes. */
  endsInDirective: boolean;
  /** False if wrapping the body in `try` would change what it means. */
  fitsInTry: boolean;
  /** Has `await` or `yield` points, where the path so far is held. */
  suspends: boolean;
  /** In an import cycle it may run before the module's first line: called from outside, or by such a call. */
  early: 'no' | 'called' | 'nested';
  withStatements: { object: Span; body: Span }[];
}

export interface WalkedUnit {
  /** Units count in the order in which they begin, so the module body is 0. */
  index: number;
  plan: UnitPlan;
  ownFlows: FlowBuilder<Site>;
  asides: Aside[];
}
