import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isRunning } from '../profile/lock';
import type { StoreFolder } from '../profile/store-folder';

/** Each recording has a folder in here while it runs, named after the process that reads it. */
export const RECORDINGS_FOLDER = 'recordings';

/** The folders of recordings whose Path Spectra was killed. */
export function abandonedRecordings(store: StoreFolder): string[] {
  const folder = join(store.dir, RECORDINGS_FOLDER);
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .filter((name) => /^\d+-/.test(name) && !isRunning(parseInt(name)))
    .map((name) => join(folder, name));
}
