import { parse } from '../../syntax/parse';
import { type Signature, signaturesOf } from './signatures';

/** What the editor asks about documents as they are typed, with or without a profile. */
export class Reader {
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
