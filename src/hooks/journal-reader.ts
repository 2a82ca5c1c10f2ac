import { closeSync, fstatSync, openSync, readdirSync, readSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { lastAtMost } from '../common/search';
import { addCount, type PathCounts, type ProfileBuilder } from '../profile/builder';
import type { InputInfo } from '../profile/profile';
import type { FileCatalog } from './file-catalog';
import { JOURNAL_EXTENSION, type JournalRecord } from './journal';

const CHUNK = 2 ** 24;

/** What the journals said, by owner. */
export interface Recorded {
  counts: Map<string, PathCounts>;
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

  /** With `discard`, a long journal is emptied once read; no thread may be writing then. */
  read(into: Recorded, discard = false): void {
    const names = readdirSync(this.dir).filter((name) => name.endsWith(JOURNAL_EXTENSION));
    for (const name of names.sort()) {
      let state = this.journals.get(name);
      if (!state) this.journals.set(name, (state = { position: 0, files: [], pathIds: new Map() }));
      for (const line of newLines(join(this.dir, name), state))
        this.apply(JSON.parse(line) as JournalRecord, state, into);
      if (discard && state.position > CHUNK / 4 && statSync(join(this.dir, name)).size === state.position) {
        truncateSync(join(this.dir, name), (state.position = 0));
      }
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
        if (record.reads) reads.set(owner, new Set([...(reads.get(owner) ?? []), ...record.reads]));
        if (record.counts.length === 0) return;
        let sum = counts.get(owner);
        if (!sum) counts.set(owner, (sum = new Map()));
        for (let index = 0; index < record.counts.length; index += 2) {
          const id = this.pathId(state, record.counts[index]);
          if (id >= 0) addCount(sum, id, record.counts[index + 1]);
        }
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
function* newLines(path: string, state: { position: number }): Generator<string> {
  const descriptor = openSync(path, 'r');
  try {
    const { size } = fstatSync(descriptor);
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
