import { join, resolve } from 'node:path';
import { displayPath, isFile } from '../../common/files';

/** Finds, in this checkout, the files that a report names by a URL or by another machine's path. */
export class FileLocator {
  /** `roots` are tried in order: a web server's folder, say, and then the working directory. */
  constructor(
    readonly cwd: string,
    private readonly roots: string[],
  ) {}

  /** Relative to `cwd`. Undefined for what is no file's name, such as `node:fs`. */
  locate(name: string): { path: string; exists: boolean } | undefined {
    const spelled = pathIn(name);
    if (spelled === undefined) return undefined;
    const own = displayPath(this.cwd, resolve(this.cwd, spelled));
    const parts = spelled.split('/').filter((part) => part !== '' && part !== '..');
    const isOwn = !own.startsWith('../') && isFile(join(this.cwd, own));
    // A package's index.js must not be taken for the project's.
    const tails = parts
      .map((_, index) => parts.slice(index))
      .filter((tail) => tail.includes('node_modules') === parts.includes('node_modules'));
    const found = isOwn
      ? own
      : tails.flatMap((tail) => this.roots.map((root) => join(root, ...tail))).find(isFile);
    const path = resolve(this.cwd, found ?? (own.startsWith('../') ? join(this.roots[0], ...parts) : own));
    return { path: displayPath(this.cwd, path), exists: found !== undefined };
  }
}

function pathIn(name: string): string | undefined {
  if (!/^[a-z][\w+-]+:/i.test(name)) return name.replaceAll('\\', '/') || undefined;
  if (!/^(file|https?):/.test(name)) return undefined;
  try {
    return decodeURIComponent(new URL(name).pathname);
  } catch {
    return undefined;
  }
}
