import { type InputsOptions, recordInputs } from '../inputs/file/record';
import { type ProfileResult, resultOf } from '../inputs/file/result';
import { Store } from '../profile/store';

export { checkInputsText, type InputsProblem } from '../inputs/file/check-text';
export { outlineInputsText } from '../inputs/file/outline';
export { type InputsOptions, recordInputs } from '../inputs/file/record';
export type { ProfileResult } from '../inputs/file/result';
export { type InputsFile, inputsJsonSchema } from '../inputs/file/schema';
export { profileText } from '../report/profile-text';

/** Runs the inputs of an inputs file and stores the profile. Failing inputs are data, not errors. */
export async function profile(options: InputsOptions): Promise<ProfileResult> {
  const recorded = await recordInputs(options, true);
  options.signal?.throwIfAborted();
  new Store(options).write(recorded);
  return resultOf(recorded);
}
