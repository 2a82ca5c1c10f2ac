import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { UsageError } from '../../common/usage-error';
import { withoutByteOrderMark } from '../../instrument/cache';
import { checkSetName, type JoinOptions, joinProfiles, refuseChanged, whatStays } from '../../profile/join';
import { withLock } from '../../profile/lock';
import type { Profile } from '../../profile/profile';
import { Store } from '../../profile/store';
import { DEFAULT_NAME } from './launch';
import { type Haste, recordCommand, type Recording, type RecordOptions } from './record';

export type RunOptions = RecordOptions & JoinOptions;

export interface RunResult extends Recording {
  /** What to tell the user about this run. */
  messages: string[];
  /** False if the profile could not be stored; `messages` says why. */
  isStored: boolean;
}

const ADVICE = 'Run without --set and --append to start again, or name another --profile.';

/** Runs a command, and stores its profile. */
export async function run(options: RunOptions, haste?: Haste): Promise<RunResult> {
  const { set, append, profile: name = DEFAULT_NAME } = options;
  checkSetName(set);
  const store = new Store(options);
  const readEarlier = (): Profile | undefined =>
    (append || set !== undefined) && store.names().includes(name)
      ? whatStays(store.read(name), options)
      : undefined;
  const earlier = readEarlier();
  const changed =
    earlier?.files.filter(({ path, source }) => source !== (sourceNow(store, path) ?? source)) ?? [];
  refuseChanged(
    changed.map(({ path }) => path),
    ADVICE,
  );

  const recording = await recordCommand(options, earlier, haste);
  const messages = [...recording.profile.notes];
  if (!recording.ranAnyFile) {
    messages.push(
      'Nothing was recorded: the command loaded none of the profiled files. Check that it runs Node, and --include and --exclude.',
    );
  }
  try {
    // Read again, as another run may have added to it meanwhile.
    const profile = await withLock(`${store.fileOf(name)}.lock`, () => {
      const joined = joinProfiles(readEarlier(), recording.profile, ADVICE);
      store.write(joined);
      return joined;
    });
    return { ...recording, profile, messages, isStored: true };
  } catch (error) {
    const reason =
      error instanceof UsageError
        ? error.message
        : `the profile could not be saved, and any earlier one is unchanged: ${(error as Error).message}`;
    return { ...recording, messages: [...messages, reason], isStored: false };
  }
}

/** Undefined for a file that is gone, or that only ever existed inside a source map. */
function sourceNow(store: Store, path: string): string | undefined {
  const file = resolve(store.cwd, path);
  return existsSync(file) ? withoutByteOrderMark(readFileSync(file, 'utf8')) : undefined;
}
