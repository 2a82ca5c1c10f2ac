import type { Origin, ProfileHeader } from './profile';

/** Part `index`, from 1, of a run in `count` parts. */
export interface Shard {
  index: number;
  count: number;
}

export const MAX_SHARDS = 99_999;
const LISTED_SHARDS = 20;

/** As Jest, Vitest and Playwright spell it, and node:test's `--test-shard`. */
const SHARD_OPTION = /(?:^|\s)--(?:test-)?shard[=\s](\d{1,5})\/(\d{1,5})(?=\s|$)/;
const SHARD_NOTE = /^Shards? \d.* (missing|more than once)/;

/** The shards in a profile: one of ours, one of a test runner's, or those of an earlier merge. */
export function shardsOf({ details, origin }: ProfileHeader): Shard[] {
  if (details?.shard) return [details.shard as Shard];
  if (details?.shards) return details.shards as Shard[];
  const match = origin.kind === 'command' && SHARD_OPTION.exec(origin.command.join(' '));
  return match ? [{ index: Number(match[1]), count: Number(match[2]) }] : [];
}

/** The origin of the whole run. */
export function withoutShard(origin: Origin): Origin {
  return origin.kind === 'command' ? { ...origin, command: commandWithoutShard(origin.command) } : origin;
}

export function commandWithoutShard(command: string[]): string[] {
  return command.flatMap((word, index, words) => {
    const isPair = (at: number): boolean =>
      /^--(test-)?shard$/.test(words[at]) && /^\d+\/\d+$/.test(words[at + 1]);
    if (isPair(index) || isPair(index - 1)) return [];
    return SHARD_OPTION.test(word) ? word.replace(SHARD_OPTION, '') || [] : word;
  });
}

/** For each number of parts that was seen, the parts that were not. */
export function missingShards(shards: Shard[]): Shard[] {
  const seen = new Set(shards.map(spelled));
  return [...new Set(shards.map(({ count }) => count))]
    .flatMap((count) => Array.from({ length: count }, (_, index) => ({ index: index + 1, count })))
    .filter((shard) => !seen.has(spelled(shard)));
}

/** `of` names the package, if several are merged. */
export function shardNotes(shards: Shard[], of: string): string[] {
  const names = shards.map(spelled);
  const repeated = [...new Set(names.filter((name, index) => names.indexOf(name) < index))];
  const note = (list: string[], what: string): string[] => {
    const [noun, verb] = list.length === 1 ? ['Shard', 'is'] : ['Shards', 'are'];
    const more = list.length > LISTED_SHARDS ? ` and ${list.length - LISTED_SHARDS} more` : '';
    const named = list.slice(0, LISTED_SHARDS).join(', ') + more;
    return list.length === 0 ? [] : [`${noun} ${named}${of && ` of ${of}`} ${verb} ${what}.`];
  };
  return [
    ...note(missingShards(shards).map(spelled), 'missing, so some inputs and their coverage are too'),
    ...note(repeated, 'here more than once, so some inputs are too'),
  ];
}

/** True for a note that a later merge may make untrue. */
export const isShardNote = (note: string): boolean => SHARD_NOTE.test(note);

const spelled = ({ index, count }: Shard): string => `${index}/${count}`;
