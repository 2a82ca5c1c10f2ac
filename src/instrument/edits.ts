import type { Span } from '../common/lines';

/** Text to put round a span. It must add no line, so that stack traces keep theirs. */
export interface Wrap extends Span {
  open: string;
  close: string;
  /** Of two wraps round the same span, the one with the lower depth goes outside. */
  depth: number;
}

export interface Edited {
  code: string;
  /** Where the new text lies in `code`: start, length, start, length... */
  insertions: number[];
}

/** Applies wraps whose spans nest. An empty span lies inside every wrap that reaches it. */
export function applyWraps(source: string, wraps: Wrap[]): Edited {
  wraps.sort((a, b) => a.start - b.start || b.end - a.end || a.depth - b.depth);
  const insertions: number[] = [];
  let code = '';
  let copied = 0;
  const insert = (offset: number, text: string): void => {
    if (text === '') return;
    if (offset > copied || insertions.length === 0) {
      code += source.slice(copied, offset);
      copied = offset;
      insertions.push(code.length, 0);
    }
    code += text;
    insertions[insertions.length - 1] += text.length;
  };

  const open: Wrap[] = [];
  const closeBefore = (offset: number): void => {
    while (open.length > 0 && open[open.length - 1].end < offset) {
      const { end, close } = open.pop()!;
      insert(end, close);
    }
  };
  for (let index = 0; index < wraps.length; index++) {
    const wrap = wraps[index];
    closeBefore(wrap.start === wrap.end ? wrap.start : wrap.start + 1);
    insert(wrap.start, wrap.open);
    open.push(wrap);
  }
  closeBefore(Infinity);
  return { code: code + source.slice(copied), insertions };
}

/** Without the brackets, V8's stack traces would name an earlier anonymous function after `target`. */
export const assignment = (target: string, value: string | number): string => `(${target})=${value}`;

/** A string literal that stays on one line. */
export function stringLiteral(text: string): string {
  return JSON.stringify(text).replace(/[\u2028\u2029]/g, (end) => `\\u${end.charCodeAt(0).toString(16)}`);
}
