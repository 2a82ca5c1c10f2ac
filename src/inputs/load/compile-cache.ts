import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Store } from '../../profile/store';

const KEPT_MILLISECONDS = 7 * 24 * 3600 * 1000;

/** The folder for compiled files. Every edit of a source adds one, so the old ones are removed. */
export function compileCacheOf(store: Store): string {
  const dir = store.folder('compiled');
  for (const name of readdirSync(dir)) {
    const written = statSync(join(dir, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - written > KEPT_MILLISECONDS) rmSync(join(dir, name), { force: true });
  }
  return dir;
}
