import { diffArrays } from 'diff';
import { Lines, type Span } from '../../common/lines';

/** As in VS Code, both count from 0. */
export interface Point {
  line: number;
  character: number;
}

/** A stretch of a profiled source. `file` is an index into the profile's files. */
export interface Spot {
  file: number;
  start: Point;
  end: Point;
}

/** Past this many milliseconds of searching, two texts count as having nothing in common. */
const DIFF_TIME_LIMIT = 1000;

/** A source as an editor shows it: without a byte order mark, and with U+2028 and U+2029 ending no line. */
export class ShownSource {
  readonly text: string;
  private readonly lines: Lines;
  private readonly skipped: number;

  constructor(
    private readonly file: number,
    source: string,
  ) {
    this.skipped = source.startsWith('\ufeff') ? 1 : 0;
    this.text = source.slice(this.skipped);
    this.lines = new Lines(this.text.replace(/[\u2028\u2029]/g, ' '));
  }

  spot({ start, end }: Span): Spot {
    return { file: this.file, start: this.point(start), end: this.point(end) };
  }

  offset({ line, character }: Point): number {
    return this.lines.offsetAt({ line: line + 1, column: character }) + this.skipped;
  }

  /** For each line, its number in `edited`, or -1 if it changed. Undefined when no line did. */
  align(edited: string): Int32Array | undefined {
    const [before, after] = [this.text, edited.replace(/^\ufeff/, '')].map((text) =>
      text.split(/\r\n?|\n/).map((line) => line.trimEnd()),
    );
    const changes = diffArrays(before, after, { timeout: DIFF_TIME_LIMIT });
    if (changes?.every(({ added, removed }) => !added && !removed)) return undefined;
    const moved = new Int32Array(before.length).fill(-1);
    let from = 0;
    let to = 0;
    for (const { added, removed, count } of changes ?? []) {
      if (!added && !removed) for (let line = 0; line < count; line++) moved[from + line] = to + line;
      if (!added) from += count;
      if (!removed) to += count;
    }
    return moved;
  }

  private point(offset: number): Point {
    const inside = Math.min(Math.max(offset - this.skipped, 0), this.text.length);
    const { line, column } = this.lines.positionAt(inside);
    return { line: line - 1, character: column };
  }
}
