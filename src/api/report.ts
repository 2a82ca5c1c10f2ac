import type { Profile } from '../profile/profile';

export interface ReportDataOptions {
  /** The sets to compare, A then B. Default: those of `compare`, if the profile has two. */
  sets?: [string, string];
}

/** What the page shows of a profile, as the bytes of a `show` message. */
export function reportData(profile: Profile, options: ReportDataOptions = {}): Uint8Array {
  return new TextEncoder().encode(JSON.stringify({ name: profile.name, sets: options.sets }));
}
