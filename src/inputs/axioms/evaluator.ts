import { isDeepStrictEqual } from 'node:util';
import type { Members } from './members';
import { assignmentOf, type Axiom, type Specification, type Term } from './specification';

type Thunk = () => unknown;

const equal = (a: unknown, b: unknown): boolean =>
  a === b || (typeof a === 'object' && typeof b === 'object' && isDeepStrictEqual(a, b));

// Adding 0 turns -0 into 0: integers have no such value, and deep equality tells the two apart.
const STRICT_OPERATORS: Record<string, (a: number, b: number) => unknown> = {
  '==': equal,
  '!=': (a, b) => !equal(a, b),
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b + 0,
  '/': (a, b) => a / b,
  '%': (a, b) => (a % b) + 0,
  div: (a, b) => Math.trunc(a / b) + 0,
  neg: (a) => 0 - a,
};

/** Compiles terms to closures, and evaluates one test at a time. */
export class Evaluator {
  /** The operands of the comparison or call that gave the last test its value. */
  sides: unknown[] = [];
  private assignment: number[] = [];
  private readonly sharedValues = new Map<number, unknown>();
  private readonly vectors: Thunk[];

  constructor(
    { vectors }: Specification,
    private readonly members: Members,
  ) {
    this.vectors = vectors.map(({ term, isShared }, index) => {
      const build = this.compile(term);
      if (!isShared) return build;
      return () => {
        if (!this.sharedValues.has(index)) this.sharedValues.set(index, build());
        return this.sharedValues.get(index);
      };
    });
  }

  /** Gives a function from a test's number to the axiom's value in that test. */
  prepare(axiom: Axiom): (test: number) => unknown {
    const evaluate = this.compile(axiom.term, true, true);
    return (test) => {
      this.assignment = assignmentOf(axiom, test);
      this.sides = [];
      this.forgetShared();
      return evaluate();
    };
  }

  private forgetShared(): void {
    if (this.sharedValues.size > 0) this.sharedValues.clear();
  }

  /** `decides`: only lazy operators and negations lie between the term and the axiom's value. */
  private compile(term: Term, decides = false, isOutermost = false): Thunk {
    switch (term.kind) {
      case 'literal':
        return () => term.value;
      case 'constant':
        return () => this.members.bound[term.index]([]);
      case 'vector':
        return () => this.vectors[term.index]();
      case 'variable':
        return () => this.vectors[this.assignment[term.index]]();
    }
    const strict = term.kind === 'operator' ? STRICT_OPERATORS[term.operator] : undefined;
    const isLogical = term.kind === 'operator' && !strict;
    const operands = term.operands.map((operand, index) => {
      const isTest = term.operands.length === 3 && index === 0;
      const evaluate = this.compile(operand, decides && isLogical && !isTest);
      return isOutermost ? () => (this.forgetShared(), evaluate()) : evaluate;
    });
    if (isLogical) return logical(term.operator, operands);

    const apply =
      term.kind === 'call'
        ? this.members.bound[term.index]
        : (values: unknown[]) => strict!(values[0] as number, values[1] as number);
    return () => {
      const values = operands.map((evaluate) => evaluate());
      if (decides) this.sides = values;
      return apply(values);
    };
  }
}

function logical(operator: string, [a, b, c]: Thunk[]): Thunk {
  if (operator === '?') return () => (a() ? b() : c());
  if (operator === '&&') return () => a() && b();
  if (operator === '||') return () => a() || b();
  return () => !a();
}
