import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { displayPath, writeAtomically } from '../common/files';
import { messageOf, UsageError } from '../common/usage-error';
import { decodeProfile, encodeProfile } from './format';
import type { Profile } from './profile';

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
export class Store {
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

  fileOf(name: string): string {
    const safe = name.replace(/[%/\\:*?"<>|]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
    return join(this.dir, safe + PROFILE_EXTENSION);
  }

  /** Profile names, newest first. */
  names(): string[] {
    if (!statSync(this.dir, { throwIfNoEntry: false })?.isDirectory()) return [];
    return readdirSync(this.dir)
      .filter((file) => file.endsWith(PROFILE_EXTENSION))
      .map((file) => ({ file, written: statSync(join(this.dir, file)).mtimeMs }))
      .sort((a, b) => b.written - a.written)
      .map(({ file }) =>
        file
          .slice(0, -PROFILE_EXTENSION.length)
          .replace(/%([\da-f]{2})/g, (_, code: string) => String.fromCharCode(parseInt(code, 16))),
      );
  }

  read(name?: string): Profile {
    const names = this.names();
    const file = this.shown(this.dir);
    if (names.length === 0) {
      throw new UsageError(
        'no profile here yet. Make one with `path-spectra profile FILE` or `path-spectra run -- COMMAND`.',
        { file },
      );
    }
    if (name !== undefined && !names.includes(name)) {
      throw new UsageError(`no profile is named "${name}". There are: ${names.join(', ')}.`, { file });
    }
    const path = this.fileOf(name ?? names[0]);
    return readProfileFile(path, this.shown(path));
  }

  /** Replaces the profile of the same name, in one step or not at all. */
  write(profile: Profile): void {
    this.folder();
    const path = this.fileOf(profile.name);
    try {
      writeAtomically(path, encodeProfile(profile));
    } catch (error) {
      throw new UsageError(
        `the profile could not be saved, and any earlier one is unchanged: ${messageOf(error)}`,
        {
          file: this.shown(path),
        },
      );
    }
  }

  private shown(path: string): string {
    return displayPath(this.cwd, path) || '.';
  }
}

export function readProfileFile(path: string, shownAs = path): Profile {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw new UsageError(`the profile can't be read: ${messageOf(error)}`, { file: shownAs });
  }
  return decodeProfile(bytes, shownAs);
}
