/** A small set of inputs that keeps a profile's coverage, and the order that gains it fastest. */
import { addTo } from '../../common/group-by';
import { spelledKey } from '../../graph/spelled';
import { testDetailsOf } from '../../hooks/runners/test-details';
import type { Input, Profile } from '../../profile/profile';
import { pathById, unitOfPath } from '../counts';

export type Criterion = 'statements' | 'branches' | 'paths';

export interface CoverageOrder {
  criterion: Criterion;
  /** `gain` is what an input adds to those before it; `covered` includes it. */
  inputs: { name: string; file?: string; gain: number; covered: number }[];
  /** What all inputs cover together. */
  covered: number;
  /** Inputs in the profile. */
  total: number;
}

/** Every input, each time the one that adds most. Those that add nothing come last, in their own order. */
export function orderByCoverage(profile: Profile, criterion: Criterion): CoverageOrder {
  const cover = coverOf(profile, criterion);
  const chosen = new Set(greedy(cover));
  return describe(cover, [...new Set([...chosen, ...cover.items.keys()])], criterion);
}

/** The greedy choice, less any input that later ones made needless. */
export function smallestSubset(profile: Profile, criterion: Criterion): CoverageOrder {
  const cover = coverOf(profile, criterion);
  const chosen = greedy(cover);
  const holders = new Map<number, number>();
  const hold = (input: Input, by: number): void => {
    for (const item of cover.items.get(input)!) holders.set(item, (holders.get(item) ?? 0) + by);
  };
  for (const input of chosen) hold(input, 1);
  const needed = chosen.toReversed().filter((input) => {
    if (cover.items.get(input)!.some((item) => holders.get(item) === 1)) return true;
    hold(input, -1);
    return false;
  });
  return describe(cover, needed.reverse(), criterion);
}

interface Cover {
  /** What each input covers, with the loading and hooks that run for it, beyond what is `given`. */
  items: Map<Input, Uint32Array>;
  /** How much is covered whichever inputs run. */
  given: number;
  /** Items are numbered from 0 up to this. */
  size: number;
}

function coverOf(profile: Profile, criterion: Criterion): Cover {
  const numbers = new Map<string, number>();
  const byPath = profile.paths.map(({ file, unit }, id) =>
    keysOf(profile, id, criterion).map((each) => {
      const key = `${file} ${unit} ${each}`;
      if (!numbers.has(key)) numbers.set(key, numbers.size);
      return numbers.get(key)!;
    }),
  );
  const lastTurns = new Uint32Array(numbers.size);
  let turn = 0;
  /** Each item once. A set for each input would take most of the time. */
  const itemsOf = (inputs: Input[]): Uint32Array => {
    const items: number[] = [];
    turn++;
    for (const { spectrum } of inputs) {
      const { ids, counts } = spectrum;
      for (let index = 0; index < ids.length; index++) {
        if (counts[index] <= 0) continue;
        for (const item of byPath[ids[index]]) {
          if (lastTurns[item] !== turn) items.push(item);
          lastTurns[item] = turn;
        }
      }
    }
    return new Uint32Array(items);
  };

  const setUps = new Map<string | undefined, Input[]>();
  for (const input of profile.inputs)
    if (input.kind === 'background') addTo(setUps, testDetailsOf(input) && input.file, input);
  const given = itemsOf(setUps.get(undefined) ?? []);
  const isGiven = new Uint8Array(numbers.size);
  for (const item of given) isGiven[item] = 1;
  const items = new Map<Input, Uint32Array>();
  for (const input of profile.inputs.filter(
    ({ kind, outcome }) => kind === 'input' && outcome !== 'skipped',
  )) {
    const titles = testDetailsOf(input)?.titles;
    const runsFor = (setUp: Input): boolean =>
      testDetailsOf(setUp)!
        .titles.slice(0, -1)
        .every((title, depth) => titles![depth] === title);
    const all = [input, ...((titles && input.file && setUps.get(input.file)?.filter(runsFor)) || [])];
    items.set(
      input,
      itemsOf(all).filter((item) => !isGiven[item]),
    );
  }
  return { items, given: given.length, size: numbers.size };
}

function keysOf(profile: Profile, id: number, criterion: Criterion): (string | number)[] {
  const path = pathById(profile, id);
  if (criterion !== 'paths') return criterion === 'statements' ? path.statements : path.arms;
  const { conditions, kind } = unitOfPath(profile, id);
  if (conditions.length === 0) return kind === 'function' && path.ending !== 'interrupted' ? [''] : [];
  const spelled = path.arms.length > 0 && spelledKey(path, conditions);
  return spelled ? [spelled.key || spelled.sinceCatch] : [];
}

/** Gains only fall, so an input is counted again only when its last count would make it the best. */
function greedy({ items, size }: Cover): Input[] {
  const byGain: Input[][] = [];
  for (const [input, { length }] of [...items].reverse()) (byGain[length] ??= []).push(input);
  const isCovered = new Uint8Array(size);
  const chosen: Input[] = [];
  for (let best = byGain.length - 1; best > 0; best--) {
    for (const input of byGain[best]?.reverse() ?? []) {
      let gain = 0;
      for (const item of items.get(input)!) gain += 1 - isCovered[item];
      if (gain < best) (byGain[gain] ??= []).push(input);
      else {
        chosen.push(input);
        for (const item of items.get(input)!) isCovered[item] = 1;
      }
    }
  }
  return chosen;
}

function describe({ items, given }: Cover, order: Input[], criterion: Criterion): CoverageOrder {
  const covered = new Set<number>();
  const inputs = order.map((input) => {
    const before = covered.size;
    for (const item of items.get(input)!) covered.add(item);
    return { name: input.name, file: input.file, gain: covered.size - before, covered: given + covered.size };
  });
  return { criterion, inputs, covered: given + covered.size, total: items.size };
}
