/** V8's code caches spare each command the compiling of its bundles. The build writes them, for its own Node. */
import { existsSync, readFileSync } from 'node:fs';
import { createRequire, wrap } from 'node:module';
import { Script } from 'node:vm';

export const cacheOf = (bundle: string): string =>
  `${bundle}.${process.version}-${process.platform}-${process.arch}.cache`;

export const compileBundle = (filename: string, cachedData?: Buffer): Script =>
  new Script(wrap(readFileSync(filename, 'utf8')), { filename, cachedData });

/** Only for a process of our own, in which none of the user's code loads. */
export function useCodeCaches(): void {
  require.extensions['.cjs'] = (module, file): unknown => {
    if (!existsSync(cacheOf(file))) return require.extensions['.js'](module, file);
    const body = compileBundle(file, readFileSync(cacheOf(file))).runInThisContext();
    return body(module.exports, createRequire(file), module, file, __dirname);
  };
}
