import { resolve } from 'node:path';
import type { Place } from '../analysis/coverage';
import { type InputList, inputListOf } from '../analysis/input-list';
import { displayPath } from '../common/files';
import { UsageError } from '../common/usage-error';
import type { Profile } from '../profile/profile';
import { openProfile, type StoreOptions } from './store';

export type { InputList, ListedInput } from '../analysis/input-list';
export { type LineRuns, lineRuns } from '../analysis/line-runs';
export { inputsOfSet, listSets, type SetSize } from '../analysis/sets';
export { inputsText } from '../report/inputs-text';

export interface ListInputsOptions extends StoreOptions {
  /** Only the inputs that ran this line: a place, or `FILE:LINE`. */
  at?: Place | string;
}

export function listInputs(options: ListInputsOptions = {}): InputList {
  const at = typeof options.at === 'string' ? parsePlace(options.at) : options.at;
  const profile = openProfile(options);
  return inputListOf(profile, at && placeInProfile(profile, at, resolve(options.cwd ?? '.')));
}

/** Takes a column too, so that a place can be pasted from a stack trace. */
function parsePlace(text: string): Place {
  const [, file, line] = /^(.+?):(\d+)(?::\d+)?$/.exec(text.trim()) ?? [];
  if (!file) throw new UsageError(`--at takes FILE:LINE, such as src/age.js:12, not "${text}".`);
  return { file, line: Number(line) };
}

function placeInProfile({ name, files }: Profile, place: Place, cwd: string): Place {
  const file = displayPath(cwd, resolve(cwd, place.file.replaceAll('\\', '/')));
  const versions = files.filter(({ path }) => path === file);
  if (versions.length === 0) {
    const ending = `/${file.split('/').at(-1)!.toLowerCase()}`;
    const alike = files.find(({ path }) => `/${path.toLowerCase()}`.endsWith(ending));
    const hint = alike ? ` Did you mean ${alike.path}?` : '';
    throw new UsageError(`this file is not in the profile "${name}".${hint}`, { file });
  }
  const last = Math.max(...versions.map(({ lines, source }) => lines.lineAt(source.length - 1)));
  if (!(Number.isInteger(place.line) && place.line >= 1 && place.line <= last)) {
    throw new UsageError(`there is no line ${place.line}: as profiled, its lines are 1 to ${last}.`, {
      file,
    });
  }
  return { file, line: place.line };
}
