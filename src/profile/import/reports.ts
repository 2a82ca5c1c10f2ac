/** Finds and checks the JSON files that other tools write. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { displayPath, statIfThere } from '../../common/files';
import { messageOf, UsageError } from '../../common/usage-error';

const count = z.number().nonnegative();
const ids = <T extends z.ZodType>(value: T): z.ZodRecord<z.ZodString, T> => z.record(z.string(), value);

const v8Script = z.object({
  url: z.string(),
  source: z.string().optional(),
  functions: z.array(
    z.object({
      isBlockCoverage: z.boolean().optional(),
      ranges: z.array(z.object({ startOffset: count, endOffset: count, count })).min(1),
    }),
  ),
});
const cachedMap = z.object({ data: z.unknown(), lineLengths: z.array(count.int()).nullish() });
const v8Report = z.object({ result: z.array(v8Script), 'source-map-cache': ids(cachedMap).optional() });

// After a source map, columns may be null; a missing `else` has no position at all.
const orZero = z
  .number()
  .nullish()
  .transform((value) => value ?? 0);
const position = z.object({ line: orZero, column: orZero });
const range = z.object({ start: position, end: position });
// Istanbul's merging of V8 ranges is known to give small negative counts.
const hits = z
  .number()
  .nullable()
  .transform((value) => Math.max(value ?? 0, 0));
const istanbulFile = z
  .object({
    statementMap: ids(range),
    fnMap: ids(z.object({ loc: range })),
    branchMap: ids(z.looseObject({ loc: range, type: z.string(), locations: z.array(range) })),
    s: ids(hits),
    f: ids(hits),
    b: ids(z.array(hits)),
    inputSourceMap: z.unknown().optional(),
  })
  .refine((file) => {
    const pairs = [
      [file.statementMap, file.s],
      [file.fnMap, file.f],
      [file.branchMap, file.b],
    ];
    return pairs.every(([places, counts]) => Object.keys(places).every((id) => id in counts));
  }, 'a statement, function or branch has no count');

export type V8Script = z.infer<typeof v8Script>;
export type CachedMap = z.infer<typeof cachedMap>;
export type IstanbulFile = z.infer<typeof istanbulFile>;

export type Report =
  | { kind: 'v8'; scripts: V8Script[]; maps: Record<string, CachedMap | undefined> }
  | { kind: 'istanbul'; files: Record<string, IstanbulFile> };

/** A file, or the reports in a folder. Those of a `coverage` folder are its `coverage-final.json` alone. */
export function reportFiles(path: string, cwd: string): string[] {
  const file = displayPath(cwd, path) || '.';
  const stats = statIfThere(path);
  if (!stats) throw new UsageError('there is no such file or folder.', { file });
  if (!stats.isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => /\.json$/i.test(name) && name !== 'coverage-summary.json');
  if (names.length === 0) throw new UsageError('this folder holds no .json file.', { file });
  return (names.includes('coverage-final.json') ? ['coverage-final.json'] : names.sort()).map((name) =>
    join(path, name),
  );
}

export function readReport(path: string, file: string): Report {
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    throw new UsageError(`this can't be read as JSON in UTF-8: ${messageOf(error)}`, { file });
  }
  const checked = <T>(schema: z.ZodType<T>, value: unknown, format: string): T => {
    const { data, error } = schema.safeParse(value);
    if (!error) return data;
    const [{ path: keys, message }] = error.issues;
    throw new UsageError(`this is not ${format}: at ${keys.join('.') || 'the top'}: ${message}.`, { file });
  };
  if (Array.isArray(json)) {
    // Playwright's list of scripts, or Puppeteer's with `includeRawScriptCoverage`.
    json = { result: json.map((entry) => ({ source: entry?.text, ...entry, ...entry?.rawScriptCoverage })) };
  }
  if (json instanceof Object && 'result' in json) {
    const report = checked(v8Report, json, 'V8 coverage');
    return { kind: 'v8', scripts: report.result, maps: report['source-map-cache'] ?? {} };
  }
  if (!Object.values(Object(json)).every((entry) => entry instanceof Object))
    throw new UsageError('this is not V8 or Istanbul coverage.', { file });
  // Jest and older versions of Istanbul wrap each file.
  const unwrapped = z.preprocess(
    (entry) => (entry as { data?: unknown } | null)?.data ?? entry,
    istanbulFile,
  );
  return { kind: 'istanbul', files: checked(ids(unwrapped), json, 'V8 or Istanbul coverage') };
}
