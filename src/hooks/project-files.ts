/** The files around the profiled source: tests, data, configuration and dependencies. */
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const CODE_FILE = /\.[cm]?[jt]sx?$/;
export const DEPENDENCY_FILE =
  /(^|\/)(node_modules\/|(package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lockb?|\.pnp\.cjs)$)/;
export const CONFIGURATION_FILE =
  /(^|\/)(package\.json|[jt]sconfig[^/]*\.json|(jest|vite|vitest|babel|node)\.(config|workspace)\.[^/]+|\.(mocharc|babelrc|swcrc|npmrc|env)(\.[^/]+)?)$/;
const OUTPUT_FOLDER = /^(\.|node_modules$|coverage$)/;

/** What stands in for the hash of a file that is not there. */
export const ABSENT = 'absent';
const LARGEST_HASHED = 32 * 2 ** 20;

/** Code, snapshots and configuration under `root`, relative to it: what can matter without being read. */
export function listProjectFiles(root: string, storeDir: string): string[] {
  const files: string[] = [];
  const visit = (folder: string): void => {
    if (resolve(root, folder) === storeDir) return;
    for (const entry of attempt(() => readdirSync(join(root, folder), { withFileTypes: true })) ?? []) {
      const path = folder + entry.name;
      if (entry.isDirectory()) {
        if (!OUTPUT_FOLDER.test(entry.name)) visit(`${path}/`);
      } else if (/\.snap(shot)?$/.test(path) || CODE_FILE.test(path) || isSetting(path)) files.push(path);
    }
  };
  visit('');
  return files;
}

export function isSetting(path: string): boolean {
  return CONFIGURATION_FILE.test(path) || DEPENDENCY_FILE.test(path);
}

/** Changes when the file does. A path that ends in `/` stands for a folder's list of names. */
export function fingerprint(root: string, path: string): string {
  const file = resolve(root, path);
  const found = attempt(() => {
    if (path.endsWith('/')) return hashOf(readdirSync(file).filter(isListed).sort().join('/'));
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) return ABSENT;
    if (!stats.isFile()) return 'no file';
    // A runner loads a thousand files of its own; reading them again would show in the overhead.
    const isCostly = stats.size > LARGEST_HASHED || path.includes('node_modules/');
    return isCostly ? `${stats.size} ${stats.mtimeMs}` : hashOf(readFileSync(file));
  });
  return found ?? ABSENT;
}

export function readProjectFile(root: string, path: string): string | undefined {
  return attempt(() => readFileSync(resolve(root, path), 'utf8'));
}

function isListed(name: string): boolean {
  return name !== '.path-spectra';
}

function hashOf(content: string | Buffer): string {
  return createHash('sha1').update(content).digest('base64url').slice(0, 16);
}

/** A file that can't be read is as good as absent, to us and to the tests. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
