import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { AnyMap, type SectionedSourceMapInput, type TraceMap } from '@jridgewell/trace-mapping';
import { displayPath } from '../../common/files';
import { Lines } from '../../common/lines';

export interface OriginalSource {
  path: string;
  lines: Lines;
}

export interface SourceMap {
  trace: TraceMap;
  /** By the map's index. Undefined for what is not the project's: packages, and a bundler's own code. */
  sources: (OriginalSource | undefined)[];
}

/** Only as the file's last comment: elsewhere it may be text that the program handles. */
const MAP_COMMENT = /\/[/*][#@] sourceMappingURL=([^\s'"`*]+)\s*(?:\*\/\s*)?(?:\/\/.*(?!.)\s*)*$/y;

/** The map that a file names, inline or beside it. Throws if it, or one of its sources, can't be read. */
export function readSourceMap(path: string, text: string, root: string): SourceMap | undefined {
  const found = findSourceMap(resolve(root, path), text);
  return found && withSources(found.map, found.url, path, root);
}

/** `url` is what the map's sources are relative to, and `path` the generated file. */
export function withSources(
  map: SectionedSourceMapInput,
  url: string,
  path: string,
  root: string,
): SourceMap {
  const trace = new AnyMap(map, url);
  const inPackage = (file: string): boolean => file.split('/').includes('node_modules');
  const byPath = new Map<string, OriginalSource>();
  const sources = trace.resolvedSources.map((address, index) => {
    const file = sourceFile(address, root);
    const shown = file && displayPath(root, file);
    if (!file || !shown || (inPackage(shown) && !inPackage(path))) return undefined;
    const content = trace.sourcesContent?.[index] ?? new TextDecoder().decode(readFileSync(file));
    if (!byPath.has(shown)) byPath.set(shown, { path: shown, lines: new Lines(content) });
    return byPath.get(shown);
  });
  return { trace, sources };
}

export function findSourceMap(
  file: string,
  text: string,
): { map: SectionedSourceMapInput; url: string } | undefined {
  MAP_COMMENT.lastIndex = Math.max(text.lastIndexOf(' sourceMappingURL=') - 3, 0);
  const address = MAP_COMMENT.exec(text)?.[1];
  if (!address) return undefined;
  const fileUrl = pathToFileURL(file);
  if (!address.startsWith('data:')) {
    const url = new URL(address, fileUrl);
    return { map: JSON.parse(new TextDecoder().decode(readFileSync(url))), url: url.href };
  }
  const comma = address.indexOf(',');
  const data = address.slice(comma + 1);
  const isBase64 = address.slice(0, comma).endsWith(';base64');
  const json = isBase64 ? Buffer.from(data, 'base64').toString() : decodeURIComponent(data);
  return { map: JSON.parse(json), url: fileUrl.href };
}

/** Webpack names sources `webpack://project/./src/a.js`, from the project's folder. */
function sourceFile(url: string, root: string): string | undefined {
  if (url.startsWith('file:')) return fileURLToPath(url);
  const file = resolve(root, url.replace(/^[\w-]+:\/\/[^/]*\/+/, ''));
  return existsSync(file) ? file : undefined;
}
