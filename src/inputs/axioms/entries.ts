/** The two files that hold named expressions: axioms and vectors. */
import type { Span } from '../../common/lines';
import { Misread, type SourceFile } from './problems';
import { Cursor, type Literal, literalOf, type Token, tokenize } from './tokens';

/** How deep expressions nest, counting the vectors that they use. It keeps every pass within the stack. */
export const MAX_DEPTH = 500;

export type Expression = Span &
  (
    | ({ kind: 'literal' } & Literal)
    | { kind: 'name'; name: Token; declaredAs?: string }
    /** Also a cast, which only the signatures can tell from a call. */
    | { kind: 'call'; name: Token; operands: Expression[] }
    | { kind: 'operator'; operator: Token; operands: Expression[] }
  );

export interface Entry {
  name: Token;
  isBraced: boolean;
  /** Missing after a syntax error. */
  expression?: Expression;
}

export interface VariableDeclaration {
  type: Token;
  name: Token;
}

const LEVELS = [['||'], ['&&'], ['==', '!='], ['<', '<=', '>', '>='], ['+', '-'], ['*', '/', '%']];
const PRECEDENCE = new Map(LEVELS.flatMap((symbols, level) => symbols.map((symbol) => [symbol, level])));

export function readEntries(
  file: SourceFile,
  isType: (name: string) => boolean,
): { entries: Entry[]; declarations: VariableDeclaration[] } {
  const cursor = new Cursor(tokenize(file.text), 'the end of the file');
  const parser = new ExpressionParser(cursor, isType);
  const entries: Entry[] = [];
  while (!cursor.done) {
    const first = cursor.position;
    const indent = cursor.next.indent ?? 0;
    try {
      const isBraced = file.kind === 'vectors' && cursor.accept('{');
      const name = cursor.name(file.kind === 'vectors' ? "a vector's name" : "an axiom's name");
      if (isBraced) cursor.expect('}');
      const entry: Entry = { name, isBraced };
      entries.push(entry);
      const expression = parser.expression(0);
      if (!cursor.done && !startsEntry(cursor.next)) cursor.fail('an operator or the next name');
      entry.expression = expression;
    } catch (error) {
      if (!(error instanceof Misread)) throw error;
      file.report(error.span, error.message);
      // Layout means nothing in the grammar, but it is the best guess at where the next entry begins.
      cursor.position = Math.max(cursor.position, first + 1);
      while (!cursor.done && !(startsEntry(cursor.next) && (cursor.next.indent ?? Infinity) <= indent)) {
        cursor.take();
      }
    }
  }
  return { entries, declarations: parser.declarations };
}

function startsEntry({ kind, text }: Token): boolean {
  return kind === 'name' || text === '{';
}

class ExpressionParser {
  readonly declarations: VariableDeclaration[] = [];

  constructor(
    private readonly cursor: Cursor,
    private readonly isType: (name: string) => boolean,
  ) {}

  expression(depth: number): Expression {
    const test = this.binary(0, depth);
    if (this.cursor.next.text !== '?') return test;
    const operator = this.cursor.take();
    const consequent = this.expression(depth + 1);
    this.cursor.expect(':');
    return this.operation(test.start, operator, [test, consequent, this.expression(depth + 1)]);
  }

  private binary(loosest: number, depth: number): Expression {
    let left = this.unary(depth);
    for (;;) {
      const level = PRECEDENCE.get(this.cursor.next.text);
      if (level === undefined || level < loosest) return left;
      const operator = this.cursor.take();
      left = this.operation(left.start, operator, [left, this.binary(level + 1, ++depth)]);
    }
  }

  private unary(depth: number): Expression {
    const { next } = this.cursor;
    if (depth > MAX_DEPTH) throw new Misread(next, `expressions may nest ${MAX_DEPTH} deep at most.`);
    if (next.text !== '!' && next.text !== '-') return this.primary(depth);
    return this.operation(next.start, this.cursor.take(), [this.unary(depth + 1)]);
  }

  private primary(depth: number): Expression {
    const { cursor } = this;
    const { start } = cursor.next;
    const literal = literalOf(cursor.next);
    if (literal) return { kind: 'literal', ...literal, start, end: cursor.take().end };
    if (cursor.accept('(')) {
      const inner = this.expression(depth + 1);
      cursor.expect(')');
      return { ...inner, start, end: cursor.previous.end };
    }
    const isArgument = ['(', ','].includes(cursor.previous.text);
    let name = cursor.name('a value');
    if (cursor.accept('(')) {
      const operands = cursor.list(() => this.expression(depth + 1));
      return { kind: 'call', name, operands, start, end: cursor.previous.end };
    }
    // Two names in a row can only be a declaration there, so a misspelt type is reported as one.
    const looksDeclared = isArgument && cursor.next.indent === undefined;
    if (cursor.next.kind === 'name' && (this.isType(name.text) || looksDeclared)) {
      const type = name;
      name = cursor.take();
      this.declarations.push({ type, name });
      return { kind: 'name', name, declaredAs: type.text, start, end: name.end };
    }
    return { kind: 'name', name, start, end: name.end };
  }

  private operation(start: number, operator: Token, operands: Expression[]): Expression {
    return { kind: 'operator', operator, operands, start, end: this.cursor.previous.end };
  }
}
