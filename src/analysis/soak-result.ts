import type { SoakObservation, SoakSeries } from '../inputs/soak/observations';
import type { Profile } from '../profile/profile';
import type { Suspect } from './comparison';

export interface SoakFinding extends SoakObservation {
  /** Best first: where failing iterations part from passing ones, or late from early, or what is kept is made. */
  suspects: Suspect[];
}

/** What `soak` returns, and what its profile keeps in `details.soak`. */
export interface SoakResult {
  /** The stored profile's name. */
  profile: string;
  /** Summed over the inputs; for a command, how often it ran. */
  iterations: number;
  /** False if there is any finding but drift. */
  passed: boolean;
  /** The run was cancelled, and this is what it had found. */
  interrupted: boolean;
  findings: SoakFinding[];
  series: SoakSeries[];
  notes: string[];
}

export function soakOf(profile: Pick<Profile, 'details'>): SoakResult | undefined {
  return profile.details?.soak as SoakResult | undefined;
}
