import type { Point, Spot } from './analyst/spots';
import { vscode } from './vscode';

/** Where the profiled lines stand in a document as it is now. A changed line stands nowhere. */
export class Alignment {
  constructor(
    /** Index into the profile's files. */
    readonly file: number,
    private readonly moved: Int32Array | undefined,
  ) {}

  get isExact(): boolean {
    return this.moved === undefined;
  }

  /** Undefined when the spot's first or last line has changed. */
  range({ start, end }: Spot): vscode.Range | undefined {
    const [first, last] = [this.lineNow(start.line), this.lineNow(end.line)];
    return first < 0 || last < 0 ? undefined : new vscode.Range(first, start.character, last, end.character);
  }

  /** Undefined when anything within the spot has changed. */
  intactRange(spot: Spot): vscode.Range | undefined {
    const first = this.lineNow(spot.start.line);
    for (let line = spot.start.line; line <= spot.end.line; line++) {
      if (this.lineNow(line) !== first + line - spot.start.line) return undefined;
    }
    return this.range(spot);
  }

  profiledPoint({ line, character }: vscode.Position): Point | undefined {
    const before = this.moved?.indexOf(line) ?? line;
    return before < 0 ? undefined : { line: before, character };
  }

  private lineNow(line: number): number {
    return this.moved?.[line] ?? line;
  }
}
