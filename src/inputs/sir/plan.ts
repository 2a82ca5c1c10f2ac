/** Test plans ("universes"), plain and STImpL. docs/sir.md has the syntax. */
import { posix } from 'node:path';
import { type ErrorPlace, UsageError } from '../../common/usage-error';
import { literal, splitShellText, type Word } from './shell-words';
import { looksLikeOptions, parseAssignment, parseOptions, type StimplOption } from './stimpl';

export interface SirTest {
  /** As written in the plan. */
  text: string;
  place: Required<Pick<ErrorPlace, 'file' | 'line'>>;
  args: Word[];
  /** Relative to `inputs`. */
  stdin?: string;
  /** Relative to `outputs`. */
  output: string;
  /** Files that the test makes, which are compared too: from `inputs`, to `outputs`. */
  moves: { from: string; to: string }[];
  /** The variables that the plan has set so far. Made on demand, as a plan may set one before each test. */
  env(): Record<string, string>;
  before: Script[];
  after: Script[];
  driver?: string[];
  background: boolean;
}

export interface Script {
  name: string;
  args: string[];
  /** It is read by the shell, with `args` as `NAME=VALUE`, and the variables that it sets reach the test. */
  pasted: boolean;
}

export interface Plan {
  tests: SirTest[];
  notes: string[];
}

/** A plan of this many one-letter words fits in 1 GB. */
const MAX_CHARACTERS = 10_000_000;
const MAX_LINE_CHARACTERS = 100_000;

/** `first` is the index of its first test, where plans are concatenated. */
export function parsePlan(lines: string[], file: string, first = 0): Plan {
  refuseTooLong(lines, file);
  const filled = lines
    .map((text, index) => ({ text, place: { file, line: index + 1 } }))
    .filter(({ text }) => text.trim());
  const plain = filled.filter(({ text }) => !parseAssignment(text) && !looksLikeOptions(text));
  const plan: Plan = { tests: [], notes: [] };
  if (plain.length > 0 && plain.length < filled.length / 2) {
    plan.notes.push(
      `${file}:${plain[0].place.line} is not STImpL, so the whole plan was read as plain arguments.`,
    );
  }
  const assignments: [name: string, value: string][] = [];
  let noticed = false;
  for (const { text, place } of filled) {
    const assignment = plain.length === 0 && parseAssignment(text);
    if (assignment) {
      assignments.push(assignment);
      continue;
    }
    const number = first + plan.tests.length + 1;
    const options =
      plain.length > 0 ? [] : parseOptions(text, place, file.endsWith('.esc') ? number : undefined);
    const argumentText = plain.length > 0 ? text : textsOf(options, 'P').join(' ').replace(/\s+/g, ' ');
    const { words: args, stdin, operator } = splitShellText(argumentText, place);
    if (operator && !noticed) {
      plan.notes.push(
        `${file}:${place.line} has an unquoted ${operator}. Tests run without a shell, so it is plain text.`,
      );
      noticed = true;
    }
    const env = variablesOf(assignments, assignments.length);
    plan.tests.push({ text, place, args, env, ...fromOptions(options, place, number, stdin) });
  }
  if (plan.tests.length === 0) throw new UsageError('this plan has no tests.', { file });
  return plan;
}

function refuseTooLong(lines: string[], file: string): void {
  let total = 0;
  lines.forEach(({ length }, index) => {
    const refuse = (what: string, limit: number): never => {
      throw new UsageError(`${what} may have at most ${limit.toLocaleString('en')} characters.`, {
        file,
        line: index + 1,
      });
    };
    if (length > MAX_LINE_CHARACTERS) refuse('a line', MAX_LINE_CHARACTERS);
    if ((total += length) > MAX_CHARACTERS) refuse('a plan', MAX_CHARACTERS);
  });
}

function variablesOf(assignments: [string, string][], count: number): SirTest['env'] {
  return () => Object.fromEntries(assignments.slice(0, count));
}

function textsOf(options: StimplOption[], letter: string): string[] {
  return options.filter((option) => option.letter === letter).map(({ text }) => text.trim());
}

function fromOptions(
  options: StimplOption[],
  place: ErrorPlace,
  number: number,
  redirected?: string,
): Omit<SirTest, 'text' | 'place' | 'args' | 'env'> {
  const filled = (letter: string): string[] =>
    textsOf(options, letter).map((text) => {
      if (text === '') throw new UsageError(`-${letter}[] names nothing.`, place);
      return text;
    });
  const wordsOf = (text: string): string[] => splitShellText(text, place).words.map(literal);
  const scripts = (letter: string, pasted: boolean): Script[] =>
    filled(letter).map((text) => {
      const [name = '', ...args] = wordsOf(text);
      const odd = pasted ? args.find((word) => !/^[A-Za-z_]\w*=/.test(word)) : undefined;
      if (odd !== undefined)
        throw new UsageError(`-${letter} takes NAME=VALUE after its script, not "${odd}".`, place);
      return { name, args, pasted };
    });
  /** `from` is the folder that it is relative to, and `within` the one that it may not leave. */
  const confined = (path: string, from: string, within: string): string => {
    const full = posix.join(from, path.replaceAll('\\', '/'));
    if (!/^(\/|\\|\w:)/.test(path) && !full.startsWith('..') && full.startsWith(within)) return path;
    throw new UsageError(`"${path}" is not a file in ${within || 'the object'}.`, place);
  };
  const moves = filled('F').map((text) => {
    const [from, to, ...more] = text.split('|').map((part) => part.trim());
    if (!from || !to || more.length > 0)
      throw new UsageError('-F takes two files, as in -F[made|kept].', place);
    return { from: confined(from, 'inputs', ''), to: confined(to, 'outputs', 'outputs/') };
  });
  return {
    stdin: filled('I')[0] ?? redirected,
    output: confined(filled('O')[0] ?? `t${number}`, 'outputs', 'outputs/'),
    moves,
    before: [...scripts('S', false), ...scripts('s', true)],
    after: [...scripts('x', true), ...scripts('X', false)],
    driver: filled('D').map(wordsOf)[0],
    background: textsOf(options, 'B').length > 0,
  };
}
