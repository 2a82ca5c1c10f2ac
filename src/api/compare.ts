import { compareSets } from '../analysis/compare';
import type { Comparison } from '../analysis/comparison';
import { defaultSets } from '../analysis/sets';
import type { Profile } from '../profile/profile';
import { openProfile, type StoreOptions } from './store';

export { compareInputs, compareSets } from '../analysis/compare';
export type { Comparison, Divergence, DivergenceKind, PrefixStep, Suspect } from '../analysis/comparison';
export type { NamedInputs } from '../analysis/contrast';
export { rankSuspects } from '../analysis/ranking';
export { comparisonText, type ComparisonTextOptions } from '../report/compare-text';

export interface CompareOptions extends StoreOptions {
  /** A, then B. Default: the first two named sets, else `passed` and `failed`. */
  sets?: [string, string];
}

/** Where set B's behaviour parts from set A's, in the stored profile or in one that is open already. */
export function compare(options: CompareOptions = {}, profile: Profile = openProfile(options)): Comparison {
  return compareSets(profile, ...(options.sets ?? defaultSets(profile)));
}
