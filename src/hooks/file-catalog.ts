import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { displayPath } from '../common/files';
import { lastAtMost } from '../common/search';
import { messageOf } from '../common/usage-error';
import { codeName, hasProbes, modelName, type ProbeCache } from '../instrument/cache';
import type { ModelHeader } from '../instrument/model';
import type { ProfileBuilder } from '../profile/builder';
import { ProfiledFile } from '../profile/profile';

interface Model {
  file: ProfiledFile;
  bases: number[];
  /** The units that count in slots, by ascending first slot. Made when first needed. */
  slotted?: number[];
}

const UNUSED_ENTRIES_KEPT = 500;
const UNUSED_FOR_MS = 24 * 60 * 60 * 1000;

/** The files of one recording: finds their models by id, and turns slots into the profile's path ids. */
export class FileCatalog {
  private readonly models = new Map<string, Model | undefined>();
  private readonly fileIndexes = new Map<string, number>();
  /** By absolute path: the id of each file as it was found. */
  private readonly prepared = new Map<string, string>();

  constructor(
    private readonly root: string,
    private readonly cache: ProbeCache,
    private readonly builder: ProfileBuilder,
  ) {}

  /** Instruments a file unless it is cached, and reads its model. */
  prepare(file: string): ProfiledFile | undefined {
    let source: string;
    try {
      source = readFileSync(file, 'utf8');
    } catch (error) {
      return this.noteUnreadable(file, messageOf(error));
    }
    if (hasProbes(source)) return undefined;
    const probed = this.cache.probe(file, source);
    if (probed.id === undefined) return this.noteUnreadable(file, probed.problem);
    if (probed.model) this.addModel(Buffer.from(probed.model));
    this.prepared.set(file, probed.id);
    return this.modelOf(probed.id)?.file;
  }

  noteUnreadable(file: string, problem: string): undefined {
    this.builder.notes.add(`${displayPath(this.root, file)} runs as it is and is not counted: ${problem}`);
  }

  addModel(text: Buffer): void {
    const headerEnd = text.indexOf('\n');
    const { id, file, hash, bases } = JSON.parse(text.toString('utf8', 0, headerEnd)) as ModelHeader;
    const content = text.subarray(text.indexOf('\n', headerEnd + 1) + 1);
    this.models.set(id, {
      file: new ProfiledFile(displayPath(this.root, resolve(this.root, file)), hash, content),
      bases,
    });
  }

  /** Adds the prepared files of which no version ran. */
  addUnloaded(): void {
    const loaded = new Set(this.builder.files.map(({ path }) => path));
    for (const id of this.prepared.values()) {
      const file = this.modelOf(id)?.file;
      if (file && !loaded.has(file.path)) this.builder.addFile(file);
    }
  }

  /** -1 if the file is unknown. */
  pathIdAtSlot(id: string, slot: number): number {
    const model = this.modelOf(id);
    if (!model) return -1;
    const { bases } = model;
    const slotted = (model.slotted ??= [...bases.keys()]
      .filter((unit) => bases[unit] >= 0)
      .sort((a, b) => bases[a] - bases[b]));
    const unit = slotted[lastAtMost(slotted.length, (index) => bases[slotted[index]], slot)];
    return this.builder.pathId(this.indexOf(id, model), unit, slot - bases[unit]);
  }

  pathIdInTable(id: string, table: number, path: number): number {
    const model = this.modelOf(id);
    return model ? this.builder.pathId(this.indexOf(id, model), model.bases.indexOf(-1 - table), path) : -1;
  }

  /** Deletes old versions of files once many have piled up. */
  pruneCache(): void {
    const names = readdirSync(this.cache.dir);
    if (names.length <= 2 * this.prepared.size + UNUSED_ENTRIES_KEPT) return;
    const used = new Set([...this.prepared].flatMap(([file, id]) => [codeName(file), modelName(id)]));
    const isOld = (name: string): boolean =>
      Date.now() - (statSync(join(this.cache.dir, name), { throwIfNoEntry: false })?.mtimeMs ?? 0) >
      UNUSED_FOR_MS;
    for (const name of names) {
      if (used.has(name) || !isOld(name)) continue;
      rmSync(join(this.cache.dir, name), { force: true });
    }
  }

  private indexOf(id: string, { file }: Model): number {
    let index = this.fileIndexes.get(id);
    if (index === undefined) this.fileIndexes.set(id, (index = this.builder.addFile(file)));
    return index;
  }

  private modelOf(id: string): Model | undefined {
    if (!this.models.has(id)) {
      try {
        this.addModel(readFileSync(join(this.cache.dir, modelName(id))));
      } catch {
        this.models.set(id, undefined);
        this.builder.notes.add(
          `Counts are missing: a file's graphs were not in ${displayPath(this.root, this.cache.dir)}. Delete that folder, and run again.`,
        );
      }
    }
    return this.models.get(id);
  }
}
