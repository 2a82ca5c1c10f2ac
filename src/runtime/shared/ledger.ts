/**
 * Memory that all the threads of a process share with each other: vector clocks for whatever can order
 * them, the latest accesses to shared cells, and the identities of buffers and ports that are on their way.
 * Its size is fixed. Two things that hash alike are taken as ordered, or the older one is forgotten, so a
 * full ledger can miss a race but never invents one.
 */
export const MAX_WORKERS = 128;
const CLOCKS = 4096;
const CELLS = 1 << 18;
const PARCELS = 4096;

/** An access is a thread, its clock, a task's name and a site, and whether it was atomic. */
const ACCESS = 5;
/** A cell is a lock, a buffer, an offset, the last write, and two reads by different threads. */
const CELL = 3 + 3 * ACCESS;
const PARCEL = 2;

const [THREAD_COUNT, LAST_ID, PARCEL_COUNT, PARCEL_LOCK, FIRST_CLOCK] = [0, 1, 2, 3, 4];
const FIRST_PARCEL = FIRST_CLOCK + CLOCKS * MAX_WORKERS;
const FIRST_CELL = FIRST_PARCEL + PARCELS * PARCEL;

/** A terminated worker may have died holding a lock. */
const MAX_SPINS = 100_000;

// Taken now, before they are wrapped.
const { add, compareExchange, load, store } = Atomics;

export interface Access {
  worker: number;
  thread: number;
  site: number;
  isWrite: boolean;
}

export function hash(a: number, b: number): number {
  const mixed = Math.imul(Math.imul(a, 0x9e3779b1) ^ b, 0x85ebca6b);
  return (mixed ^ (mixed >>> 15)) >>> 0;
}

export class Ledger {
  private readonly words: Int32Array;
  /** For each thread, the latest of its steps that is known to come before this thread's present one. */
  private readonly known = new Int32Array(MAX_WORKERS);

  constructor(
    readonly memory = new SharedArrayBuffer((FIRST_CELL + CELLS * CELL) * Int32Array.BYTES_PER_ELEMENT),
    /** This thread's number; 0 is the main thread. */
    readonly self = 0,
  ) {
    this.words = new Int32Array(memory);
    this.known[self] = 1;
  }

  newWorker(): number {
    return add(this.words, THREAD_COUNT, 1) + 1;
  }

  /** Even and above 0. The two ends of a channel are `id` and `id + 1`. */
  newId(): number {
    return add(this.words, LAST_ID, 2) + 2;
  }

  /** What this thread has done so far comes before whatever follows an `acquire` of the same key. */
  release(key: number): void {
    const { words, known } = this;
    const base = FIRST_CLOCK + (key % CLOCKS) * MAX_WORKERS;
    for (let thread = this.lastThread(); thread >= 0; thread--) {
      let seen = load(words, base + thread);
      while (seen < known[thread]) seen = compareExchange(words, base + thread, seen, known[thread]);
    }
    if (known[this.self] < 2 ** 31 - 2) known[this.self]++;
  }

  acquire(key: number): void {
    const { words, known } = this;
    const base = FIRST_CLOCK + (key % CLOCKS) * MAX_WORKERS;
    for (let thread = this.lastThread(); thread >= 0; thread--) {
      known[thread] = Math.max(known[thread], load(words, base + thread));
    }
  }

  /** All that a thread ever did comes before now. */
  outlive(worker: number): void {
    this.known[worker] = 2 ** 31 - 1;
  }

  /** Records an access, and gives the earlier ones that conflict with it and are not ordered before it. */
  access(
    buffer: number,
    offset: number,
    thread: number,
    site: number,
    isWrite: boolean,
    isAtomic: boolean,
  ): Access[] | undefined {
    const { words, known, self } = this;
    const cell = FIRST_CELL + ((hash(buffer, 0) + (offset >>> 2) + (offset & 3) * 65_521) % CELLS) * CELL;
    if (self >= MAX_WORKERS || !this.lock(cell)) return undefined;
    if (words[cell + 1] !== buffer || words[cell + 2] !== (offset | 0)) {
      words.fill(0, cell + 3, cell + CELL);
      words[cell + 1] = buffer;
      words[cell + 2] = offset;
    }
    const write = cell + 3;
    let races: Access[] | undefined;
    for (let at = write; at < (isWrite ? cell + CELL : write + ACCESS); at += ACCESS) {
      if (words[at + 1] <= known[words[at]]) continue;
      // Only a plain write can be torn or lost; reading what Atomics wrote is how many programs poll.
      const hasPlainWrite = (isWrite && !isAtomic) || (at === write && !words[at + 4]);
      if (hasPlainWrite)
        (races ??= []).push({
          worker: words[at],
          thread: words[at + 2],
          site: words[at + 3],
          isWrite: at === write,
        });
    }
    const firstRead = write + ACCESS;
    const isFirstFree = words[firstRead + 1] <= known[words[firstRead]];
    const at = isWrite ? write : isFirstFree ? firstRead : firstRead + ACCESS;
    words[at] = self;
    words[at + 1] = known[self];
    words[at + 2] = thread;
    words[at + 3] = site;
    words[at + 4] = Number(isAtomic);
    store(words, cell, 0);
    return races;
  }

  /** Says which buffer or port is next in a channel, since its copy at the other end carries no mark. */
  send(channel: number, id: number): void {
    if (!this.lock(PARCEL_LOCK)) return;
    const at = FIRST_PARCEL + (this.words[PARCEL_COUNT]++ % PARCELS) * PARCEL;
    this.words[at] = channel;
    this.words[at + 1] = id;
    store(this.words, PARCEL_LOCK, 0);
  }

  receive(channel: number): number | undefined {
    const { words } = this;
    if (!this.lock(PARCEL_LOCK)) return undefined;
    let id: number | undefined;
    for (let next = Math.max(0, words[PARCEL_COUNT] - PARCELS); next < words[PARCEL_COUNT] && !id; next++) {
      const at = FIRST_PARCEL + (next % PARCELS) * PARCEL;
      if (words[at] !== channel) continue;
      words[at] = 0;
      id = words[at + 1];
    }
    store(words, PARCEL_LOCK, 0);
    return id;
  }

  private lastThread(): number {
    return Math.min(load(this.words, THREAD_COUNT), MAX_WORKERS - 1);
  }

  private lock(at: number): boolean {
    for (let spins = 0; spins < MAX_SPINS; spins++)
      if (compareExchange(this.words, at, 0, 1) === 0) return true;
    return false;
  }
}
