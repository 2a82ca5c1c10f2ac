import { join, relative, sep } from 'node:path';

/** The spelling of a file in profiles and output: relative to `root`, with `/`. */
export function displayPath(root: string, file: string): string {
  return relative(root, file).replaceAll(sep, '/');
}

/** A bundle beside the running one: `NAME.entry.ts` is built into `NAME.cjs`. */
export function bundlePath(name: string): string {
  return join(__dirname, name);
}
