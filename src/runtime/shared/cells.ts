/** The history that is kept beside each object, and freed with it. Of values, it holds only numbers. */
import { types } from 'node:util';
import type { Site, Task, Variable } from './names';

/** For each object. Past it, the older half is forgotten. */
export const MAX_CELLS = 50_000;
const MAX_LISTED = 8;

/** `clock` orders events. `turn` changes whenever the stack has been empty: only then can a task have waited. */
export const time = { clock: 0, turn: 0 };

/** As much of a value as hazards depend on. `gone` is null, undefined or deleted. */
export type ValueKind = 'unknown' | 'gone' | 'true' | 'false' | 'promise' | 'other' | number;

export function kindOfValue(value: unknown): ValueKind {
  if (typeof value === 'number') return value;
  if (value === undefined || value === null) return 'gone';
  if (typeof value === 'boolean') return value ? 'true' : 'false';
  return typeof value === 'object' && types.isPromise(value) ? 'promise' : 'other';
}

/** A cell's content between two writes. */
export class Version {
  /** Who wrote the next one. */
  endedBy: Task | undefined = undefined;
  endTurn = 0;
  /** The task that has been reported for acting on it. */
  reported: Task | undefined = undefined;
  readonly clock = ++time.clock;
  readonly turn = time.turn;

  constructor(
    readonly task: Task | undefined,
    readonly site: Site | undefined,
    readonly value: ValueKind,
    readonly isUpdate: boolean,
  ) {}
}

/**
 * - `value`: a variable, property, element or map entry. `presence`: whether a collection holds a key.
 * - `growth`, `shrinkage`: a collection's size, by direction: one consumer is safe from any producers.
 * - `whole`: all of an object, as when it is copied or searched.
 */
export type CellKind = 'value' | 'presence' | 'growth' | 'shrinkage' | 'whole';

export class Cell {
  next: Cell | undefined = undefined;
  version = new Version(undefined, undefined, 'unknown', false);
  /** The clock at its first read, or 0. */
  firstRead = 0;
  /** The latest write by a task other than that of `version`. */
  private earlier: Version | undefined = undefined;

  /** Two cells can overlap only if these have a bit in common. */
  readonly bits: number;

  constructor(
    readonly shadow: Shadow,
    readonly kind: CellKind,
    readonly key: unknown,
  ) {
    const isCollection = shadow.kind !== undefined && shadow.kind !== 'object';
    const hash =
      isCollection || typeof key !== 'string' ? 0 : key.length * 7 + (key.charCodeAt(key.length >> 1) | 0);
    this.bits = kind === 'whole' && !isCollection ? -1 : 1 << ((shadow.serial + hash) % 30);
  }

  commit(version: Version): void {
    const old = this.version;
    old.endedBy = version.task;
    old.endTurn = version.turn;
    if (old.task !== version.task) this.earlier = old;
    this.version = version;
  }

  /** The latest write after `clock` by neither of two tasks. */
  foreignWrite(clock: number, reader: Task, writer: Task): Version | undefined {
    const { task } = this.version;
    const write = task === reader || task === writer ? this.earlier : this.version;
    const isForeign = write?.task && write.clock > clock && write.task !== reader && write.task !== writer;
    return isForeign ? write : undefined;
  }
}

export type ObjectKind =
  'object' | 'Array' | 'Map' | 'Set' | 'WeakMap' | 'WeakSet' | 'typed array' | 'SharedArrayBuffer';

let lastSerial = 0;

export class Shadow {
  readonly serial = (lastSerial = (lastSerial + 7) % 30);
  kind: ObjectKind | undefined = undefined;
  /** The first task that touched it. */
  task: Task | undefined = undefined;
  isShared = false;
  /** Some cell of it has been set to null or deleted. */
  hasLoss = false;
  /** Reads may be held of cells that it no longer lists. */
  hasForgotten = false;
  /** Most objects have few keys, so their cells are a list through `Cell.next`; the rest go in `values`. */
  private first: Cell | undefined = undefined;
  private values: Map<unknown, Cell> | undefined = undefined;
  private presences: Map<unknown, Cell> | undefined = undefined;
  private aspects: Partial<Record<CellKind, Cell>> | undefined = undefined;

