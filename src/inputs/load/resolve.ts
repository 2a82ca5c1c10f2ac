import { existsSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, extname, isAbsolute, join, resolve } from 'node:path';
import { createPathsMatcher } from 'get-tsconfig';
import { isFile } from '../../common/files';
import { isDependency, needsCompiling, tsconfigOf } from './project';

const SOURCES_OF: Record<string, string[] | undefined> = {
  '.js': ['.ts', '.tsx', '.jsx'],
  '.jsx': ['.tsx'],
  '.mjs': ['.mts'],
  '.cjs': ['.cts'],
};
const PLAIN = ['.js', '.json', '.node'];
const COMPILED = ['.ts', '.tsx', '.jsx'];
const EXPLICIT = ['.mts', '.mjs', '.cts', '.cjs'];

/** The file that a path stands for. TypeScript prefers a source to its output; JavaScript, the reverse. */
export function findFile(path: string, importer: string): string | undefined {
  const extension = extname(path);
  const sources = (SOURCES_OF[extension] ?? []).map((source) => path.slice(0, -extension.length) + source);
  const [named, extensions] = needsCompiling(importer)
    ? [
        [...sources, path],
        [...COMPILED, ...PLAIN, ...EXPLICIT],
      ]
    : [
        [path, ...sources],
        [...PLAIN, ...COMPILED, ...EXPLICIT],
      ];
  const file = [...named, ...extensions.map((ending) => path + ending)].find(isFile);
  if (file || existsSync(join(path, 'package.json'))) return file;
  return extensions.map((ending) => join(path, `index${ending}`)).find(isFile);
}

function candidates(specifier: string, importer: string): string[] {
  // The slash keeps `./` and `..` from matching a file that has the folder's name.
  const slash = /(^|\/)\.{0,2}$/.test(specifier) ? '/' : '';
  if (/^\.\.?(\/|$)/.test(specifier) || isAbsolute(specifier)) {
    return [resolve(dirname(importer), specifier) + slash];
  }
  const tsconfig = tsconfigOf(importer);
  return (tsconfig && createPathsMatcher(tsconfig)?.(specifier)) ?? [];
}

const found = new Map<string, string>();

/** Resolves an import as compilers and bundlers do. Undefined leaves it to Node. */
export function resolveInProject(specifier: string, importer: string): string | undefined {
  if (isBuiltin(specifier) || isDependency(importer)) return undefined;
  const key = `${importer}\0${specifier}`;
  if (found.has(key)) return found.get(key);
  for (const path of candidates(specifier, importer)) {
    const file = findFile(path, importer);
    if (!file) continue;
    found.set(key, file);
    return file;
  }
  return undefined;
}
