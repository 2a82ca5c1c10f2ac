import type { Input, Profile } from '../profile/profile';
import { pathTotals } from './tally';

/** Who ran each path, as plain columns by path id. */
export interface PathTally {
  /** How often it ran. */
  runs: number[];
  /** How many inputs ran it. */
  inputs: number[];
  /** The first of them, by index in the profile; 0 where there is none. */
  example: number[];
}

export function tallyPaths(profile: Profile, inputs: Input[]): PathTally {
  const totals = pathTotals(profile, inputs);
  const indexes = new Map(profile.inputs.map((input, index) => [input, index]));
  const example = profile.paths.map(() => 0);
  for (const input of inputs.toReversed()) {
    const { ids, counts } = input.spectrum;
    const index = indexes.get(input)!;
    for (let at = 0; at < ids.length; at++) if (counts[at] > 0) example[ids[at]] = index;
  }
  return { runs: [...totals.runs], inputs: [...totals.inputs], example };
}