  constructor(public name: Variable | undefined) {}

  value(key: unknown): Cell {
    let listed = 0;
    for (let cell = this.first; cell; cell = cell.next, listed++) if (cell.key === key) return cell;
    if (!this.values && listed < MAX_LISTED) {
      const cell = new Cell(this, 'value', key);
      cell.next = this.first;
      return (this.first = cell);
    }
    return this.cellIn((this.values ??= new Map()), 'value', key);
  }

  presence(key: unknown): Cell {
    return this.cellIn((this.presences ??= new Map()), 'presence', key);
  }

  knownPresence(key: unknown): Cell | undefined {
    return this.presences?.get(key);
  }

  aspect(kind: 'growth' | 'shrinkage' | 'whole'): Cell {
    return ((this.aspects ??= {})[kind] ??= new Cell(this, kind, undefined));
  }

  knownAspect(kind: CellKind): Cell | undefined {
    return this.aspects?.[kind];
  }

  /** Reads that are still held keep their cells, and with them the write that made them stale. */
  forget(key: unknown): void {
    this.hasForgotten = true;
    if (this.first && this.first.key === key) this.first = this.first.next;
    for (let cell = this.first; cell?.next; cell = cell.next)
      if (cell.next.key === key) cell.next = cell.next.next;
    this.values?.delete(key);
    this.presences?.delete(key);
  }

  /** Removes the cells of single keys, and gives them. */
  takeCells(withPresences: boolean): Cell[] {
    const cells = [...(this.values?.values() ?? []), ...((withPresences && this.presences?.values()) || [])];
    for (let cell = this.first; cell; cell = cell.next) cells.push(cell);
    this.first = this.values = undefined;
    this.hasForgotten = true;
    if (withPresences) this.presences = undefined;
    return cells;
  }

  private cellIn(cells: Map<unknown, Cell>, kind: CellKind, key: unknown): Cell {
    let cell = cells.get(key);
    if (cell) return cell;
    if (cells.size >= MAX_CELLS) {
      for (const old of [...cells.keys()].slice(0, MAX_CELLS / 2)) cells.delete(old);
      this.hasForgotten = true;
    }
    cells.set(key, (cell = new Cell(this, kind, key)));
    return cell;
  }
}

/** A constructor that returns its argument lets a subclass put a private field on any object. */
class Existing {
  constructor(object: object) {
    return object;
  }
}

/** The field is as invisible as a WeakMap's entry, and far cheaper for objects that die young. */
class Stamp extends Existing {
  readonly #shadow: Shadow;

  constructor(object: object, shadow: Shadow) {
    super(object);
    this.#shadow = shadow;
  }

  static on(object: object): Shadow | undefined {
    return #shadow in object ? object.#shadow : undefined;
  }
}

const unstampable = new WeakMap<object, Shadow>();
let hasUnstampable = false;

export function shadowOf(object: object, site: Site): Shadow {
  const known = Stamp.on(object) ?? (hasUnstampable ? unstampable.get(object) : undefined);
  if (known) return known;
  const shadow = new Shadow(site.objectName);
  try {
    new Stamp(object, shadow);
  } catch {
    hasUnstampable = true;
    unstampable.set(object, shadow);
  }
  return shadow;
}

export function isObject(value: unknown): value is object {
  return typeof value === 'object' ? value !== null : typeof value === 'function';
}

/** Asks nothing of the object itself, so no getter or proxy trap runs. */
export function kindOfObject(object: object): ObjectKind {
  if (types.isProxy(object)) return 'object';
  if (Array.isArray(object)) return 'Array';
  if (types.isMap(object)) return 'Map';
  if (types.isSet(object)) return 'Set';
  if (types.isWeakMap(object)) return 'WeakMap';
  if (types.isWeakSet(object)) return 'WeakSet';
  if (!ArrayBuffer.isView(object)) return 'object';
  return types.isSharedArrayBuffer(object.buffer) ? 'SharedArrayBuffer' : 'typed array';
}
