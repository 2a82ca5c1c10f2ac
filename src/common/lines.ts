import { lastAtMost } from './search';

/** A range of UTF-16 offsets into a source text; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** As in Istanbul: lines count from 1 and columns from 0. */
export interface Position {
  line: number;
  column: number;
}

/** Converts between offsets and positions. */
export class Lines {
  private readonly starts = [0];

  constructor(readonly text: string) {
    const lineEnd = /\r\n?|[\n\u2028\u2029]/g;
    while (lineEnd.test(text)) this.starts.push(lineEnd.lastIndex);
  }

  get count(): number {
    return this.starts.length;
  }

  lineAt(offset: number): number {
    return lastAtMost(this.starts.length, (index) => this.starts[index], offset) + 1;
  }

  positionAt(offset: number): Position {
    const line = this.lineAt(offset);
    return { line, column: offset - this.starts[line - 1] };
  }

  offsetAt({ line, column }: Position): number {
    return Math.min((this.starts[line - 1] ?? this.text.length) + column, this.text.length);
  }

  /** The text of a line, without its line end. */
  lineText(line: number): string {
    return this.text
      .slice(this.starts[line - 1] ?? this.text.length, this.starts[line])
      .replace(/[\r\n\u2028\u2029]+$/, '');
  }
}
