import { type Counters, type Layout, newCounters, slotCount } from './counters';
import { RUNTIME } from './names';
import {
  ArrayBuffer,
  defineProperty,
  dictionary,
  Float64Array,
  push,
  SharedArrayBuffer,
  Uint8Array,
} from './primordials';

const { compare } = Buffer;

/** Memory that another thread counts in: a file's slots (table -1), or an array of one of its tables. */
export interface SharedCounts {
  id: string;
  layout: Layout;
  table: number;
  counts: Float64Array;
}

/** Counts leave the runtime under keys, each of which stands for one path in this thread. */
export interface RuntimeListener {
  /** The file's slots have the keys from `firstKey` on. */
  onFile(id: string, firstKey: number, embedded: string | undefined): void;
  onTablePath(key: number, id: string, table: number, path: number): void;
  /** If set, counters are made in shared memory and given away, and this thread never reads them. */
  share?: (counts: SharedCounts) => void;
}

interface OpenFile {
  id: string;
  layout: Layout;
  firstKey: number;
  counters: Counters;
  scannedBytes: Uint8Array;
  zeros: Uint8Array;
  tableKeys: Record<number, number | undefined>[];
}

/** One thread's counters. Probes reach it as the global `__cov`. */
export class Runtime {
  private readonly files: OpenFile[] = [];
  private readonly filesById = dictionary<OpenFile>();
  private readonly adopted: (SharedCounts & { file: OpenFile; seen: Float64Array })[] = [];
  private nextKey = 0;
  private zeros = new ArrayBuffer(0);
  private shieldInHand: object | undefined;

  constructor(private readonly listener: RuntimeListener) {}

  exposeTo(global: object): void {
    defineProperty(global, RUNTIME, { value: this });
  }

  /** A file's first probe. Each copy of a module that is loaded gets the same counters. */
  open(id: string, scanned: number, flagged: number[], tables: number, embedded?: string): Counters {
    return (this.filesById[id] ?? this.add(id, { scanned, flagged, tables }, embedded)).counters;
  }

  countersOf(id: string): Counters | undefined {
    return this.filesById[id]?.counters;
  }

  /** With `takeShield`, passes an object of our names into a `with` statement. */
  shield<T>(object: T, shield: object): T {
    this.shieldInHand = shield;
    return object;
  }

  takeShield(): object | undefined {
    return this.shieldInHand;
  }

  /** From now on, `take` includes what another thread counts here. */
  adopt(shared: SharedCounts): void {
    const { id, layout, table, counts } = shared;
    const file = this.filesById[id] ?? this.add(id, layout, undefined);
    push(this.adopted, { id, layout, table, counts, file, seen: new Float64Array(counts.length) });
  }

  /**
   * Returns what ran since the last call, as key, count, key, count... A call that is still running raises
   * its flag only when it ends, so the last `take` must be `thorough`.
   */
  take(thorough = false): number[] {
    const taken: number[] = [];
    if (this.listener.share) return taken;
    for (let index = 0; index < this.files.length; index++) this.takeFrom(this.files[index], thorough, taken);
    for (let index = 0; index < this.adopted.length; index++) {
      const { file, table, counts, seen } = this.adopted[index];
      // The other thread may be counting, so its memory is never written here.
      for (let at = table < 0 ? file.layout.flagged.length : 1; at < counts.length; at += table < 0 ? 1 : 2) {
        const count = counts[at];
        if (count === seen[at]) continue;
        push(taken, table < 0 ? file.firstKey + at : this.tableKey(file, table, counts[at - 1] - 1));
        push(taken, count - seen[at]);
        seen[at] = count;
      }
    }
    return taken;
  }

  private takeFrom(file: OpenFile, thorough: boolean, taken: number[]): void {
    const { counters, layout, firstKey } = file;
    if (thorough || compare(file.scannedBytes, file.zeros) !== 0) {
      takeSlots(counters, layout.flagged.length, layout.scanned, firstKey, taken);
      for (
        let flag = 0, start = layout.scanned;
        flag < layout.flagged.length;
        start += layout.flagged[flag++]
      ) {
        if (thorough || counters[flag] !== 0)
          takeSlots(counters, start, start + layout.flagged[flag], firstKey, taken);
        counters[flag] = 0;
      }
    }
    for (let table = 0; table < layout.tables; table++) {
      const { arrays, isTouched } = counters.tables[table];
      counters.tables[table].isTouched = false;
      for (let index = 0; isTouched && index < arrays.length; index++) {
        const pairs = arrays[index];
        for (let at = 1; at < pairs.length; at += 2) {
          if (pairs[at] === 0) continue;
          push(taken, this.tableKey(file, table, pairs[at - 1] - 1));
          push(taken, pairs[at]);
          pairs[at] = 0;
        }
      }
    }
  }

  private tableKey(file: OpenFile, table: number, path: number): number {
    const keys = (file.tableKeys[table] ??= dictionary());
    if (keys[path] === undefined)
      this.listener.onTablePath((keys[path] = this.nextKey++), file.id, table, path);
    return keys[path];
  }

  private add(id: string, layout: Layout, embedded: string | undefined): OpenFile {
    const { share } = this.listener;
    const counters = newCounters(layout, (length, table) => {
      const counts = new Float64Array(new (share ? SharedArrayBuffer : ArrayBuffer)(length * 8));
      share?.({ id, layout, table, counts });
      return counts;
    });
    const bytes = layout.scanned * 8;
    if (this.zeros.byteLength < bytes) this.zeros = new ArrayBuffer(bytes * 2);
    const scannedBytes = new Uint8Array(counters.buffer, 0, bytes);
    const file = {
      id,
      layout,
      firstKey: this.nextKey,
      counters,
      scannedBytes,
      zeros: new Uint8Array(this.zeros, 0, bytes),
      tableKeys: [],
    };
    this.nextKey += slotCount(layout);
    push(this.files, (this.filesById[id] = file));
    this.listener.onFile(id, file.firstKey, embedded);
    return file;
  }
}

function takeSlots(
  counters: Float64Array,
  start: number,
  end: number,
  firstKey: number,
  taken: number[],
): void {
  for (let slot = start; slot < end; slot++) {
    const count = counters[slot];
    if (count === 0) continue;
    counters[slot] = 0;
    taken[taken.length] = firstKey + slot;
    // Small whole numbers keep the list in the form that is quickest to write.
    taken[taken.length] = (count | 0) === count ? count | 0 : count;
  }
}
