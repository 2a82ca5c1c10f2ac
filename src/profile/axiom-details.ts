/** What a run of axioms keeps in a profile's `details.axioms`. */
export interface AxiomDetails {
  /** The axiom file and the module, relative to the working directory. */
  file: string;
  module: string;
  axioms: AxiomOutcome[];
}

export interface AxiomOutcome {
  name: string;
  line: number;
  /** How many assignments it has. */
  tests: number;
  failures: number;
  /** Tests that were left out after many hangs or crashes. */
  untried: number;
  /** The names of the sets that hold its passing and its failing tests. */
  sets: [string, string];
  /** Its first few failing tests. */
  examples: AxiomFailure[];
}

export interface AxiomFailure {
  /** The name of each variable's vector. */
  assignment: Record<string, string>;
  /** How the test threw, hung or crashed. */
  error?: string;
  /** The operands of the comparison or two-argument call that came out false. */
  left?: string;
  right?: string;
  /** The axiom's value, where it has no two sides or is no boolean. */
  value?: string;
}

export function assignmentWords(assignment: AxiomFailure['assignment']): string {
  return Object.entries(assignment)
    .map(([variable, vector]) => `${variable} = ${vector}`)
    .join(', ');
}

export function failureWords({ error, left, right, value }: Omit<AxiomFailure, 'assignment'>): string {
  return error ?? (value === undefined ? `left ${left}, right ${right}` : `gave ${value}`);
}
