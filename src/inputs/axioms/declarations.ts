/** The two files that hold one declaration a line: signatures and aliases. */
import { Misread, type SourceFile } from './problems';
import { Cursor, type Literal, literalOf, splitLines, type Token, tokenize } from './tokens';

export const WILDCARD = '*';
/** Each call is tried against all the signatures of its name. */
const MAX_OVERLOADS = 100;

export interface Signature {
  name: Token;
  returns: string;
  /** Missing for a constant. */
  parameters?: string[];
  /** The index of the braced parameter, or else 0. */
  receiver: number;
  mutates: boolean;
}

export interface Alias {
  name: Token;
  text: string;
  literal?: Literal;
}

/** By name; a name may have several, with different parameters. */
export function readSignatures(file: SourceFile): Map<string, Signature[]> {
  const signatures = new Map<string, Signature[]>();
  forEachLine(file, (tokens) => {
    const signature = readSignature(new Cursor(tokens, 'the end of the line'));
    const { name, parameters } = signature;
    const others = signatures.get(name.text) ?? [];
    if (others.length === MAX_OVERLOADS)
      throw new Misread(name, `a name may have ${MAX_OVERLOADS} signatures at most.`);
    const twin = others.find((other) => other.parameters?.join() === parameters?.join());
    if (twin) {
      throw new Misread(
        name,
        `duplicate signature: "${name.text}" has the same parameters on line ${file.lineOf(twin.name)}.`,
      );
    }
    signatures.set(name.text, [...others, signature]);
  });
  return signatures;
}

function readSignature(cursor: Cursor): Signature {
  const readType = (what: string, mayBeWildcard: boolean): { token: Token; isBraced: boolean } => {
    const isBraced = cursor.accept('{');
    const token = mayBeWildcard && cursor.next.text === WILDCARD ? cursor.take() : cursor.name(what);
    if (isBraced) cursor.expect('}');
    return { token, isBraced };
  };
  const returns = readType('a return type', false);
  const name = cursor.name("the operation's name after its return type");
  const parameters = cursor.accept('(') ? cursor.list(() => readType('a type', true)) : undefined;
  if (!cursor.done) cursor.fail('the end of the line');

  const [receiver, second] = parameters?.filter(({ isBraced }) => isBraced) ?? [];
  if (second) throw new Misread(second.token, 'only one parameter can be the receiver, in braces.');
  if (returns.isBraced && !receiver) {
    throw new Misread(
      returns.token,
      'a return type in braces marks a mutator, which needs a parameter in braces: the object that it changes.',
    );
  }
  return {
    name,
    returns: returns.token.text,
    parameters: parameters?.map(({ token }) => token.text),
    receiver: receiver ? parameters!.indexOf(receiver) : 0,
    mutates: returns.isBraced,
  };
}

export function readAliases(file: SourceFile): Map<string, Alias> {
  const aliases = new Map<string, Alias>();
  forEachLine(file, (tokens) => {
    const cursor = new Cursor(tokens, 'the end of the line');
    const name = cursor.name('an alias of one word');
    if (cursor.done) cursor.fail(`the text that "${name.text}" stands for`);
    const earlier = aliases.get(name.text);
    if (earlier) {
      throw new Misread(
        name,
        `duplicate alias: "${name.text}" is also on line ${file.lineOf(earlier.name)}.`,
      );
    }
    const span = { start: cursor.next.start, end: tokens.at(-1)!.end };
    const text = file.text.slice(span.start, span.end).replace(/\s+/g, ' ');
    const literal = signedLiteral(tokens.slice(1));
    if (!literal && !/^(new )?[A-Za-z_$][\w$]*(\.[A-Za-z_$][\w$]*)*$/.test(text)) {
      throw new Misread(
        span,
        'an alias stands for a literal, a type, a name with dots or "new Name", never code.',
      );
    }
    aliases.set(name.text, { name, text, literal });
  });
  return aliases;
}

function signedLiteral(tokens: Token[]): Literal | undefined {
  if (tokens.length === 1) return literalOf(tokens[0]);
  if (tokens.length > 2 || tokens[0].text !== '-' || tokens[1].kind !== 'number') return undefined;
  const { type, value } = literalOf(tokens[1])!;
  return { type, value: 0 - (value as number) };
}

function forEachLine(file: SourceFile, read: (tokens: Token[]) => void): void {
  for (const tokens of splitLines(tokenize(file.text))) {
    try {
      read(tokens);
    } catch (error) {
      if (!(error instanceof Misread)) throw error;
      file.report(error.span, error.message);
    }
  }
}
