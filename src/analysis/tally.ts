import type { Input, Profile, Spectrum } from '../profile/profile';

/** By path id: how many inputs ran it, and how often in all. Counts that were taken back are no runs. */
export interface Totals {
  inputs: Uint32Array;
  runs: Float64Array;
}

export function pathTotals({ paths }: Profile, inputs: Input[]): Totals {
  const totals = { inputs: new Uint32Array(paths.length), runs: new Float64Array(paths.length) };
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

/** The spectra turned round: who ran each path. A question about a few paths then reads only their inputs. */
export class Runners {
  /** A path's inputs are `members[starts[id]]` up to `members[starts[id + 1]]`. Flat, for the processor's cache. */
  private readonly starts: Uint32Array;
  private readonly members: Uint32Array;
  /** By input; all zero between questions. */
  private readonly masks: Int32Array;
  private readonly touched: Uint32Array;

  /** An input is an index into `spectra`. */
  constructor(pathCount: number, spectra: Spectrum[], isRun: (count: number) => boolean) {
    const starts = (this.starts = new Uint32Array(pathCount + 1));
    for (const { ids, counts } of spectra) {
      for (let index = 0; index < ids.length; index++) if (isRun(counts[index])) starts[ids[index] + 1]++;
    }
    for (let id = 1; id < starts.length; id++) starts[id] += starts[id - 1];
    const members = (this.members = new Uint32Array(starts.at(-1)!));
    const next = starts.slice();
    spectra.forEach(({ ids, counts }, input) => {
      for (let index = 0; index < ids.length; index++)
        if (isRun(counts[index])) members[next[ids[index]]++] = input;
    });
    this.masks = new Int32Array(spectra.length);
    this.touched = new Uint32Array(spectra.length);
  }

  /** Visits the index of each input that ran any of the paths, with the union of their `bitsByPath`, which are not 0. */
  forEach(ids: number[], bitsByPath: number[], visit: (input: number, bits: number) => void): void {
    const { starts, members, masks, touched } = this;
    let size = 0;
    for (let index = 0; index < ids.length; index++) {
      const bits = bitsByPath[index];
      for (let at = starts[ids[index]], end = starts[ids[index] + 1]; at < end; at++) {
        const input = members[at];
        if (masks[input] === 0) touched[size++] = input;
        masks[input] |= bits;
      }
    }
    for (let index = 0; index < size; index++) {
      const input = touched[index];
      visit(input, masks[input]);
      masks[input] = 0;
    }
  }

  /** The indexes of the inputs that ran any of the paths, path by path. */
  ofAny(ids: number[]): number[] {
    const inputs: number[] = [];
    this.forEach(
      ids,
      ids.map(() => 1),
      (input) => inputs.push(input),
    );
    return inputs;
  }
}
