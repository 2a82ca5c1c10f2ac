import { type Node, type ParseError, parseTree, printParseErrorCode, visit } from 'jsonc-parser';

export type JsonPath = readonly PropertyKey[];

/** A fault in a text, by its offsets. */
export interface TextProblem {
  message: string;
  start: number;
  end: number;
}

export const MAX_JSON_DEPTH = 200;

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
    const tooDeep = offsetTooDeep(text);
    if (tooDeep !== undefined) {
      const message = `values are nested more than ${MAX_JSON_DEPTH} deep.`;
      this.problems.push({ message, start: tooDeep, end: tooDeep + 1 });
      return;
    }
    const errors: ParseError[] = [];
    this.root = parseTree(text, errors, { allowTrailingComma: true });
    // Later errors mostly follow from the first.
    for (const { error, offset, length } of errors.slice(0, 1)) {
      const code = printParseErrorCode(error);
      const words = SYNTAX_MESSAGES[code] ?? code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
      this.problems.push({ message: `syntax error: ${words}.`, start: offset, end: offset + length });
    }
    if (this.root && errors.length === 0) this.value = this.valueAt(this.root);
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

function offsetTooDeep(text: string): number | undefined {
  let depth = 0;
  const enter = (offset: number): void => {
    if (++depth > MAX_JSON_DEPTH) throw offset;
  };
  const leave = (): void => void depth--;
  try {
    visit(text, { onArrayBegin: enter, onObjectBegin: enter, onArrayEnd: leave, onObjectEnd: leave });
    return undefined;
  } catch (offset) {
    return offset as number;
  }
}
