/** V8's coverage, as v8-to-istanbul and c8 write it: nested ranges, of which the innermost gives the count. */
import type { FileCoverageData, Range } from 'istanbul-lib-coverage';
import type { Position, Span } from '../../common/lines';
import { firstFrom } from '../../common/search';
import type { Decision, DecisionKind, Unit } from '../../graph/unit';
import type { ProfiledFile } from '../profile';
import type { Evidence } from './evidence';

/** Its ends are keys: positions as single numbers. */
interface CountedRange extends Span {
  count: number;
  isFunction: boolean;
  outer?: CountedRange;
}

const LINE_KEYS = 2 ** 30;
const keyOf = ({ line, column }: Position): number => line * LINE_KEYS + column;

/** V8 has no counter for the code in these. */
const UNCOUNTED = new Set<DecisionKind>(['default', 'logical-assignment']);

export class Ranges {
  private readonly sorted: CountedRange[];

  constructor({ branchMap, b, fnMap, f }: FileCoverageData) {
    const counted = (loc: Range, count: number, isFunction: boolean): CountedRange => ({
      start: keyOf(loc.start),
      end: keyOf(loc.end),
      count,
      isFunction,
    });
    this.sorted = [
      ...Object.entries(branchMap).map(([id, { loc }]) => counted(loc, b[id][0], false)),
      ...Object.entries(fnMap).map(([id, { loc }]) => counted(loc, f[id], true)),
    ].sort((x, y) => x.start - y.start || y.end - x.end);
    this.sorted.forEach((range, index) => (range.outer = enclosing(this.sorted[index - 1], range.start)));
  }

  at(key: number): CountedRange | undefined {
    return enclosing(this.sorted[firstFrom(this.sorted, key + 1) - 1], key);
  }
}

function enclosing(range: CountedRange | undefined, key: number): CountedRange | undefined {
  while (range && range.end <= key) range = range.outer;
  return range;
}

export interface RangeSource {
  ranges: Ranges;
  /** Where a span of the file starts in the script that ran; undefined if the build left it out. */
  locate(span: Span): Position | undefined;
  /**
   * For a report that c8 wrote, the count of each line. Such a report has no range for a nameless function that
   * never ran, and doesn't tell the range of one that did from a block's.
   */
  lineCounts?: Map<number, number>;
}

export class RangeEvidence implements Evidence {
  private readonly functionStarts: Set<number>;

  constructor(
    private readonly file: ProfiledFile,
    private readonly source: RangeSource,
  ) {
    this.functionStarts = new Set(
      file.units.flatMap(({ kind, start }) => (kind === 'function' ? start : [])),
    );
  }

  calls(unit: Unit): number {
    const { lineCounts } = this.source;
    const range = this.rangeAt(unit.body) ?? this.rangeAt(unit.statements[0] ?? unit.body);
    if (lineCounts && range && range.start < this.file.lines.lineAt(unit.start) * LINE_KEYS) return 0;
    return range?.count ?? 0;
  }

  statement(span: Span): number {
    const lineCount = this.source.lineCounts?.get(this.file.lines.lineAt(span.start));
    return lineCount === 0 ? 0 : (this.rangeAt(span)?.count ?? lineCount ?? 0);
  }

  reached(decision: Decision): number {
    return this.statement(decision);
  }

  arms({ kind, arms }: Decision): (number | undefined)[] {
    const entered = arms.map((arm) => {
      const isCounted = arm.start < arm.end && !UNCOUNTED.has(kind) && arm.label !== 'no error';
      return isCounted ? this.statement(arm) : undefined;
    });
    return kind === 'switch' ? lessFallThrough(entered, arms, this.file.source) : entered;
  }

  /** A function's own range counts its calls, not the expression that makes it. */
  private rangeAt(span: Span): CountedRange | undefined {
    const position = this.source.locate(span);
    if (!position) return undefined;
    const key = keyOf(position);
    let range = this.source.ranges.at(key);
    const isOwn = (each: CountedRange): boolean =>
      each.isFunction || (this.source.lineCounts !== undefined && this.functionStarts.has(span.start));
    while (range?.outer && range.start === key && isOwn(range)) range = range.outer;
    return range;
  }
}

/** Other tools count a case each time that its body starts; we count it when it matches. */
export function lessFallThrough(
  entered: (number | undefined)[],
  arms: Span[],
  source: string,
): (number | undefined)[] {
  return entered.map((count, index) => {
    const before = arms[index - 1];
    const isShared = before && source[before.end - 1] === ':';
    return count !== undefined && isShared ? Math.max(count - (entered[index - 1] ?? 0), 0) : count;
  });
}
