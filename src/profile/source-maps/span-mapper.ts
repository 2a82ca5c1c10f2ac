import { decodedMappings, type SourceMapSegment } from '@jridgewell/trace-mapping';
import type { Lines, Span } from '../../common/lines';
import { lastAtMost } from '../../common/search';
import type { OriginalSource, SourceMap } from './read-map';

export interface MappedSpan extends Span {
  source: OriginalSource;
  /** The original name of the identifier that the span starts with, if the map has it. */
  name?: string;
}

/** A mapping from one offset of the generated text to one of a source. */
interface Anchor {
  generated: number;
  source?: OriginalSource;
  original: number;
  name?: string;
}

/** Finds where spans of generated code came from. A map has only points, so the ends are estimates. */
export class SpanMapper {
  private readonly anchors: Anchor[];

  constructor(
    private readonly generated: Lines,
    { trace, sources }: SourceMap,
  ) {
    const anchor = (line: number, [column, index, fromLine, fromColumn, name]: SourceMapSegment): Anchor => {
      const source = index === undefined ? undefined : sources[index];
      return {
        generated: generated.offsetAt({ line, column }),
        source,
        original: source?.lines.offsetAt({ line: fromLine! + 1, column: fromColumn! }) ?? 0,
        name: name === undefined ? undefined : trace.names[name],
      };
    };
    this.anchors = decodedMappings(trace).flatMap((segments, line) =>
      segments.map((each) => anchor(line + 1, each)),
    );
  }

  /** Undefined for code that the compiler added. */
  map({ start, end }: Span): MappedSpan | undefined {
    const first = this.anchorFor(start, end);
    if (!first?.source) return undefined;
    const { source, original, name } = first;
    if (start === end) return { source, start: original, end: original };
    const mappedEnd = this.endOf(end, source);
    return {
      source,
      name,
      start: original,
      end: mappedEnd > original ? mappedEnd : lineEnd(source, original),
    };
  }

  /** On the span's first line: the last anchor up to its start, else one just after its first words. */
  private anchorFor(start: number, end: number): Anchor | undefined {
    const { generated, anchors } = this;
    const index = this.lastUpTo(start);
    const [before, after] = [anchors[index], anchors[index + 1]];
    if (before && generated.lineAt(before.generated) === generated.lineAt(start)) return before;
    const isNear =
      after && after.generated <= end && /^[\w$ (]*$/.test(generated.text.slice(start, after.generated));
    return isNear ? after : undefined;
  }

  private endOf(end: number, source: OriginalSource): number {
    const index = this.lastUpTo(end - 1);
    const [last, next] = [this.anchors[index], this.anchors[index + 1]];
    if (last?.source !== source) return -1;
    const tail = this.generated.text.slice(last.generated, end);
    if (source.lines.text.startsWith(tail, last.original)) return last.original + tail.length;
    const limit = lineEnd(source, last.original);
    const nextFits = next?.source === source && next.original > last.original && next.original <= limit;
    return nextFits ? next.original : limit;
  }

  private lastUpTo(offset: number): number {
    const { anchors } = this;
    if (anchors.length === 0 || anchors[0].generated > offset) return -1;
    return lastAtMost(anchors.length, (index) => anchors[index].generated, offset);
  }
}

function lineEnd({ lines }: OriginalSource, offset: number): number {
  const line = lines.lineAt(offset);
  return Math.max(lines.offsetAt({ line, column: 0 }) + lines.lineText(line).length, offset);
}
