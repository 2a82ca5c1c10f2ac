/** Adding a set, or more inputs, to a stored profile. */
import { UsageError } from '../common/usage-error';
import { ProfileBuilder } from './builder';
import type { Profile } from './profile';

export interface JoinOptions {
  set?: string;
  /** Keeps the profile's inputs, and adds to them. Without it, `set` replaces that set alone. */
  append?: boolean;
}

export function checkSetName(set?: string): void {
  if (set !== '' && set !== 'passed' && set !== 'failed') return;
  throw new UsageError(`a set can't be named "${set}"${set && ': that set follows from the outcomes'}.`);
}

/** Undefined if every input is replaced. */
export function whatStays(profile: Profile, { set, append }: JoinOptions): Profile | undefined {
  const inputs = profile.inputs.flatMap((input) => {
    if (append || !input.sets.includes(set!)) return input;
    const sets = input.sets.filter((name) => name !== set);
    return sets.length > 0 ? { ...input, sets } : [];
  });
  return inputs.length > 0 ? { ...profile, inputs } : undefined;
}

export function refuseChanged(paths: string[], advice: string): void {
  if (paths.length === 0) return;
  throw new UsageError(
    `can't add to the profile, because this source has changed since it was recorded: ${paths.join(', ')}. ${advice}`,
  );
}

/** `advice` says what to do if their source differs. */
export function joinProfiles(earlier: Profile | undefined, latest: Profile, advice: string): Profile {
  if (!earlier) return latest;
  const hashes = new Map(latest.files.map(({ path, hash }) => [path, hash]));
  const changed = earlier.files.filter(({ path, hash }) => (hashes.get(path) ?? hash) !== hash);
  refuseChanged(
    changed.map(({ path }) => path),
    advice,
  );
  const builder = new ProfileBuilder();
  for (const profile of [earlier, latest]) {
    builder.addProfile(profile);
    for (const note of profile.notes) builder.notes.add(note);
  }
  const { name, origin, details } = latest;
  const sets = [...new Set([...earlier.sets, ...latest.sets])];
  return builder.build({ name, origin, sets, details: { ...earlier.details, ...details } });
}
