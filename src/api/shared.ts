import { type SharedState, sharedStateOf } from '../analysis/shared/summary';
import { recordShared, type SharedOptions } from '../inputs/shared/record';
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
  return sharedStateOf(profile.details!.shared as SharedModel, profile.notes);
}
