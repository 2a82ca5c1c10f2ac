import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { statIfThere } from '../common/files';
import { ProbeCache } from '../instrument/cache';
import { ProfileBuilder } from '../profile/builder';
import type { InputInfo, Profile, ProfiledFile } from '../profile/profile';
import { mapToSources } from '../profile/source-maps/map-back';
import { FileCatalog } from './file-catalog';
import { fileFilter, SOURCE_FILE } from './file-filter';
import { findFiles } from './file-rules';
import { Journal, JOURNAL_EXTENSION } from './journal';
import { JournalReader, type Recorded } from './journal-reader';
import {
  createFolder,
  environmentFor,
  type RecordingFolder,
  type SessionOptions,
  type SessionSettings,
} from './recording-folder';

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
  private readonly started: number;
  private readonly settings: SessionSettings;
  private readonly catalog: FileCatalog;
  private readonly reader: JournalReader;
  private readonly journal: Journal;
  private readonly recorded = newRecorded();
  private found: string[] | undefined;
  private readonly prepared: ProfiledFile[] = [];
  private nextFile = 0;

  /** Starts a recording, or takes over one that has begun. */
  constructor(options: SessionOptions | RecordingFolder) {
    ({
      dir: this.dir,
      settings: this.settings,
      started: this.started,
    } = 'store' in options ? createFolder(options) : options);
    this.includes = fileFilter(this.settings.rules);
    this.catalog = new FileCatalog(this.settings.root, new ProbeCache(this.settings.cacheDir), this.builder);
    this.reader = new JournalReader(this.dir, this.catalog, this.builder);
    this.journal = new Journal(join(this.dir, `parent${JOURNAL_EXTENSION}`));
  }

  /** The files that count even if they never load, as absolute paths. */
  get files(): string[] {
    return (this.found ??= findFiles(this.settings.rules));
  }

  /** Whether any profiled file was loaded, as far as the journals have been read. */
  get sawProbes(): boolean {
    return this.reader.sawProbes;
  }

  /** Fills the cache and reads the files' models, but for the last `bytesLeft`. It can be done while the children run. */
  prepare(bytesLeft = 0): ProfiledFile[] {
    const { files } = this;
    let end = files.length;
    for (let bytes = bytesLeft; bytes > 0 && end > 0;) {
      bytes -= statIfThere(files[end - 1])?.size ?? 0;
      if (bytes >= 0) end--;
    }
    for (; this.nextFile < end; this.nextFile++) {
      const file = this.catalog.prepare(files[this.nextFile]);
      if (file) this.prepared.push(file);
      if (this.nextFile === files.length - 1) this.catalog.pruneCache();
    }
    return this.prepared;
  }

  /** A file as it is on disk now; undefined if it can't be parsed. */
  profiledFile(file: string): ProfiledFile | undefined {
    return this.catalog.prepare(file);
  }

  env(base: NodeJS.ProcessEnv, owner = '', viaShell = false): NodeJS.ProcessEnv {
    return environmentFor(this.dir, base, owner, viaShell);
  }

  /** Says how an input ended, for inputs that the parent judges. */
  report(owner: string, info: InputInfo): void {
    this.journal.add({ type: 'report', owner, info });
    this.journal.write();
  }

  /** What the children have written since the last `drain`. It is left out of `collect`. They must be idle. */
  drain(): Recorded {
    const recorded = newRecorded();
    this.reader.read(recorded, 'discard');
    return recorded;
  }

  /** Reads ahead, so that `collect` has less to do when the children have ended. */
  catchUp(): void {
    this.reader.read(this.recorded, 'ahead');
  }

  collect(): Collected {
    this.reader.read(this.recorded);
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
