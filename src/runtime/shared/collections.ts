/** What the methods of built-in collections read and write. Each is recorded just before it runs. */
import { beginWrite, commit, endChange, read, touch } from './access';
import { Cell, isObject, type ObjectKind, type Shadow, type ValueKind } from './cells';
import type { Frame } from './frame';
import type { Site } from './names';

type Has = (collection: object, key: unknown) => boolean;

/** By the kinds of collection that have keys. */
const HAS: Partial<Record<ObjectKind, Has>> = Object.fromEntries(
  [Map, Set, WeakMap, WeakSet].map(({ name, prototype }) => [
    name,
    Function.prototype.call.bind(prototype.has),
  ]),
);

const weakKeys = new WeakMap<object, number>();
let lastWeakKey = 0;

/** The history of a weak collection must not keep its keys alive. */
function standInFor(key: unknown): number {
  if (!isObject(key)) return 0;
  if (!weakKeys.has(key)) weakKeys.set(key, ++lastWeakKey);
  return weakKeys.get(key)!;
}

export function readSize(frame: Frame, site: Site, shadow: Shadow): void {
  read(frame, site, shadow.aspect('growth'), shadow.name!);
  read(frame, site, shadow.aspect('shrinkage'), shadow.name!);
}

export function readWhole(frame: Frame, site: Site, shadow: Shadow): void {
  read(frame, site, shadow.aspect('whole'), shadow.name!);
}

/** `value` is the method's last argument. */
export function callMethod(
  frame: Frame,
  site: Site,
  effect: string,
  object: object,
  shadow: Shadow,
  first: unknown,
  value: ValueKind,
): void {
  const variable = shadow.name!;
  const has = shadow.kind === 'Array' ? undefined : HAS[shadow.kind!];
  const key = shadow.kind === 'WeakMap' || shadow.kind === 'WeakSet' ? standInFor(first) : first;
  switch (effect) {
    case 'get':
      return read(frame, site, shadow.value(key), variable);
    case 'has':
    case 'locate':
      if (!has) read(frame, site, shadow.aspect('shrinkage'), variable);
      return read(frame, site, shadow.presence(key), variable);
    case 'scan':
      return readWhole(frame, site, shadow);
    case 'put':
      return has
        ? changeKey(frame, site, has(object, first), shadow, key, value)
        : replaceAll(frame, site, shadow, false);
    case 'delete':
      return has ? changeKey(frame, site, has(object, first), shadow, key, undefined) : undefined;
    case 'append':
      return append(frame, site, shadow, key);
    case 'remove':
      touch(frame, site, shadow, variable, false);
      beginWrite(frame, site, [shadow.aspect('shrinkage')], variable, true);
      commit(frame, site, shadow.aspect('shrinkage'), 'other', true);
      if (site.key !== 'pop') moveElements(frame, site, shadow);
      return endChange(frame, site, shadow, true);
    case 'reorder':
      touch(frame, site, shadow, variable, false);
      return replaceAll(frame, site, shadow, true);
    case 'replace':
      return replaceAll(frame, site, shadow, false);
  }
}

export function replaceAll(frame: Frame, site: Site, shadow: Shadow, isUpdate: boolean): void {
  const empties = site.key === 'clear' || site.key === 'length';
  beginWrite(frame, site, [shadow.aspect('whole')], shadow.name!, isUpdate);
  for (const cell of shadow.takeCells(empties))
    commit(frame, site, cell, empties ? 'gone' : 'other', isUpdate);
  if (empties) commit(frame, site, shadow.aspect('shrinkage'), 'other', false);
  endChange(frame, site, shadow, isUpdate);
}

function append(frame: Frame, site: Site, shadow: Shadow, element: unknown): void {
  const presence = shadow.knownPresence(element);
  const targets = presence ? [shadow.aspect('growth'), presence] : [shadow.aspect('growth')];
  beginWrite(frame, site, targets, shadow.name!, true);
  for (const cell of targets) commit(frame, site, cell, 'other', true);
  if (site.key === 'unshift') moveElements(frame, site, shadow);
  endChange(frame, site, shadow, true);
}

function moveElements(frame: Frame, site: Site, shadow: Shadow): void {
  for (const cell of shadow.takeCells(false)) commit(frame, site, cell, 'other', true);
}

/** Sets or adds a key, or with no `value` deletes it. */
function changeKey(
  frame: Frame,
  site: Site,
  wasThere: boolean,
  shadow: Shadow,
  key: unknown,
  value?: ValueKind,
): void {
  const isMap = shadow.kind === 'Map' || shadow.kind === 'WeakMap';
  const isDeletion = value === undefined;
  const changesSize = wasThere === isDeletion;
  const entry = isMap ? shadow.value(key) : undefined;
  const presence = shadow.knownPresence(key);
  const size = shadow.aspect(isDeletion ? 'shrinkage' : 'growth');
  const targets: Cell[] = entry ? [entry] : [];
  // Reads are matched by key, so a stand-in finds those whose cell has been forgotten.
  targets.push(presence ?? new Cell(shadow, 'presence', key));
  if (changesSize) targets.push(size);
  const isUpdate = site.isUpdate || !isMap;
  beginWrite(frame, site, targets, shadow.name!, isUpdate);
  if (entry) commit(frame, site, entry, value ?? 'gone', isUpdate);
  if (changesSize) {
    if (presence) commit(frame, site, presence, isDeletion ? 'gone' : 'other', isUpdate);
    commit(frame, site, size, 'other', true);
  }
  if (isDeletion) shadow.forget(key);
  endChange(frame, site, shadow, true);
}
