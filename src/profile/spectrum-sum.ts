import type { Spectrum } from './profile';

export const NOTHING_RAN: Spectrum = { ids: new Uint32Array(0), counts: new Float64Array(0) };

/** Adds up counts in one array by path id, so that no input needs a map of its own. */
export class SpectrumSum {
  private counts = new Float64Array(1024);
  private ids: number[] = [];

  add(id: number, count: number): void {
    if (id >= this.counts.length) {
      const fewer = this.counts;
      (this.counts = new Float64Array(2 * id)).set(fewer);
    }
    if (this.counts[id] === 0) this.ids.push(id);
    this.counts[id] += count;
  }

  addSpectrum({ ids, counts }: Spectrum = NOTHING_RAN, times = 1): this {
    for (let index = 0; index < ids.length; index++) this.add(ids[index], counts[index] * times);
    return this;
  }

  /** Starts again from nothing. */
  take(): Spectrum {
    const ids = new Uint32Array(this.ids).sort();
    const counts = new Float64Array(ids.length);
    this.ids = [];
    let size = 0;
    // Skips an id whose sum came back to zero, and the second mention of one that then rose again.
    for (let index = 0; index < ids.length; index++) {
      const id = ids[index];
      if (this.counts[id] === 0) continue;
      ids[size] = id;
      counts[size++] = this.counts[id];
      this.counts[id] = 0;
    }
    return size === ids.length ? { ids, counts } : { ids: ids.slice(0, size), counts: counts.slice(0, size) };
  }
}
