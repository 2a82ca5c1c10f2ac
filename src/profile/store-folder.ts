import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { displayPath } from '../common/files';
import { messageOf, UsageError } from '../common/usage-error';

export const DEFAULT_STORE = '.path-spectra';
export const PROFILE_EXTENSION = '.profile';

export interface StoreOptions {
  /** What relative paths start from. Default: the process's working directory. */
  cwd?: string;
  /** Default: `.path-spectra`. */
  store?: string;
  /** The profile's name. Reading defaults to the newest. */
  profile?: string;
}

/** The folder that holds profiles, the cache of instrumented files, and the journals of running commands. */
export class StoreFolder {
  readonly cwd: string;
  readonly dir: string;

  constructor({ cwd = '.', store = DEFAULT_STORE }: StoreOptions = {}) {
    this.cwd = resolve(cwd);
    this.dir = resolve(cwd, store);
  }

  /** Makes the store, and in it the folder that `parts` name. */
  folder(...parts: string[]): string {
    const folder = join(this.dir, ...parts);
    try {
      // A folder that holds the user's own files must not be hidden from git.
      const isNew = !existsSync(this.dir) || readdirSync(this.dir).length === 0;
      mkdirSync(folder, { recursive: true });
      if (isNew) writeFileSync(join(this.dir, '.gitignore'), '*\n');
    } catch (error) {
      throw new UsageError(`the store can't be written: ${messageOf(error)}`, { file: this.shown(this.dir) });
    }
    return folder;
  }

  protected shown(path: string): string {
    return displayPath(this.cwd, path) || '.';
  }
}
