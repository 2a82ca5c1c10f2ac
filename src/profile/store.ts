import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../common/usage-error';
import { decodeProfile, encodeLines } from './format';
import type { Profile } from './profile';
import { PROFILE_EXTENSION, StoreFolder } from './store-folder';
import { withChunks, writeChunks } from './streams';

export { DEFAULT_STORE, PROFILE_EXTENSION, type StoreOptions } from './store-folder';

/** The profiles in a store. */
export class Store extends StoreFolder {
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
    const { inputs, ...head } = profile;
    writeChunks(path, encodeLines(head, inputs.length, inputs), this.shown(path));
  }
}

export function readProfileFile(path: string, shownAs = path): Profile {
  return withChunks(path, shownAs, (chunks) => decodeProfile(chunks, shownAs));
}
