/** V8's code caches spare a process the compiling of its bundles. The build writes them, for its own Node. */
import fs = require('node:fs');
import vm = require('node:vm');

// Taken now, as the user's program may stub them.
const { existsSync, readFileSync } = fs;
const { Script } = vm;
const SUFFIX = `.${process.version}-${process.platform}-${process.arch}.cache`;

export const cacheOf = (bundle: string): string => bundle + SUFFIX;

export function compileBundle(filename: string, cachedData?: Buffer): vm.Script {
  const source = readFileSync(filename, 'utf8');
  return new Script(`(function(module,require,__filename,__dirname){${source}\n})`, { filename, cachedData });
}

/** Runs a bundle beside this one, and returns its exports; undefined if it has no cache. */
export function runFromCache(bundle: string): object | undefined {
  if (!existsSync(cacheOf(bundle))) return undefined;
  const module = { exports: {} };
  compileBundle(bundle, readFileSync(cacheOf(bundle))).runInThisContext()(module, require, bundle, __dirname);
  return module.exports;
}
