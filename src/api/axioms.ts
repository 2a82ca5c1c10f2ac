import { type AxiomResult, axiomResultOf } from '../analysis/axioms';
import { check } from '../inputs/axioms/check';
import type { AxiomProblem, AxiomTexts } from '../inputs/axioms/problems';
import { type AxiomOptions, recordAxioms } from '../inputs/axioms/record';
import { Store } from '../profile/store';

export { type AxiomResult, axiomResultOf } from '../analysis/axioms';
export type { AxiomFileKind, AxiomProblem, AxiomTexts } from '../inputs/axioms/problems';
export { axiomFilesOf } from '../inputs/axioms/read';
export type { AxiomOptions } from '../inputs/axioms/record';
export type { AxiomDetails, AxiomFailure, AxiomOutcome } from '../profile/axiom-details';
export { axiomsText } from '../report/axioms-text';

/** Tests a module against its axioms and stores the profile. Failing axioms are data, not errors. */
export async function axioms(options: AxiomOptions): Promise<AxiomResult> {
  const profile = await recordAxioms(options);
  options.signal?.throwIfAborted();
  new Store(options).write(profile);
  return axiomResultOf(profile)!;
}

/** Everything that is wrong with the four files' text. It reads no file and runs nothing. */
export function checkAxioms(texts: AxiomTexts): AxiomProblem[] {
  return check(texts).problems;
}
