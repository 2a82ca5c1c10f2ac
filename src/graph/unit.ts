import type { Span } from '../common/lines';

/** Code with a graph of its own: a function, a module body, or a class's field or static block. */
export interface Unit extends Span {
  kind: 'function' | 'module' | 'initializer';
  /** Such as `parse`, `Parser.next`, `(anonymous)` or `(module)`. */
  name: string;
  /** Where the name stands, or else the unit's first character. */
  nameSpan: Span;
  body: Span;
  /** Index of the enclosing unit; -1 for the module body, which is always unit 0. */
  parent: number;
  statements: Statement[];
  decisions: Decision[];
  conditions: Condition[];
  /** See `packGraph`; read it through `pathsOf`. */
  graph: number[];
}

export interface Statement extends Span {
  /** Where the statement's own text ends and its nested statements begin: after `if (a)`, say. */
  headEnd: number;
}

export type DecisionKind =
  'if' | 'ternary' | 'switch' | 'loop' | 'logical' | 'logical-assignment' | 'optional' | 'default' | 'catch';

/** What branch coverage counts. Arms are numbered through the whole unit, in the order of its decisions. */
export interface Decision extends Span {
  kind: DecisionKind;
  arms: Arm[];
}

/** The code that runs on one outcome. An arm without code, such as a missing `else`, is an empty span. */
export interface Arm extends Span {
  label: string;
}

/**
 * What a path asks at a fork, in the source's own words. `if (a && b)` has two conditions, `a` and `b`,
 * and two decisions, the `&&` and the `if`: when `a` is false, that settles both.
 */
export interface Condition extends Span {
  /** Such as `true` and `false`, `case 'x'`, `next` and `done`, `nullish`, `missing`, `caught`. */
  outcomes: string[];
  /** Under an ignore hint: it still shows in paths, but adds none to path coverage. */
  ignored?: true;
}
