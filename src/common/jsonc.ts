import { type JSONVisitor, type Node, parseTree, printParseErrorCode, visit } from 'jsonc-parser';

export type JsonPath = readonly PropertyKey[];

/** A fault in a text, by its offsets. */
export interface TextProblem {
  message: string;
  start: number;
  end: number;
}

const MAX_DEPTH = 200;
/** Each takes a node of the tree, and a tree of this many fits in 1 GB. */
const MAX_VALUES = 1_000_000;
const OPTIONS = { allowTrailingComma: true };

const SYNTAX_MESSAGES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'this is not JSON: names and text go between straight double quotes',
  InvalidCharacter: 'a string holds a tab or another control character, which needs an escape such as \\t',
  InvalidEscapeCharacter: 'a backslash in a string must be doubled',
  UnexpectedEndOfString: 'a string has no closing quote',
  UnexpectedEndOfComment: 'a comment is never closed',
  EndOfFileExpected: 'there is more text after the end of the JSON',
};

/** JSON with comments and trailing commas, which remembers where its values stand. */
export class JsoncDocument {
  /** Syntax errors and repeated keys. `value` is only sound when there are none. */
  readonly problems: TextProblem[] = [];
  readonly value: unknown;
  private readonly root: Node | undefined;

  constructor(text: string) {
    text = text.replace(/^\uFEFF/, ' ');
    const problem = firstProblem(text);
    if (problem) {
      this.problems.push(problem);
      return;
    }
    this.root = parseTree(text, [], OPTIONS)!;
    this.value = this.valueAt(this.root);
  }

  /** Where a value stands, or else the nearest one around it. For an object's member, its key. */
  spanOf(path: JsonPath): { start: number; end: number } {
    const { node, key } = this.find(path);
    const { offset = 0, length = 0 } = key ?? node ?? {};
    return { start: offset, end: offset + (key || path.length > 0 ? length : 1) };
  }

  /** An object's keys as written: JavaScript would put those that look like numbers first. */
  keysOf(path: JsonPath): string[] {
    return (this.find(path).node?.children ?? []).map(({ children }) => children?.[0].value as string);
  }

  private readonly members = new WeakMap<Node, Map<unknown, Node>>();

  private find(path: JsonPath): { node?: Node; key?: Node } {
    let found: { node?: Node; key?: Node } = { node: this.root };
    for (const step of path) {
      const { node } = found;
      const [key, value] = (node && this.members.get(node)?.get(step)?.children) ?? [];
      const next = node?.type === 'array' ? node.children?.[step as number] : value;
      if (!next) break;
      found = { node: next, key };
    }
    return found;
  }

  /** Objects get the usual prototype, as from JSON.parse, or they would never be strictly equal to one. */
  private valueAt(node: Node): unknown {
    if (node.type === 'array') return node.children!.map((child) => this.valueAt(child));
    if (node.type !== 'object') return node.value;
    const members = new Map<unknown, Node>();
    this.members.set(node, members);
    return Object.fromEntries(
      node.children!.map((member) => {
        const [{ value: key, offset, length }, value] = member.children!;
        if (members.has(key)) {
          this.problems.push({ message: `"${key}" is given twice.`, start: offset, end: offset + length });
        }
        members.set(key, member);
        return [key, this.valueAt(value)];
      }),
    );
  }
}

/** Later syntax errors mostly follow from the first. */
function firstProblem(text: string): TextProblem | undefined {
  let problem: TextProblem | undefined;
  const stop = (message: string, start: number, length: number): never => {
    problem = { message, start, end: start + length };
    throw new Error(message);
  };
  let [depth, values] = [0, 0];
  const count = (offset: number): void => {
    if (++values > MAX_VALUES)
      stop(
        `the file has more than ${MAX_VALUES.toLocaleString('en')} keys and values. Split it up.`,
        offset,
        1,
      );
  };
  const enter = (offset: number): void => {
    count(offset);
    if (++depth > MAX_DEPTH) stop(`values are nested more than ${MAX_DEPTH} deep.`, offset, 1);
  };
  const leave = (): void => void depth--;
  const visitor: JSONVisitor = {
    onArrayBegin: enter,
    onObjectBegin: enter,
    onArrayEnd: leave,
    onObjectEnd: leave,
    onObjectProperty: (_, offset) => count(offset),
    onLiteralValue: (_, offset) => count(offset),
    onError(error, offset, length) {
      const code = printParseErrorCode(error);
      const words = SYNTAX_MESSAGES[code] ?? code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
      stop(`syntax error: ${words}.`, offset, length);
    },
  };
  try {
    visit(text, visitor, OPTIONS);
  } catch (error) {
    if (!problem) throw error;
  }
  return problem;
}
