import type { AxiomPlace } from './problems';

/** The four files after checking, as plain JSON for the process that runs the tests. */
export interface Specification {
  axioms: Axiom[];
  vectors: Vector[];
  /** The operations and exported constants that are used. */
  members: Member[];
}

export interface Axiom {
  name: string;
  line: number;
  term: Term;
  /** In order of first appearance, each with the indexes of the vectors of its type. */
  variables: { name: string; vectors: number[] }[];
  tests: number;
}

export interface Vector {
  name: string;
  term: Term;
  /** Braced: built once for each side of an axiom. */
  isShared: boolean;
}

export interface Member {
  /** The name after aliasing. */
  text: string;
  /** Missing for a constant. */
  arity?: number;
  receiver: number;
  mutates: boolean;
  place: AxiomPlace;
}

/** An expression with its names resolved and its casts gone. `div` divides integers; `neg` negates. */
export type Term =
  | { kind: 'literal'; value: number | string | boolean }
  | { kind: 'variable' | 'vector' | 'constant'; index: number }
  | { kind: 'call'; index: number; operands: Term[] }
  | { kind: 'operator'; operator: string; operands: Term[] };

/** The vector of each variable in an axiom's test of that number. The last variable changes fastest. */
export function assignmentOf({ variables }: Axiom, test: number): number[] {
  const chosen = new Array<number>(variables.length);
  for (let index = variables.length - 1; index >= 0; index--) {
    const { vectors } = variables[index];
    chosen[index] = vectors[test % vectors.length];
    test = Math.floor(test / vectors.length);
  }
  return chosen;
}
