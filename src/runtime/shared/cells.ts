/** The history that is kept beside each object, and freed with it. It holds no values. */
import { types } from 'node:util';
import type { Site, Task, Variable } from './names';

/** For each object. Past it, the older half is forgotten. */
export const MAX_CELLS = 50_000;

/** `clock` orders events. `turn` changes whenever the stack has been empty: only then can a task have waited. */
export const time = { clock: 0, turn: 0 };

/** As much of a value as hazards depend on. `gone` is null, undefined or deleted. */
export type ValueKind = 'unknown' | 'gone' | 'true' | 'false' | 'promise' | 'other';

export function kindOfValue(value: unknown): ValueKind {
  if (value === undefined || value === null) return 'gone';
  if (typeof value === 'boolean') return value ? 'true' : 'false';
  return typeof value === 'object' && types.isPromise(value) ? 'promise' : 'other';
}

/** A cell's content between two writes. */
export class Version {
  /** Who wrote the next one. */
  endedBy: Task | undefined = undefined;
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
  version = new Version(undefined, undefined, 'unknown', false);
  /** The latest write by a task other than that of `version`. */
  private earlier: Version | undefined = undefined;

  constructor(
    readonly shadow: Shadow,
    readonly kind: CellKind,
    readonly key: unknown,
  ) {}

  commit(version: Version): void {
    const old = this.version;
    old.endedBy = version.task;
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

export class Read {
  readonly clock = ++time.clock;
  readonly turn = time.turn;
  readonly version: Version;
  readonly pause: { site?: Site };
  isReported = false;

  constructor(
    readonly cell: Cell,
    readonly variable: Variable,
    readonly site: Site,
    readonly task: Task,
  ) {
    this.version = cell.version;
    this.pause = task.pause ??= {};
  }
}

export type ObjectKind = 'object' | 'Array' | 'Map' | 'Set' | 'typed array' | 'SharedArrayBuffer';

export class Shadow {
  kind: ObjectKind | undefined = undefined;
  /** The first task that touched it. */
  task: Task | undefined = undefined;
  isShared = false;
  /** Some cell of it has been set to null or deleted. */
  hasLoss = false;
  /** Most objects are only ever asked for one or two keys. */
  private first: Cell | undefined = undefined;
  private second: Cell | undefined = undefined;
  private values: Map<unknown, Cell> | undefined = undefined;
  private presences: Map<unknown, Cell> | undefined = undefined;
  private aspects: Partial<Record<CellKind, Cell>> | undefined = undefined;

  constructor(public name: Variable | undefined) {}

  value(key: unknown): Cell {
    const { first, second } = this;
    if (first && first.key === key) return first;
    if (second && second.key === key) return second;
    if (!this.values && !first) return (this.first = new Cell(this, 'value', key));
    if (!this.values && !second) return (this.second = new Cell(this, 'value', key));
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
    if (this.first?.key === key) this.first = undefined;
    if (this.second?.key === key) this.second = undefined;
    this.values?.delete(key);
    this.presences?.delete(key);
  }

  /** Removes the cells of single keys, and gives them. */
  takeCells(withPresences: boolean): Cell[] {
    const cells = [this.first, this.second, ...(this.values?.values() ?? [])];
    this.first = this.second = this.values = undefined;
    if (!withPresences) return cells.filter((cell) => !!cell);
    const presences = [...(this.presences?.values() ?? [])];
    this.presences = undefined;
    return [...cells, ...presences].filter((cell) => !!cell);
  }

  private cellIn(cells: Map<unknown, Cell>, kind: CellKind, key: unknown): Cell {
    let cell = cells.get(key);
    if (cell) return cell;
    if (cells.size >= MAX_CELLS)
      for (const old of [...cells.keys()].slice(0, MAX_CELLS / 2)) cells.delete(old);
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
  if (!ArrayBuffer.isView(object)) return 'object';
  return types.isSharedArrayBuffer(object.buffer) ? 'SharedArrayBuffer' : 'typed array';
}
