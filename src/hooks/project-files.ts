/** The files around the profiled source: tests, data, configuration and dependencies. */
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { attempt } from '../common/attempt';
import { withoutByteOrderMark } from '../instrument/cache';

export const CODE_FILE = /\.[cm]?[jt]sx?$/;
export const DEPENDENCY_FILE =
  /(^|\/)(node_modules\/|(package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lockb?|\.pnp\.cjs)$)/;
export const CONFIGURATION_FILE =
  /(^|\/)(package\.json|[jt]sconfig[^/]*\.json|(jest|vite|vitest|babel|node)\.(config|workspace)\.[^/]+|\.(mocharc|babelrc|swcrc|npmrc|env)(\.[^/]+)?)$/;
const OUTPUT_FOLDER = /^(\.|node_modules$|coverage$)/;

/** What stands in for the hash of a file that is not there, or can't be read. */
export const ABSENT = 'absent';
/** The same for something that is there but is no file, such as a folder. */
export const NO_FILE = 'other';
const WHOLE_TREE = '**/';
const LARGEST_HASHED = 32 * 2 ** 20;
export const MOST_ENTRIES = 20_000;

export interface Listing {
  /** Relative to the root, nearest first. */
  files: string[];
  /** False if the folder has more than `MOST_ENTRIES`. */
  isWhole: boolean;
}

/** What can matter without being seen to be read: code, snapshots and settings, or else `everything`. */
export function listProjectFiles(root: string, storeDir: string, everything: boolean): Listing {
  const files: string[] = [];
  const folders = [''];
  let entries = 0;
  for (const folder of folders) {
    if (resolve(root, folder) === storeDir) continue;
    for (const entry of attempt(() => readdirSync(join(root, folder), { withFileTypes: true })) ?? []) {
      if (++entries > MOST_ENTRIES) return { files, isWhole: false };
      const path = folder + entry.name;
      if (entry.isDirectory()) {
        if (!OUTPUT_FOLDER.test(entry.name)) folders.push(`${path}/`);
      } else if (everything || /\.snap(shot)?$/.test(path) || CODE_FILE.test(path) || isSetting(path)) {
        files.push(path);
      }
    }
  }
  return { files, isWhole: true };
}

/** Node reads ES modules out of our sight, so the direct dependencies' own top-level files stand in for them. */
export function listDependencyFiles(root: string): string[] {
  const manifest = attempt(
    () => JSON.parse(readProjectFile(root, 'package.json')!) as Record<string, object>,
  );
  const folders = Object.keys({ ...manifest?.dependencies, ...manifest?.devDependencies }).map(
    (name) => `node_modules/${name}/`,
  );
  const filesIn = (folder: string): string[] =>
    (attempt(() => readdirSync(join(root, folder))) ?? [])
      .filter((name) => /^(package\.json|index\.[cm]?js)$/.test(name))
      .map((name) => folder + name);
  return ['node_modules/.package-lock.json', ...folders.flatMap(filesIn)];
}

export function isSetting(path: string): boolean {
  return CONFIGURATION_FILE.test(path) || DEPENDENCY_FILE.test(path);
}

/**
 * Changes when the file does: a hash, or for a file of more than `largest` bytes its size and date. A path that
 * ends in `/` stands for a folder's list of names, and one that ends in `WHOLE_TREE` for all that is below it.
 */
export function fingerprint(root: string, path: string, largest = LARGEST_HASHED): string {
  const file = resolve(root, path);
  const found = attempt(() => {
    if (path.endsWith(WHOLE_TREE)) {
      const { files } = listProjectFiles(dirname(file), '', true);
      return hashOf(
        files
          .sort()
          .map((each) => `${each} ${fingerprint(dirname(file), each)}`)
          .join('/'),
      );
    }
    if (path.endsWith('/')) return hashOf(readdirSync(file).filter(isListed).sort().join('/'));
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) return ABSENT;
    if (!stats.isFile()) return NO_FILE;
    return stats.size > largest ? `${stats.size} ${stats.mtimeMs}` : hashOf(readFileSync(file));
  });
  return found ?? ABSENT;
}

export function hasChanged(root: string, path: string, print: string): boolean {
  return fingerprint(root, path, print.includes(' ') ? -1 : LARGEST_HASHED) !== print;
}

export function readProjectFile(root: string, path: string): string | undefined {
  return attempt(() => withoutByteOrderMark(readFileSync(resolve(root, path), 'utf8')));
}

/** We write these ourselves, after the tests have listed the folder. */
function isListed(name: string): boolean {
  return name !== '.path-spectra' && name !== 'coverage';
}

function hashOf(content: string | Buffer): string {
  return createHash('sha1').update(content).digest('base64url').slice(0, 16);
}
