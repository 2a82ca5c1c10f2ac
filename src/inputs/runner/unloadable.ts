import { displayPath } from '../../common/files';
import { type ErrorPlace, UsageError } from '../../common/usage-error';
import type { Plan } from '../file/plan';
import type { Failure } from '../worker/protocol';
import { FailureWriter } from './secrets';

/** The error for something that can't load: at the place of the fault if that is known, else where it is named. */
export function loadError(
  root: string,
  subject: string,
  named: ErrorPlace,
  failure: Failure,
  env = {},
): UsageError {
  // This message is printed and not stored, so it is enough to take the values out.
  const detail = new FailureWriter(root, env).detail(failure);
  const place = failure.place ? { ...failure.place, file: displayPath(root, failure.place.file) } : named;
  return new UsageError(`${subject} ${failure.summary}${detail}`, place);
}

export function targetError(
  root: string,
  { target, file, placeOf }: Pick<Plan, 'target' | 'file' | 'placeOf'>,
  failure: Failure,
  env = {},
): UsageError {
  if (target.kind === 'command')
    return loadError(root, `"${target.words[0]}"`, placeOf('command'), failure, env);
  const subject = target.exported ? displayPath(root, target.exported.file) : file;
  return loadError(root, subject, placeOf('function'), failure, env);
}
