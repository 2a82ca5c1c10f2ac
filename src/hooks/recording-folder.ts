/** The least that must be there before a recorded process can start. */
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundlePath } from '../common/files';
import { messageOf, UsageError } from '../common/usage-error';
import type { Origin } from '../profile/profile';
import type { StoreFolder } from '../profile/store-folder';
import { RECORDINGS_FOLDER } from './abandoned';
import { compileFileRules, type FileChoice } from './file-rules';
import {
  type Inheritance,
  inheritedVariables,
  INSIDE_NODE_TEST,
  SETTINGS_FILE,
  shimmedPath,
} from './inherited';
import { nodeShim } from './node-shim';
import type { RecorderSettings } from './recorder';

export const CACHE_FOLDER = 'cache';

export interface SessionOptions extends FileChoice {
  store: StoreFolder;
  /** What the recording is for. If we are killed, the next command saves the finished inputs under this name. */
  purpose?: { name: string; origin: Origin };
}

export interface SessionSettings extends RecorderSettings {
  root: string;
  purpose: SessionOptions['purpose'];
}

export interface RecordingFolder {
  dir: string;
  settings: SessionSettings;
  /** `Date.now()` before any process started. */
  started: number;
}

export function createFolder({ store, purpose, ...choice }: SessionOptions): RecordingFolder {
  const root = realpathSync(store.cwd);
  const settings = {
    root,
    purpose,
    cacheDir: store.folder(CACHE_FOLDER),
    rules: compileFileRules(root, choice),
  };
  const sessions = store.folder(RECORDINGS_FOLDER);
  let dir: string | undefined;
  try {
    dir = mkdtempSync(join(sessions, `${process.pid}-`));
    writeFileSync(join(dir, SETTINGS_FILE), JSON.stringify(settings));
    writeFileSync(join(dir, 'node'), nodeShim(bundlePath('preload.cjs')), { mode: 0o755 });
    return { dir, settings, started: Date.now() };
  } catch (error) {
    if (dir) rmSync(dir, { recursive: true, force: true });
    throw new UsageError(`the store can't be written: ${messageOf(error)}`, { file: store.dir });
  }
}

/** The environment for a child whose work is charged to `owner`. With `viaShell`, it need not be Node. */
export function environmentFor(
  dir: string,
  base: NodeJS.ProcessEnv,
  owner: string,
  viaShell: boolean,
): NodeJS.ProcessEnv {
  const env = preloadingEnvironment({ preload: bundlePath('preload.cjs'), dir, owner }, base, viaShell);
  if (env.NODE_TEST_CONTEXT) env[INSIDE_NODE_TEST] = '1';
  return env;
}

/** The same for any of our preloads. */
export function preloadingEnvironment(
  inheritance: Inheritance,
  base: NodeJS.ProcessEnv,
  viaShell: boolean,
): NodeJS.ProcessEnv {
  const env = { ...base, ...inheritedVariables(inheritance, base.NODE_OPTIONS) };
  // Its cache goes by a file's date, and would serve probed code to plain runs and the reverse.
  env.BABEL_DISABLE_CACHE = '1';
  if (viaShell && env.PATH && process.platform !== 'win32') env.PATH = shimmedPath(inheritance, env.PATH);
  return env;
}
