import type { Input, InputInfo, PathRef, Profile, ProfiledFile, ProfileHeader, Spectrum } from './profile';
import { NOTHING_RAN, SpectrumSum } from './spectrum-sum';

/** Counts by path id, on their way to becoming a spectrum. */
export type PathCounts = Map<number, number>;

export function addCount(counts: PathCounts, id: number, count: number): void {
  counts.set(id, (counts.get(id) ?? 0) + count);
}

const sum = new SpectrumSum();

export function toSpectrum(byId: PathCounts): Spectrum {
  byId.forEach((count, id) => sum.add(id, count));
  return sum.take();
}

export function toPathCounts({ ids, counts }: Spectrum): PathCounts {
  return new Map(Array.from(ids, (id, index) => [id, counts[index]]));
}

/** Gathers files, paths and inputs from any source into one profile. */
export class ProfileBuilder {
  readonly files: ProfiledFile[] = [];
  readonly paths: PathRef[] = [];
  readonly inputs: Input[] = [];
  readonly notes = new Set<string>();
  private readonly fileIndexes = new Map<string, number>();
  /** By file, then unit, then path number. */
  private readonly pathIds: Map<number, number>[][] = [];

  /** Returns the file's index. A file is added once for each content that it had. */
  addFile(file: ProfiledFile): number {
    const key = `${file.hash} ${file.path}`;
    let index = this.fileIndexes.get(key);
    if (index === undefined) {
      this.fileIndexes.set(key, (index = this.files.push(file) - 1));
      this.pathIds.push([]);
    }
    return index;
  }

  pathId(file: number, unit: number, number: number): number {
    const ids = (this.pathIds[file][unit] ??= new Map());
    let id = ids.get(number);
    if (id === undefined) ids.set(number, (id = this.paths.push({ file, unit, number }) - 1));
    return id;
  }

  addInput(info: InputInfo, ran: PathCounts | Spectrum = NOTHING_RAN): void {
    this.inputs.push({ ...info, spectrum: ran instanceof Map ? toSpectrum(ran) : ran });
  }

  /** Copies another profile's files and the given inputs of it. */
  addProfile(profile: Profile, inputs = profile.inputs): void {
    const files = profile.files.map((file) => this.addFile(file));
    const ids: number[] = [];
    for (const { spectrum, ...info } of inputs) {
      spectrum.ids.forEach((id, index) => {
        const { file, unit, number } = profile.paths[id];
        sum.add((ids[id] ??= this.pathId(files[file], unit, number)), spectrum.counts[index]);
      });
      this.addInput(info, sum.take());
    }
  }

  build(header: Omit<ProfileHeader, 'created' | 'notes'>): Profile {
    const { files, paths, inputs } = this;
    return { ...header, created: new Date().toISOString(), notes: [...this.notes], files, paths, inputs };
  }
}
