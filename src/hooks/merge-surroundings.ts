import type { ProfileHeader } from '../profile/profile';
import { commandWithoutShard } from '../profile/shards';
import type { Surroundings } from './surroundings';

/** What change impact needs of several profiles together. Undefined unless each of them has it. */
export function mergedSurroundings(headers: ProfileHeader[]): Surroundings | undefined {
  const parts = headers.map(({ details }) => details?.surroundings as Surroundings | undefined);
  if (!parts.every((part) => part !== undefined)) return undefined;
  // Shards of one command are that command, which a rerun must not split again.
  const commands = parts
    .flatMap((part) => part.commands)
    .map((command) => JSON.stringify(commandWithoutShard(command)));
  const merged: Surroundings = {
    files: {},
    sources: {},
    reads: {},
    commands: [...new Set(commands)].map((command) => JSON.parse(command) as string[]),
    isWhole: parts.every(({ isWhole }) => isWhole),
  };
  for (const { files, sources, reads } of parts) {
    // No file has the empty fingerprint, so one on which the parts disagree counts as changed.
    for (const [path, print] of Object.entries(files)) {
      if ((merged.files[path] ??= print) !== print) merged.files[path] = '';
    }
    Object.assign(merged.sources, sources);
    for (const [key, paths] of Object.entries(reads)) {
      merged.reads[key] = [...new Set([...(merged.reads[key] ?? []), ...paths])];
    }
  }
  for (const path of Object.keys(merged.sources)) if (merged.files[path] === '') delete merged.sources[path];
  return merged;
}
