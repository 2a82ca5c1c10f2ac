/** Probes move columns, and by the column a built file's source map finds the original line. */
import { AnyMap, decodedMappings, encodedMap, presortedDecodedMap } from '@jridgewell/trace-mapping';
import { Lines } from '../common/lines';
import type { Edited } from '../instrument/edits';
import { findSourceMap } from '../profile/source-maps/read-map';

/** A comment for the end of the probed code, with the file's map moved to fit it. */
export function movedMapComment(file: string, source: string, { insertions }: Edited): string {
  let trace;
  try {
    const found = findSourceMap(file, source);
    trace = found && new AnyMap(found.map, found.url);
  } catch {
    // Node passes over a map that it can't read, too.
  }
  if (!trace) return '';
  const lines = new Lines(source);
  let next = 0;
  let inserted = 0;
  const insertedUpTo = (offset: number): number => {
    for (; insertions[next] - inserted <= offset; next += 2) inserted += insertions[next + 1];
    return inserted;
  };
  const mappings = [...decodedMappings(trace)];
  mappings.forEach((segments, index) => {
    const start = lines.offsetAt({ line: index + 1, column: 0 });
    const above = insertedUpTo(start - 1);
    for (const segment of segments) segment[0] += insertedUpTo(start + segment[0]) - above;
  });
  const { names, resolvedSources: sources, sourcesContent } = trace;
  const moved = encodedMap(presortedDecodedMap({ version: 3, names, sources, sourcesContent, mappings }));
  return `\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(JSON.stringify(moved)).toString('base64')}`;
}
