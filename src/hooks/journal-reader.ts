import { closeSync, openSync, readdirSync, readSync, statSync, truncateSync } from 'node:fs';
import { sep } from 'node:path';
import { getOrAdd } from '../common/get-or-add';
import { lastAtMost } from '../common/search';
import type { ProfileBuilder } from '../profile/builder';
import type { InputInfo, Spectrum } from '../profile/profile';
import { SpectrumSum } from '../profile/spectrum-sum';
import type { FileCatalog } from './file-catalog';
import { JOURNAL_EXTENSION, type JournalRecord } from './journal';

const CHUNK = 2 ** 24;

/** What the journals said, by owner. */
export interface Recorded {
  counts: Map<string, Spectrum>;
  /** In the order of each owner's first report. */
  reported: Map<string, InputInfo>;
  reads: Map<string, Set<string>>;
}

interface JournalState {
  position: number;
  /** Ascending by key. */
  files: { key: number; id: string }[];
  /** By key; -1 if its file is unknown. */
  pathIds: Map<number, number>;
  /** Who was charged last, in a thread that has begun and not ended. */
  inFlight?: string;
  hasEnded?: true;
}

/** Reads a session's journals, going on from where it stopped. */
export class JournalReader {
  private readonly journals = new Map<string, JournalState>();
  private readonly sum = new SpectrumSum();
  /** Whether any of the project ran. */
  sawProbes = false;

  constructor(
    private readonly dir: string,
    private readonly catalog: FileCatalog,
    private readonly builder: ProfileBuilder,
  ) {}

  /** The owners that were being charged in threads that never ended. */
  get unfinished(): Set<string> {
    return new Set([...this.journals.values()].flatMap(({ inFlight }) => inFlight ?? []));
  }

  /**
   * `ahead` passes over the journals of threads that have ended, to which little is ever added. With `discard`, a
   * long journal is emptied once read; no thread may be writing then.
   */
  read(into: Recorded, manner?: 'ahead' | 'discard'): void {
    const names = readdirSync(this.dir).filter((name) => name.endsWith(JOURNAL_EXTENSION));
    for (const name of names.sort()) {
      let state = this.journals.get(name);
      if (!state) this.journals.set(name, (state = { position: 0, files: [], pathIds: new Map() }));
      if (manner === 'ahead' && state.hasEnded) continue;
      const path = this.dir + sep + name;
      const { size } = statSync(path);
      if (size === state.position) continue;
      for (const line of newLines(path, size, state))
        this.apply(JSON.parse(line) as JournalRecord, state, into);
      if (manner === 'discard' && state.position > CHUNK / 4 && statSync(path).size === state.position)
        truncateSync(path, (state.position = 0));
    }
  }

  private apply(record: JournalRecord, state: JournalState, { counts, reported, reads }: Recorded): void {
    switch (record.type) {
      case 'begin':
        state.inFlight = record.owner;
        return;
      case 'end':
        state.inFlight = undefined;
        state.hasEnded = true;
        return;
      case 'file':
        this.sawProbes = true;
        if (record.model) this.catalog.addModel(Buffer.from(record.model));
        state.files.push({ key: record.key, id: record.id });
        return;
      case 'table':
        state.pathIds.set(record.key, this.catalog.pathIdInTable(record.id, record.table, record.path));
        return;
      case 'counts': {
        if (!state.hasEnded) state.inFlight = record.next;
        const { owner } = record;
        for (const file of record.reads ?? []) getOrAdd(reads, owner, () => new Set()).add(file);
        if (record.counts.length > 0) counts.set(owner, this.added(counts.get(owner), record.counts, state));
        return;
      }
      case 'report':
        reported.set(record.owner, record.info);
        return;
      case 'note':
        this.builder.notes.add(record.text);
        return;
      case 'unreadable':
        this.catalog.noteUnreadable(record.file, record.problem);
    }
  }

  private added(earlier: Spectrum | undefined, byKey: number[], state: JournalState): Spectrum {
    const sum = this.sum.addSpectrum(earlier);
    for (let index = 0; index < byKey.length; index += 2) {
      const id = this.pathId(state, byKey[index]);
      if (id >= 0) sum.add(id, byKey[index + 1]);
    }
    return sum.take();
  }

  private pathId({ files, pathIds }: JournalState, key: number): number {
    let id = pathIds.get(key);
    if (id === undefined) {
      const file = files[lastAtMost(files.length, (index) => files[index].key, key)];
      pathIds.set(key, (id = this.catalog.pathIdAtSlot(file.id, key - file.key)));
    }
    return id;
  }
}

/** The whole lines after `state.position`. A line that was cut short stays unread. */
function* newLines(path: string, size: number, state: { position: number }): Generator<string> {
  const descriptor = openSync(path, 'r');
  try {
    for (let length = CHUNK; state.position < size;) {
      const chunk = Buffer.allocUnsafe(Math.min(length, size - state.position));
      const end = chunk
        .subarray(0, readSync(descriptor, chunk, 0, chunk.length, state.position))
        .lastIndexOf('\n');
      if (end >= 0) {
        state.position += end + 1;
        yield* chunk.toString('utf8', 0, end).split('\n');
      } else if (chunk.length === length) length *= 2;
      else return;
    }
  } finally {
    closeSync(descriptor);
  }
}
