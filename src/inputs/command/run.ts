import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { UsageError } from '../../common/usage-error';
import { withoutByteOrderMark } from '../../instrument/cache';
import { ProfileBuilder } from '../../profile/builder';
import { withLock } from '../../profile/lock';
import type { Profile } from '../../profile/profile';
import { Store } from '../../profile/store';
import { DEFAULT_NAME, recordCommand, type Recording, type RecordOptions } from './record';

export interface RunOptions extends RecordOptions {
  /** Keeps the profile's inputs, and adds to them. Without it, `set` replaces that set alone. */
  append?: boolean;
}

export interface RunResult extends Recording {
  /** What to tell the user about this run. */
  messages: string[];
  /** False if the profile could not be stored; `messages` says why. */
  isStored: boolean;
}

/** Runs a command, and stores its profile. */
export async function run(options: RunOptions): Promise<RunResult> {
  const { set, append, profile: name = DEFAULT_NAME } = options;
  if (set === '' || set === 'passed' || set === 'failed') {
    throw new UsageError(`a set can't be named "${set}"${set && ': that set follows from the outcomes'}.`);
  }
  const store = new Store(options);
  const readEarlier = (): Profile | undefined =>
    (append || set !== undefined) && store.names().includes(name)
      ? whatStays(store.read(name), options)
      : undefined;
  const earlier = readEarlier();
  if (earlier)
    refuseChanged(
      earlier.files.filter(({ path, source }) => source !== sourceNow(store, path)).map(({ path }) => path),
    );

  const recording = await recordCommand(options, earlier);
  const messages = [...recording.profile.notes];
  if (!recording.ranAnyFile) {
    messages.push(
      'Nothing was recorded: the command loaded none of the profiled files. Check that it runs Node, and --include and --exclude.',
    );
  }
  try {
    // Read again, as another run may have added to it meanwhile.
    const profile = await withLock(`${store.fileOf(name)}.lock`, () => {
      const joined = join(readEarlier(), recording.profile);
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

/** Undefined if the run replaces every input. */
function whatStays(profile: Profile, { set, append }: RunOptions): Profile | undefined {
  const inputs = profile.inputs.flatMap((input) => {
    if (append || !input.sets.includes(set!)) return input;
    const sets = input.sets.filter((name) => name !== set);
    return sets.length > 0 ? { ...input, sets } : [];
  });
  return inputs.length > 0 ? { ...profile, inputs } : undefined;
}

function sourceNow(store: Store, path: string): string | undefined {
  const file = resolve(store.cwd, path);
  return existsSync(file) ? withoutByteOrderMark(readFileSync(file, 'utf8')) : undefined;
}

function refuseChanged(paths: string[]): void {
  if (paths.length === 0) return;
  throw new UsageError(
    `can't add to the profile, because this source has changed since it was recorded: ${paths.join(', ')}. Run without --set and --append to start again, or name another --profile.`,
  );
}

function join(earlier: Profile | undefined, latest: Profile): Profile {
  if (!earlier) return latest;
  const hashes = new Map(latest.files.map(({ path, hash }) => [path, hash]));
  refuseChanged(
    earlier.files.filter(({ path, hash }) => (hashes.get(path) ?? hash) !== hash).map(({ path }) => path),
  );
  const builder = new ProfileBuilder();
  for (const profile of [earlier, latest]) {
    builder.addProfile(profile);
    for (const note of profile.notes) builder.notes.add(note);
  }
  const { name, origin, details } = latest;
  return builder.build({
    name,
    origin,
    sets: [...new Set([...earlier.sets, ...latest.sets])],
    details: { ...earlier.details, ...details },
  });
}
