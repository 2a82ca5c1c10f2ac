import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { bundlePath } from '../common/files';
import { messageOf, UsageError } from '../common/usage-error';
import { ProbeCache } from '../instrument/cache';
import { ProfileBuilder } from '../profile/builder';
import type { InputInfo, Origin, Profile, ProfiledFile } from '../profile/profile';
import { mapToSources } from '../profile/source-maps/map-back';
import type { Store } from '../profile/store';
import { RECORDINGS_FOLDER } from './abandoned';
import { FileCatalog } from './file-catalog';
import { fileFilter, SOURCE_FILE } from './file-filter';
import { compileFileRules, type FileChoice, findFiles } from './file-rules';
import { type Inheritance, inheritedVariables, SHIM_FOLDER, shimmedPath } from './inheritance';
import { Journal, JOURNAL_EXTENSION } from './journal';
import { JournalReader, type Recorded } from './journal-reader';
import { nodeShim } from './node-shim';
import { type RecorderSettings, SETTINGS_FILE } from './recorder';
import { runnerEnvironment } from './runners';

export interface SessionOptions extends FileChoice {
  store: Store;
  /** What the recording is for. If we are killed, the next command saves the finished inputs under this name. */
  purpose?: { name: string; origin: Origin };
}

export interface SessionSettings extends RecorderSettings {
  root: string;
  purpose: SessionOptions['purpose'];
}

export interface Collected extends Recorded {
  /** Holds every included file, loaded or not, and the notes. */
  builder: ProfileBuilder;
  /** The owners whose threads were killed while they ran, so that counts may be missing. */
  unfinished: Set<string>;
  /** `Date.now()` before any process started. */
  started: number;
}

/** The parent's side of one recording: a folder where each thread of each child keeps a journal. */
export class Session {
  readonly builder = new ProfileBuilder();
  readonly includes: (file: string) => boolean;
  readonly dir: string;
  private readonly started = Date.now();
  private readonly settings: SessionSettings;
  private readonly catalog: FileCatalog;
  private readonly reader: JournalReader;
  private readonly journal: Journal;
  private readonly recorded = newRecorded();
  private found: string[] | undefined;
  private prepared: ProfiledFile[] | undefined;

  /** Starts a recording, or opens one that was left behind. */
  constructor(options: SessionOptions | { dir: string; settings: SessionSettings }) {
    ({ dir: this.dir, settings: this.settings } = 'store' in options ? createFolder(options) : options);
    this.includes = fileFilter(this.settings.rules);
    this.catalog = new FileCatalog(this.settings.root, new ProbeCache(this.settings.cacheDir), this.builder);
    this.reader = new JournalReader(this.dir, this.catalog, this.builder);
    this.journal = new Journal(join(this.dir, `parent${JOURNAL_EXTENSION}`));
  }

  /** The files that count even if they never load, as absolute paths. */
  get files(): string[] {
    return (this.found ??= findFiles(this.settings.rules));
  }

  /** False if children would have to instrument the files themselves, each on its own. */
  get isCacheWarm(): boolean {
    return readdirSync(this.settings.cacheDir).length > 0;
  }

  /** Whether any profiled file was loaded, as far as the journals have been read. */
  get sawProbes(): boolean {
    return this.reader.sawProbes;
  }

  /** Fills the cache and reads the files' models. It can be done while the children run. */
  prepare(): ProfiledFile[] {
    if (!this.prepared) {
      this.prepared = this.files.flatMap((file) => this.catalog.prepare(file) ?? []);
      this.catalog.pruneCache();
    }
    return this.prepared;
  }

  /** A file as it is on disk now; undefined if it can't be parsed. */
  profiledFile(file: string): ProfiledFile | undefined {
    return this.catalog.prepare(file);
  }

  /** The environment for a child whose work is charged to `owner`. With `viaShell`, it need not be Node. */
  env(base: NodeJS.ProcessEnv, owner = '', viaShell = false): NodeJS.ProcessEnv {
    const inheritance: Inheritance = { preload: bundlePath('preload.cjs'), dir: this.dir, owner };
    const env = runnerEnvironment({ ...base, ...inheritedVariables(inheritance, base.NODE_OPTIONS) });
    // Its cache goes by a file's date, and would serve probed code to plain runs and the reverse.
    env.BABEL_DISABLE_CACHE = '1';
    if (viaShell && env.PATH && process.platform !== 'win32') env.PATH = shimmedPath(inheritance, env.PATH);
    return env;
  }

  /** Says how an input ended, for inputs that the parent judges. */
  report(owner: string, info: InputInfo): void {
    this.journal.add({ type: 'report', owner, info });
    this.journal.write();
  }

  /** What the children have written since the last `drain`. It is left out of `collect`. They must be idle. */
  drain(): Recorded {
    const recorded = newRecorded();
    this.reader.read(recorded, true);
    return recorded;
  }

  /** Reads ahead, so that `collect` has less to do when the children have ended. */
  catchUp(): void {
    this.reader.read(this.recorded);
  }

  collect(): Collected {
    this.catchUp();
    this.prepare();
    this.catalog.addUnloaded();
    return {
      ...this.recorded,
      builder: this.builder,
      unfinished: this.reader.unfinished,
      started: this.started,
    };
  }

  /** Shows built files that have source maps as their sources, less any that are excluded or are dependencies. */
  mapBack(profile: Profile): Profile {
    const { root, rules } = this.settings;
    const wantsDependencies = profile.files.some(({ path }) => path.includes('node_modules/'));
    const isKept = fileFilter({ include: [{ folder: '', pattern: '' }], exclude: rules.exclude });
    return mapToSources(profile, root, (path) => {
      if (path.includes('node_modules/') && !wantsDependencies) return true;
      return SOURCE_FILE.test(path) && !isKept(resolve(root, path));
    });
  }

  dispose(): void {
    this.journal.close();
    // A process that outlives the recording may still be adding its journal.
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 3 });
  }
}

function newRecorded(): Recorded {
  return { counts: new Map(), reported: new Map(), reads: new Map() };
}

function createFolder({ store, purpose, ...choice }: SessionOptions): {
  dir: string;
  settings: SessionSettings;
} {
  const root = realpathSync(store.cwd);
  const settings = { root, purpose, cacheDir: store.folder('cache'), rules: compileFileRules(root, choice) };
  const sessions = store.folder(RECORDINGS_FOLDER);
  let dir: string | undefined;
  try {
    dir = mkdtempSync(join(sessions, `${process.pid}-`));
    writeFileSync(join(dir, SETTINGS_FILE), JSON.stringify(settings));
    mkdirSync(join(dir, SHIM_FOLDER));
    writeFileSync(join(dir, SHIM_FOLDER, 'node'), nodeShim(bundlePath('preload.cjs')), { mode: 0o755 });
    return { dir, settings };
  } catch (error) {
    if (dir) rmSync(dir, { recursive: true, force: true });
    throw new UsageError(`the store can't be written: ${messageOf(error)}`, { file: store.dir });
  }
}
