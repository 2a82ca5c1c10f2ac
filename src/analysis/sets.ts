import { UsageError } from '../common/usage-error';
import { type Input, type Profile, setsOf } from '../profile/profile';
import { isPathless } from './counts';

export interface SetSize {
  name: string;
  inputs: number;
}

/** The named sets in the user's order, then `passed` and `failed`. */
export function listSets(profile: Profile): SetSize[] {
  const sizes = new Map([...profile.sets, 'passed', 'failed'].map((name) => [name, 0]));
  for (const input of profile.inputs) {
    for (const name of setsOf(input)) sizes.set(name, (sizes.get(name) ?? 0) + 1);
  }
  return [...sizes].map(([name, inputs]) => ({ name, inputs }));
}

/** Refuses a set that is unknown or empty. */
export function inputsOfSet(profile: Profile, set: string): Input[] {
  const inputs = profile.inputs.filter((input) => setsOf(input).includes(set));
  if (inputs.length > 0) return inputs;
  const sets = listSets(profile);
  const problem = sets.some(({ name }) => name === set)
    ? `the set "${set}" is empty`
    : `no set is named "${set}"`;
  const known = sets.map(({ name, inputs }) => `${name} (${inputs})`).join(', ');
  const meaning = set === 'failed' ? ': no input failed' : '';
  const isOneRun =
    profile.origin.kind === 'command' && profile.inputs.filter(({ kind }) => kind === 'input').length === 1;
  const advice = isOneRun
    ? ' It holds one input. Compare that with a git revision, as in `compare --base HEAD`, or record two sets with `run --set NAME`.'
    : '';
  throw new UsageError(
    `${problem} in the profile "${profile.name}"${meaning}. Its sets, with their sizes: ${known}.${advice}`,
  );
}

/** Refuses a profile of shared state, in which no code would seem to have run. */
export function requireCounts({ name, details }: Profile): void {
  if (!details?.shared) return;
  throw new UsageError(
    `the profile "${name}" is of shared state, and holds no counts. Name another with --profile.`,
  );
}

/** What counts for coverage: everything, or one set and the background work, such as loading. */
export function inputsForCoverage(profile: Profile, set?: string): Input[] {
  requireCounts(profile);
  if (set === undefined) return profile.inputs;
  const inputs = inputsOfSet(profile, set);
  // What was recorded here was no part of an imported run.
  if (isPathless(inputs)) return inputs;
  return [...profile.inputs.filter(({ kind }) => kind === 'background'), ...inputs];
}

/** The default sets, unless one of them is empty. */
export function comparableSets(profile: Profile): [string, string] | undefined {
  const pair = defaultSets(profile);
  const isEmpty = listSets(profile).some(({ name, inputs }) => pair.includes(name) && inputs === 0);
  return isEmpty ? undefined : pair;
}

/** The two sets that are compared when none are named. */
export function defaultSets({ sets }: Profile): [string, string] {
  return sets.length >= 2 ? [sets[0], sets[1]] : ['passed', 'failed'];
}
