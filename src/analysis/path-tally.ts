import type { Input, Profile } from '../profile/profile';

const EXAMPLES = 3;

/** Who ran each path, as columns by path id. */
export interface PathTally {
  /** How often it ran. */
  runs: number[];
  /** How many inputs ran it. */
  inputs: number[];
  /** The first few of them, by index in the profile. */
  examples: number[][];
}

export function tallyPaths(profile: Profile, inputs: Input[]): PathTally {
  const runs = profile.paths.map(() => 0);
  const runners = profile.paths.map(() => 0);
  const examples = profile.paths.map((): number[] => []);
  const indexes = new Map(profile.inputs.map((input, index) => [input, index]));
  for (const input of inputs) {
    const { ids, counts } = input.spectrum;
    for (let index = 0; index < ids.length; index++) {
      if (counts[index] <= 0) continue;
      const id = ids[index];
      runs[id] += counts[index];
      if (runners[id]++ < EXAMPLES) examples[id].push(indexes.get(input)!);
    }
  }
  return { runs, inputs: runners, examples };
}
