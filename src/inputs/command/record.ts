import { basename } from 'node:path';
import { UsageError } from '../../common/usage-error';
import { Session } from '../../hooks/session';
import { withSurroundings } from '../../hooks/surroundings';
import type { InputInfo, Origin, Profile, ProfiledFile } from '../../profile/profile';
import { Store, type StoreOptions } from '../../profile/store';
import { type Ended, type ForegroundOptions, runInForeground } from './foreground';
import { addTestInputs } from './test-inputs';

export interface RecordOptions
  extends StoreOptions, Pick<ForegroundOptions, 'stdout' | 'relaySignals' | 'signal'> {
  /** The program and its arguments. No shell reads them. */
  command: string[];
  include?: string[];
  exclude?: string[];
  /** The named set that the inputs belong to. */
  set?: string;
  /** Added to the command's environment. */
  env?: NodeJS.ProcessEnv;
  /** Called once the command has started, for work that would otherwise come after it. */
  meanwhile?: (files: ProfiledFile[]) => void;
}

export interface Recording extends Ended {
  profile: Profile;
  /** False if no profiled file was loaded. */
  ranAnyFile: boolean;
}

export const DEFAULT_NAME = 'run';
const CATCH_UP_MS = 100;

/** Runs a command and returns its profile, which it doesn't store. `earlier` is the profile that it will join. */
export async function recordCommand(options: RecordOptions, earlier?: Profile): Promise<Recording> {
  const { command, include = [], exclude = [], set, profile: name = DEFAULT_NAME } = options;
  if (command.length === 0)
    throw new UsageError('name a command to run, as in `path-spectra run -- npm test`.');
  const store = new Store(options);
  const origin: Origin = { kind: 'command', command, include, exclude };
  const session = new Session({ store, include, exclude, purpose: { name, origin } });
  try {
    const ended = await runInSession(session, store, options);
    options.signal?.throwIfAborted();
    const collected = session.collect();
    // Only now, as the command may be what builds the files.
    if (include.length > 0 && session.files.length === 0 && !session.sawProbes) {
      throw new UsageError(`no JavaScript or TypeScript file matches the include ${include.join(' or ')}.`);
    }
    const sets = set === undefined ? [] : [set];
    const whole = wholeCommand(command, sets, ended);
    if (collected.unfinished.size > 0) {
      collected.builder.notes.add(
        'Counts may be missing: a process was killed, is still running, or could not write. What it ran since its last finished test or idle moment is not counted.',
      );
    }
    const builder = addTestInputs(collected, { root: store.cwd, command, whole });
    const owners = collected.reported.size > 0 ? collected.reported : new Map([['', whole]]);
    const { started, reads } = collected;
    const profile = withSurroundings(session.mapBack(builder.build({ name, origin, sets })), {
      store,
      started,
      reads,
      owners,
      earlier,
    });
    return { ...ended, profile, ranAnyFile: session.sawProbes };
  } finally {
    session.dispose();
  }
}

async function runInSession(session: Session, store: Store, options: RecordOptions): Promise<Ended> {
  const { command, env } = options;
  if (!session.isCacheWarm) session.prepare();
  const isNode = /^node(\.exe)?$/.test(basename(command[0]));
  const running = runInForeground(command, {
    ...options,
    cwd: store.cwd,
    env: session.env({ ...process.env, ...env }, '', !isNode),
  });
  // Whatever is done while the command runs is not waited for afterwards.
  const files = session.prepare();
  options.meanwhile?.(files);
  const timer = setInterval(() => session.catchUp(), CATCH_UP_MS);
  return running.finally(() => clearInterval(timer));
}

function wholeCommand(command: string[], sets: string[], { status, signal }: Ended): InputInfo {
  const name = command.join(' ');
  if (status === 0) return { name, kind: 'input', sets, outcome: 'passed' };
  return {
    name,
    kind: 'input',
    sets,
    outcome: 'failed',
    failure: signal ? `ended by ${signal}` : `exited with status ${status}`,
  };
}
