import { existsSync, renameSync, rmSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';

/** Such files hold environment values and stdin, so their text is never stored. */
export const INPUTS_FILE = /\.inputs\.\w+$/;

/** The spelling of a file in profiles and output: relative to `root`, with `/`. */
export function displayPath(root: string, file: string): string {
  return relative(root, file).replaceAll(sep, '/');
}

/** For a path that a user gave. (`throwIfNoEntry` still throws where a file stands for a folder.) */
export function statIfThere(path: string): Stats | undefined {
  return existsSync(path) ? statSync(path) : undefined;
}

export const isFile = (path: string): boolean => statIfThere(path)?.isFile() ?? false;

export const isFolder = (path: string): boolean => statIfThere(path)?.isDirectory() ?? false;

/** A bundle beside the running one: `NAME.entry.ts` is built into `NAME.cjs`. */
export function bundlePath(name: string): string {
  return join(__dirname, name);
}

/** Replaces a file in one step or not at all. (write-file-atomic takes a short write, on a full disk, for success.) */
export function writeAtomically(path: string, content: string | Buffer): void {
  const scratch = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(scratch, content);
    renameSync(scratch, path);
  } finally {
    rmSync(scratch, { force: true });
  }
}
