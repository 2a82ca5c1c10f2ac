import { check } from '../../inputs/axioms/check';
import type { AxiomProblem, AxiomTexts } from '../../inputs/axioms/problems';
import { parse } from '../../syntax/parse';
import { type Signature, signaturesOf } from './signatures';

/** What the editor asks about documents as they are typed, with or without a profile. */
export class Reader {
  axiomProblems(texts: AxiomTexts): AxiomProblem[] {
    return check(texts).problems.slice(0, 500);
  }

  /** Undefined while the text does not parse. */
  signatures(text: string, fileName: string): Signature[] | undefined {
    try {
      return signaturesOf(parse(text, fileName).program, text);
    } catch (error) {
      if (error instanceof Error && error.name === 'UsageError') return undefined;
      throw error;
    }
  }
}
