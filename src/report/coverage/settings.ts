import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { loadBundle } from '../../common/load-bundle';
import type { Reporter, Thresholds } from './options';
import type * as Reader from './settings-reader.entry';

export const SETTINGS_FILE = 'path-spectra.json';
export const PACKAGE_KEY = 'path-spectra';

/** Globs and folders are relative to the working directory, so that packages can share one file. */
export interface Settings {
  include?: string[];
  exclude?: string[];
  reporters?: Reporter[];
  out?: string;
  thresholds?: Thresholds;
}

/** From `file`, else the working directory's `path-spectra.json`, else its package.json; else none. */
export function readSettings({ cwd = '.', file }: { cwd?: string; file?: string } = {}): Settings {
  const own = resolve(cwd, file ?? SETTINGS_FILE);
  const manifest = resolve(cwd, 'package.json');
  const path = file !== undefined || existsSync(own) ? own : mayHoldSettings(manifest) && manifest;
  return path ? loadBundle<typeof Reader>('settings-reader.cjs').readSettingsFile(path, resolve(cwd)) : {};
}

/** Spares most projects the loading of a validator. A dependency on us has a string after the same key. */
function mayHoldSettings(manifest: string): boolean {
  return (
    existsSync(manifest) && new RegExp(`"${PACKAGE_KEY}"\\s*:\\s*[{[]`).test(readFileSync(manifest, 'utf8'))
  );
}
