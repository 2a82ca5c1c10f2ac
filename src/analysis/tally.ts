import type { Input, Profile } from '../profile/profile';

/** Path ids that are counted together, such as all that share a prefix or run a statement. */
export type Group = number[];

/** Counts groups of paths input by input, in time that grows in line with the spectra. */
export class GroupCounter {
  /** A path's groups are `members[starts[id]]` up to `members[starts[id + 1]]`. Flat, for the processor's cache. */
  private readonly starts: Uint32Array;
  private readonly members: Uint32Array;

  constructor(
    profile: Profile,
    private readonly groups: Group[],
  ) {
    const starts = (this.starts = new Uint32Array(profile.paths.length + 1));
    for (const ids of groups) for (const id of ids) starts[id + 1]++;
    for (let id = 1; id < starts.length; id++) starts[id] += starts[id - 1];
    const members = (this.members = new Uint32Array(starts.at(-1)!));
    const next = starts.slice();
    groups.forEach((ids, group) => {
      for (const id of ids) members[next[id]++] = group;
    });
  }

  /** Calls `visit` for each input's index and each group that it ran. Counts that were taken back are no runs. */
  forEachRun(inputs: Input[], visit: (group: number, count: number, input: number) => void): void {
    const { starts, members } = this;
    const sums = new Float64Array(this.groups.length);
    const touched = new Uint32Array(this.groups.length);
    for (let input = 0; input < inputs.length; input++) {
      const { ids, counts } = inputs[input].spectrum;
      let size = 0;
      for (let index = 0; index < ids.length; index++) {
        const count = counts[index];
        if (count <= 0) continue;
        for (let at = starts[ids[index]], end = starts[ids[index] + 1]; at < end; at++) {
          const group = members[at];
          if (sums[group] === 0) touched[size++] = group;
          sums[group] += count;
        }
      }
      for (let index = 0; index < size; index++) {
        visit(touched[index], sums[touched[index]], input);
        sums[touched[index]] = 0;
      }
    }
  }

  totals(inputs: Input[]): Totals {
    const totals = emptyTotals(this.groups.length);
    this.forEachRun(inputs, (group, count) => {
      totals.inputs[group]++;
      totals.runs[group] += count;
    });
    return totals;
  }
}

/** By group or by path id: how many inputs ran it, and how often in all. */
export interface Totals {
  inputs: Uint32Array;
  runs: Float64Array;
}

export function pathTotals(profile: Profile, inputs: Input[]): Totals {
  const totals = emptyTotals(profile.paths.length);
  for (const { spectrum } of inputs) {
    const { ids, counts } = spectrum;
    for (let index = 0; index < ids.length; index++) {
      if (counts[index] <= 0) continue;
      totals.inputs[ids[index]]++;
      totals.runs[ids[index]] += counts[index];
    }
  }
  return totals;
}

function emptyTotals(size: number): Totals {
  return { inputs: new Uint32Array(size), runs: new Float64Array(size) };
}
