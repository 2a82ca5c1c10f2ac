import type { Span } from '../../common/lines';
import { Misread } from './problems';

export interface Token extends Span {
  kind: 'name' | 'number' | 'string' | 'char' | 'symbol' | 'end';
  text: string;
  /** How far the token is indented, if it is the first of its line. */
  indent?: number;
}

export interface Literal {
  type: string;
  value: number | string | boolean;
}

const TOKEN =
  /--.*|(?<name>[A-Za-z_]\w*)|(?<number>\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)|(?<string>"(?:[^"\\\r\n]|\\.)*")|(?<char>'(?:[^'\\\r\n]|\\.)*')|(?<symbol>[=!<>]=|&&|\|\||["'].*|\S)/gu;
const KINDS = ['name', 'number', 'string', 'char', 'symbol'] as const;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', 0: '\0' };

/** Never fails: a stray character or an unclosed string is a symbol that no rule accepts. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  let previousEnd = 0;
  for (const { 0: word, index: start, groups } of text.matchAll(TOKEN)) {
    const kind = KINDS.find((candidate) => groups![candidate] !== undefined);
    if (!kind) continue;
    const gap = text.slice(previousEnd, start).split(/[\r\n]/);
    const indent = gap.length > 1 || tokens.length === 0 ? gap.at(-1)!.length : undefined;
    previousEnd = start + word.length;
    tokens.push({ kind, text: word, start, end: previousEnd, indent });
  }
  return tokens;
}

export function splitLines(tokens: Token[]): Token[][] {
  const lines: Token[][] = [];
  for (const token of tokens) {
    if (token.indent !== undefined) lines.push([]);
    lines.at(-1)!.push(token);
  }
  return lines;
}

export function literalOf(token: Token): Literal | undefined {
  const { kind, text } = token;
  if (text === 'true' || text === 'false') return { type: 'boolean', value: text === 'true' };
  if (kind === 'number') {
    const value = Number(text);
    if (!Number.isFinite(value)) throw new Misread(token, 'this number is too large.');
    return { type: /^\d+$/.test(text) ? 'int' : 'double', value };
  }
  if (kind !== 'string' && kind !== 'char') return undefined;
  const value = text
    .slice(1, -1)
    .replace(/\\(?:u([\da-fA-F]{4})|(.))/gu, (_, code: string | undefined, letter: string) =>
      code ? String.fromCharCode(parseInt(code, 16)) : (ESCAPES[letter] ?? letter),
    );
  if (kind === 'char' && [...value].length !== 1) {
    throw new Misread(token, 'single quotes hold one character; put a String in double quotes.');
  }
  return { type: kind === 'char' ? 'char' : 'String', value };
}

/** Reads through a list of tokens. */
export class Cursor {
  position = 0;
  private readonly end: Token;

  constructor(
    private readonly tokens: Token[],
    private readonly endName: string,
  ) {
    const { start = 0, end = 0 } = tokens.at(-1) ?? {};
    this.end = { kind: 'end', text: '', start, end };
  }

  get next(): Token {
    return this.tokens[this.position] ?? this.end;
  }

  get previous(): Token {
    return this.tokens[this.position - 1] ?? this.end;
  }

  get done(): boolean {
    return this.position >= this.tokens.length;
  }

  take(): Token {
    return this.tokens[this.position++];
  }

  accept(symbol: string): boolean {
    if (this.next.text !== symbol) return false;
    this.position++;
    return true;
  }

  expect(symbol: string): void {
    if (!this.accept(symbol)) this.fail(`"${symbol}"`);
  }

  name(what: string): Token {
    if (this.next.kind !== 'name') this.fail(what);
    return this.take();
  }

  /** The items up to a closing parenthesis; the opening one has been read. */
  list<T>(item: () => T): T[] {
    const items: T[] = [];
    if (this.accept(')')) return items;
    do items.push(item());
    while (this.accept(','));
    if (!this.accept(')')) this.fail('"," or ")"');
    return items;
  }

  fail(expected: string): never {
    const { kind, text } = this.next;
    if (kind === 'symbol' && /^["']/.test(text)) throw new Misread(this.next, 'this quote is never closed.');
    const found = kind === 'end' ? this.endName : JSON.stringify(text.slice(0, 40));
    const hint = text === '=' ? ' Equality is written "==".' : '';
    throw new Misread(this.next, `expected ${expected}, but found ${found}.${hint}`);
  }
}
