/** From a report's entries to the files of this project that they speak of. */
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  generatedPositionFor,
  LEAST_UPPER_BOUND,
  originalPositionFor,
  type SectionedSourceMapInput,
} from '@jridgewell/trace-mapping';
import type { FileCoverageData, Range } from 'istanbul-lib-coverage';
import v8ToIstanbul from 'v8-to-istanbul';
import { attempt } from '../../common/attempt';
import { Lines, type Position, type Span } from '../../common/lines';
import type { ProfiledFile } from '../profile';
import { readSourceMap, type SourceMap, withSources } from '../source-maps/read-map';
import { CounterEvidence } from './counter-evidence';
import type { Evidence } from './evidence';
import { RangeEvidence, Ranges } from './range-evidence';
import type { CachedMap, IstanbulFile, V8Script } from './reports';

/** What a report says of one file. */
export interface Reading {
  path: string;
  source: string;
  /** Undefined if the report is of another text than the file's. */
  evidence(file: ProfiledFile): Evidence | undefined;
}

const readSource = (cwd: string, path: string): string => readFileSync(resolve(cwd, path), 'utf8');

/** `cached` is the map that Node saw, where a loader compiled the file. */
export async function v8Readings(
  script: V8Script,
  path: string,
  cwd: string,
  cached?: CachedMap,
): Promise<Reading[]> {
  const text =
    script.source ??
    cached?.lineLengths?.map((length) => '.'.repeat(length)).join('\n') ??
    readSource(cwd, path);
  const map = cached?.data ? mapOf(cached.data, path, cwd) : attempt(() => readSourceMap(path, text, cwd));
  const [top] = script.functions[0]?.ranges ?? [];
  const length = top?.startOffset === 0 ? top.endOffset : text.length;
  // Profiles drop a byte-order mark; Node keeps that of CommonJS.
  const dropped = Number(text.startsWith('\uFEFF') && length === text.length - 1);
  const kept = Number(text.startsWith('\uFEFF')) - dropped;
  const fits = script.source !== undefined || cached !== undefined || length === text.length - dropped;
  const shape = new Lines(text.slice(dropped).replace(/[^\n]/g, '.'));
  const ranges = new Ranges(await convert(script, path, shape.text));
  if (!map) {
    const locate = ({ start }: Span): Position => shape.positionAt(start + kept);
    return [
      {
        path,
        source: text,
        evidence: (file) => (fits ? new RangeEvidence(file, { ranges, locate }) : undefined),
      },
    ];
  }
  return map.sources.flatMap((source, index): Reading[] => {
    if (!source || map.sources.indexOf(source) < index) return [];
    const locate = (span: Span): Position | undefined => {
      const wanted = { source: map.trace.resolvedSources[index], ...source.lines.positionAt(span.start) };
      const { line, column } = generatedPositionFor(map.trace, { ...wanted, bias: LEAST_UPPER_BOUND });
      return line === null ? undefined : { line, column };
    };
    const evidence = (file: ProfiledFile): Evidence | undefined =>
      fits ? new RangeEvidence(file, { ranges, locate }) : undefined;
    return [{ path: source.path, source: source.lines.text, evidence }];
  });
}

/**
 * In the positions of the script that ran. Left to itself, v8-to-istanbul would follow a source map, and then
 * call all that a bundler left out covered; so it gets only the script's shape, and every range with its kind.
 */
async function convert({ functions }: V8Script, path: string, shape: string): Promise<FileCoverageData> {
  const converter = v8ToIstanbul(path, 0, { source: `${shape}.` });
  await converter.load();
  converter.applyCoverage(
    functions.flatMap(({ ranges: [whole, ...blocks] }) => [
      { functionName: 'function', isBlockCoverage: false, ranges: [whole] },
      { functionName: '', isBlockCoverage: true, ranges: blocks },
    ]),
  );
  return Object.values(converter.toIstanbul())[0] as FileCoverageData;
}

export function istanbulReadings(entry: IstanbulFile, path: string, cwd: string): Reading[] {
  const data = entry as unknown as FileCoverageData;
  if (!entry.inputSourceMap)
    return [{ path, source: readSource(cwd, path), evidence: (file) => istanbulEvidence(file, data) }];
  const map = mapOf(entry.inputSourceMap, path, cwd);
  return [...new Set(map.sources)].flatMap((source): Reading[] => {
    if (!source) return [];
    const { trace } = map;
    const original = (position: Position): Position | undefined => {
      if (position.line < 1) return undefined;
      const found = originalPositionFor(trace, position);
      return found.source !== null && map.sources[trace.resolvedSources.indexOf(found.source)] === source
        ? found
        : undefined;
    };
    const evidence = (file: ProfiledFile): Evidence | undefined =>
      istanbulEvidence(file, moved(data, original));
    return [{ path: source.path, source: source.lines.text, evidence }];
  });
}

/** What belongs to another source goes to line 0, where nothing looks. */
function moved(
  data: FileCoverageData,
  original: (position: Position) => Position | undefined,
): FileCoverageData {
  const range = ({ start, end }: Range): Range => {
    const from = original(start) ?? { line: 0, column: 0 };
    return { start: from, end: original(end) ?? from };
  };
  const each = <T>(entries: Record<string, T>, move: (entry: T) => T): Record<string, T> =>
    Object.fromEntries(Object.entries(entries).map(([id, entry]) => [id, move(entry)]));
  return {
    ...data,
    statementMap: each(data.statementMap, range),
    fnMap: each(data.fnMap, (entry) => ({ ...entry, loc: range(entry.loc) })),
    branchMap: each(data.branchMap, (entry) => ({
      ...entry,
      loc: range(entry.loc),
      locations: entry.locations.map(range),
    })),
  };
}

function istanbulEvidence(file: ProfiledFile, data: FileCoverageData): Evidence | undefined {
  const statements = Object.entries(data.statementMap);
  // c8 writes each line as a statement, and V8's ranges as branches.
  const isFromV8 =
    Object.values(data.branchMap).some(({ type }) => type === 'branch') &&
    statements.every(([, { start, end }]) => start.column === 0 && start.line === end.line);
  if (!isFromV8) {
    const evidence = new CounterEvidence(file, data);
    return evidence.fits ? evidence : undefined;
  }
  const { lines } = file;
  const isAsLong = ({ line, column }: Position): boolean =>
    [lines.lineText(line), lines.lineText(line).trimEnd()].some(({ length }) => length === column);
  if (!statements.every(([, { end }]) => isAsLong(end))) return undefined;
  const lineCounts = new Map(statements.map(([id, { start }]) => [start.line, data.s[id]]));
  return new RangeEvidence(file, {
    ranges: new Ranges(data),
    locate: ({ start }) => lines.positionAt(start),
    lineCounts,
  });
}

function mapOf(map: unknown, path: string, cwd: string): SourceMap {
  return withSources(map as SectionedSourceMapInput, pathToFileURL(resolve(cwd, path)).href, path, cwd);
}
