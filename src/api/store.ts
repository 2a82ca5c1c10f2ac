import type { Profile } from '../profile/profile';
import { Store, type StoreOptions } from '../profile/store';

export type { Position, Span } from '../common/lines';
export { UsageError } from '../common/usage-error';
export type { Path, Step } from '../graph/decode';
export { pathsOf } from '../graph/paths';
export type { Unit } from '../graph/unit';
export { recoverRecordings } from '../inputs/recovery';
export { type Input, type Outcome, type Profile, type ProfiledFile, setsOf } from '../profile/profile';
export { readProfileFile, type StoreOptions } from '../profile/store';

/** The newest profile in the store, or the one that `options.profile` names. */
export function openProfile(options: StoreOptions = {}): Profile {
  return new Store(options).read(options.profile);
}

/** The names of the stored profiles, newest first. */
export function listProfiles(options: StoreOptions = {}): string[] {
  return new Store(options).names();
}
