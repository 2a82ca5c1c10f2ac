import { UsageError } from '../../common/usage-error';
import { Session } from '../../hooks/session';
import { withSurroundings } from '../../hooks/surroundings';
import type { InputInfo, OnPaths, Profile, ProfiledFile } from '../../profile/profile';
import { Store } from '../../profile/store';
import type { Ended } from './foreground';
import { Launch, type LaunchOptions } from './launch';
import { addTestInputs } from './test-inputs';

export interface RecordOptions extends LaunchOptions {
  /** The named set that the inputs belong to. */
  set?: string;
}

/** How the command line gets ahead with its work. */
export interface Haste {
  /** It may have started already. */
  launch?: Launch;
  /** Called with the included files once the command has started. */
  meanwhile?: (included: ProfiledFile[]) => OnPaths | undefined;
}

export interface Recording extends Ended {
  profile: Profile;
  /** False if no profiled file was loaded. */
  ranAnyFile: boolean;
}

/** About as much as we can instrument while a test runner starts. A process instruments for itself what it finds missing. */
const BYTES_DURING_START_UP = 300_000;
/** What is left to read at the end delays a short run most, and looking often costs a long one most. */
const CATCH_UP = { leastMs: 15, mostMs: 150, shareOfRun: 0.05 };

/** Runs a command and returns its profile, which it doesn't store. `earlier` is the profile that it will join. */
export async function recordCommand(
  options: RecordOptions,
  earlier?: Profile,
  { launch = new Launch(options), meanwhile }: Haste = {},
): Promise<Recording> {
  const { command, include = [], set } = options;
  const { name, origin } = launch.folder.settings.purpose!;
  const store = new Store(options);
  const session = new Session(launch.folder);
  try {
    const ended = await runInSession(session, launch, meanwhile);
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
    const builder = addTestInputs(collected, { root: store.cwd, command, env: options.env, whole });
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

async function runInSession(session: Session, launch: Launch, meanwhile: Haste['meanwhile']): Promise<Ended> {
  if (!launch.isCacheWarm) session.prepare(BYTES_DURING_START_UP);
  const running = launch.start();
  // Whatever is done while the command runs is not waited for afterwards.
  const files = session.prepare();
  const onPaths = meanwhile?.(files);
  const catchUp = (): void => {
    session.catchUp();
    onPaths?.(session.builder);
    const { leastMs, mostMs, shareOfRun } = CATCH_UP;
    timer = setTimeout(
      catchUp,
      Math.min(leastMs + (Date.now() - launch.folder.started) * shareOfRun, mostMs),
    );
  };
  let timer = setTimeout(catchUp, CATCH_UP.mostMs);
  return running.finally(() => clearTimeout(timer));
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
