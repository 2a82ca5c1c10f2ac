/** Starts a recorded command. It is kept small, so that the rest can load while the command starts up. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../common/usage-error';
import {
  CACHE_FOLDER,
  createFolder,
  environmentFor,
  type RecordingFolder,
} from '../../hooks/recording-folder';
import { StoreFolder, type StoreOptions } from '../../profile/store-folder';
import { isNode } from '../runner/is-node';
import { type Ended, type ForegroundOptions, runInForeground } from './foreground';

export const DEFAULT_NAME = 'run';

export interface LaunchOptions
  extends StoreOptions, Pick<ForegroundOptions, 'stdout' | 'relaySignals' | 'signal'> {
  /** The program and its arguments. No shell reads them. */
  command: string[];
  include?: string[];
  exclude?: string[];
  /** Added to the command's environment. */
  env?: NodeJS.ProcessEnv;
}

export class Launch {
  readonly folder: RecordingFolder;
  /** False if the command's processes would have to instrument the files themselves, each on its own. */
  readonly isCacheWarm: boolean;
  private readonly cwd: string;
  private ended: Promise<Ended> | undefined;

  constructor(private readonly options: LaunchOptions) {
    const { command, include = [], exclude = [], profile: name = DEFAULT_NAME } = options;
    if (command.length === 0)
      throw new UsageError('name a command to run, as in `path-spectra run -- npm test`.');
    const store = new StoreFolder(options);
    this.cwd = store.cwd;
    this.isCacheWarm = existsSync(join(store.dir, CACHE_FOLDER));
    this.folder = createFolder({
      store,
      include,
      exclude,
      purpose: { name, origin: { kind: 'command', command, include, exclude } },
    });
  }

  /** Only the first call starts the command. */
  start(): Promise<Ended> {
    const { options, cwd, folder } = this;
    return (this.ended ??= runInForeground(options.command, {
      ...options,
      cwd,
      env: environmentFor(folder.dir, { ...process.env, ...options.env }, '', !isNode(options.command[0])),
    }));
  }
}
