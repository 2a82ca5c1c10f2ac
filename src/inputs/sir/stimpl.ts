/** One line of a STImpL test plan: options such as `-P[-n 3] -I[case1]`. */
import { type ErrorPlace, UsageError } from '../../common/usage-error';

export interface StimplOption {
  letter: string;
  text: string;
}

const LETTERS = 'PIOFSXsxDCA';
const OPTION_START = /\s*-([A-Za-z])\s*(\[?)/y;

/** True for a line that is meant as options, whether or not it is well formed. */
export const looksLikeOptions = (line: string): boolean => /^\s*(-B\s+)*(-[A-Za-z]\s*\[|-B\s*$)/.test(line);

/** `setenv NAME VALUE` or `CLASSPATH=VALUE`. */
export function parseAssignment(line: string): [name: string, value: string] | undefined {
  const match = /^(?:setenv\s+(\w+)(?:\s+|$)|(CLASSPATH)\s*=\s*)(.*)$/s.exec(line.trim());
  return match ? [match[1] ?? match[2], match[3].replace(/^(["'])(.*)\1$/, '$2')] : undefined;
}

/** `testNumber`, from 1, selects the newer dialect of escapes, in which it is the value of `\{TEST}`. */
export function parseOptions(line: string, place: ErrorPlace, testNumber?: number): StimplOption[] {
  const options: StimplOption[] = [];
  let at = 0;
  const refuse = (reason: string, where = at): never => {
    throw new UsageError(reason, { ...place, column: where + 1 });
  };
  const readEscape = (): string => {
    if (testNumber === undefined) return line[at] === ']' ? line[at++] : '\\';
    if (line[at] !== '{') return line[at++] ?? '';
    const macro = ['{TEST}', '{QUOTE}'].find((name) => line.startsWith(name, at));
    at += macro?.length ?? 1;
    return macro === '{TEST}' ? String(testNumber) : macro ? '"' : '{';
  };

  for (const end = line.trimEnd().length; at < end;) {
    const start = at + line.slice(at).search(/\S/);
    OPTION_START.lastIndex = at;
    const [, letter, bracket] =
      OPTION_START.exec(line) ?? refuse('an option such as -P[...] should come here.', start);
    at = OPTION_START.lastIndex;
    let text = '';
    if (letter === 'B') {
      if (bracket) refuse('-B takes no brackets.', start);
    } else {
      if (!LETTERS.includes(letter)) refuse(`there is no option -${letter}.`, start);
      if (!bracket) refuse(`-${letter} must be followed by [...].`, start);
      for (let character; (character = line[at++]) !== ']';) {
        if (character === undefined) refuse(`the bracket of -${letter} is never closed.`, start);
        if (character === '[' && testNumber !== undefined) refuse('brackets do not nest: write \\[.', at - 1);
        text += character === '\\' ? readEscape() : character;
      }
    }
    if ('IOD'.includes(letter) && options.some((option) => option.letter === letter)) {
      refuse(`-${letter} may be given only once.`, start);
    }
    options.push({ letter, text });
  }
  return options;
}
