import { readFileSync, statSync } from 'node:fs';
import { type ErrorPlace, messageOf, UsageError } from './usage-error';

const MAX_FILE_MEGABYTES = 64;

/** `place` is where a fault is reported: the file itself, or the line that names it. */
export function readTextFile(path: string, what: string, place: ErrorPlace): string {
  try {
    if (statSync(path).size > MAX_FILE_MEGABYTES * 2 ** 20) {
      throw new Error(`it is larger than ${MAX_FILE_MEGABYTES} MB. Split it up.`);
    }
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
    if (text.includes('\0')) throw Object.assign(new Error(), { code: 'ERR_ENCODING_INVALID_ENCODED_DATA' });
    return text;
  } catch (error) {
    const causes: Record<string, string | undefined> = {
      ENOENT: 'there is no such file.',
      EISDIR: 'it is a folder.',
      ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text. Save it again as UTF-8.',
    };
    const cause = causes[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new UsageError(`${what} can't be read: ${cause}`, place);
  }
}
