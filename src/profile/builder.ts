import type { Input, InputInfo, PathRef, Profile, ProfiledFile, ProfileHeader, Spectrum } from './profile';

/** Counts by path id, on their way to becoming a spectrum. */
export type PathCounts = Map<number, number>;

export function addCount(counts: PathCounts, id: number, count: number): void {
  counts.set(id, (counts.get(id) ?? 0) + count);
}

export function toSpectrum(byId: PathCounts): Spectrum {
  const ran: number[] = [];
  byId.forEach((count, id) => count !== 0 && ran.push(id));
  const ids = new Uint32Array(ran).sort();
  const counts = new Float64Array(ids.length);
  for (let index = 0; index < ids.length; index++) counts[index] = byId.get(ids[index])!;
  return { ids, counts };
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

  addInput(info: InputInfo, counts: PathCounts): void {
    this.inputs.push({ ...info, spectrum: toSpectrum(counts) });
  }

  /** Copies another profile's files and the given inputs of it. */
  addProfile(profile: Profile, inputs = profile.inputs): void {
    const files = profile.files.map((file) => this.addFile(file));
    const ids: number[] = [];
    for (const { spectrum, ...info } of inputs) {
      const counts: PathCounts = new Map();
      spectrum.ids.forEach((id, index) => {
        const { file, unit, number } = profile.paths[id];
        addCount(counts, (ids[id] ??= this.pathId(files[file], unit, number)), spectrum.counts[index]);
      });
      this.addInput(info, counts);
    }
  }

  build(header: Omit<ProfileHeader, 'created' | 'notes'>): Profile {
    const { files, paths, inputs } = this;
    return { ...header, created: new Date().toISOString(), notes: [...this.notes], files, paths, inputs };
  }
}
