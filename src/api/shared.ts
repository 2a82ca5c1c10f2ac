import { type SharedState, sharedStateOf } from '../analysis/shared/summary';
import { recordShared, type SharedOptions } from '../inputs/shared/record';
import type { Profile } from '../profile/profile';
import type { SharedModel } from '../profile/shared/model';
import { Store } from '../profile/store';

export type { SharedState } from '../analysis/shared/summary';
export { isInputsFile as isSharedInputsFile, type SharedOptions } from '../inputs/shared/record';
export type { Hazard, HazardStep, SharedModel } from '../profile/shared/model';
export { sharedText } from '../report/shared/text';

/** Records shared state from a program, or reads it from ArchViMP's files, and stores it as a profile. */
export async function shared(options: SharedOptions): Promise<SharedState> {
  const profile = await recordShared(options);
  new Store(options).write(profile);
  return sharedStateIn(profile)!;
}

/** Undefined for a profile that holds no shared state. */
export function sharedStateIn({ details, notes }: Profile): SharedState | undefined {
  return details?.shared ? sharedStateOf(details.shared as SharedModel, notes) : undefined;
}
