import type { Input, Profile } from '../profile/profile';
import { pathTotals } from './tally';

/** Who ran each path, as plain columns. */
export interface PathTally {
  /** How often it ran. */
  runs: number[];
  /** How many inputs ran it. */
  inputs: number[];
  /** The first of them, by index in the profile; 0 where there is none. */
  example: number[];
}

/** Returns a function that gives the tally of some path ids. */
export function tallyPaths(profile: Profile, inputs: Input[]): (ids: number[]) => PathTally {
  const totals = pathTotals(profile, inputs);
  const indexes = new Map(profile.inputs.map((input, index) => [input, index]));
  const example = new Uint32Array(profile.paths.length);
  for (const input of inputs.toReversed()) {
    const { ids, counts } = input.spectrum;
    const index = indexes.get(input)!;
    for (let at = 0; at < ids.length; at++) if (counts[at] > 0) example[ids[at]] = index;
  }
  return (ids) => ({
    runs: ids.map((id) => totals.runs[id]),
    inputs: ids.map((id) => totals.inputs[id]),
    example: ids.map((id) => example[id]),
  });
}
