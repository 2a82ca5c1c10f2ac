/** Accesses to the cells of SharedArrayBuffers, and the races between threads on them. */
import { types } from 'node:util';
import { shadowOf } from './cells';
import { tell } from './facts';
import { type Frame, stack } from './frame';
import { hash, Ledger } from './ledger';
import { type Site, Variable } from './names';

/** How many cells of one `fill`, `set` or scan are checked. */
const MAX_RANGE = 4096;

let sharedLedger: Ledger | undefined;

/** Made on first use, since most programs have no workers. */
export function ledger(): Ledger {
  return (sharedLedger ??= new Ledger());
}

export function joinLedger(memory: SharedArrayBuffer, self: number): void {
  sharedLedger = new Ledger(memory, self);
}

/** The numbers by which all threads know a buffer or a port. */
export const identities = new WeakMap<object, number>();

export function bufferId(buffer: object): number {
  if (!identities.has(buffer)) identities.set(buffer, ledger().newId());
  return identities.get(buffer)!;
}

interface View {
  buffer: number;
  offset: number;
  elementSize: number;
  variable: Variable;
}

const views = new WeakMap<object, View>();
const variables = new Map<number, Variable>();

function viewOf(view: ArrayBufferView, name: () => Variable): View {
  let known = views.get(view);
  if (!known) {
    const buffer = bufferId(view.buffer);
    if (!variables.has(buffer)) {
      const variable = new Variable(name().name, name().origin, 0, buffer);
      variable.setType('SharedArrayBuffer');
      variable.share();
      variables.set(buffer, variable);
      forgotten.register(view.buffer, buffer);
    }
    const elementSize = (view as Int32Array).BYTES_PER_ELEMENT ?? 1;
    views.set(
      view,
      (known = { buffer, offset: view.byteOffset, elementSize, variable: variables.get(buffer)! }),
    );
  }
  return known;
}

const forgotten = new FinalizationRegistry<number>((buffer) => variables.delete(buffer));

export function nameBuffer(view: ArrayBufferView, name: Variable): void {
  void viewOf(view, () => name).variable.id;
}

export function accessBuffer(
  frame: Frame,
  site: Site,
  array: ArrayBufferView,
  index: unknown,
  isWrite: boolean,
  isAtomic = false,
): void {
  if (typeof index !== 'number') return;
  const { buffer, offset, elementSize, variable } = viewOf(array, () => shadowOf(array, site).name!);
  site.note(variable, frame.task, isWrite);
  const thread = frame.task.thread.id;
  const races = ledger().access(buffer, offset + index * elementSize, thread, site.id, isWrite, isAtomic);
  for (const other of races ?? []) {
    const key = `${buffer} ${site.id} ${isWrite} ${other.worker} ${other.site} ${other.isWrite}`;
    if (reported.has(key)) continue;
    reported.add(key);
    tell({
      is: 'hazard',
      kind: 'data-race',
      variable: variable.id,
      steps: [
        {
          action: other.isWrite ? 'writes' : 'reads',
          worker: other.worker,
          thread: other.thread,
          site: other.site,
        },
        { action: isWrite ? 'writes' : 'reads', thread, site: site.id },
      ],
    });
  }
}

const reported = new Set<string>();

export function accessBufferMethod(
  frame: Frame,
  site: Site,
  effect: string,
  view: ArrayBufferView,
  first: unknown,
  last: unknown,
): void {
  if (effect === 'load' || effect === 'store')
    return accessBuffer(frame, site, view, first, effect === 'store');
  if (!types.isTypedArray(view)) return;
  const isWrite = ['put', 'replace', 'reorder'].includes(effect);
  let [start, end] = [0, view.length];
  if (effect === 'put') {
    start = typeof last === 'number' ? last : 0;
    end = start + (types.isTypedArray(first) ? first.length : 1);
  } else if (!coversAll(site)) {
    // Its bounds are not passed to the probe, and a guess at them could invent a race.
    return site.note(viewOf(view, () => shadowOf(view, site).name!).variable, frame.task, isWrite);
  }
  for (let index = start; index < Math.min(end, start + MAX_RANGE); index++)
    accessBuffer(frame, site, view, index, isWrite);
}

function coversAll({ key, arity }: Site): boolean {
  if (key === 'fill') return arity === 1;
  return arity === 0 || /^(forEach|map|filter|reduce|reduceRight|join|sort)$/.test(key);
}

const ATOMIC_READS = ['load', 'wait', 'waitAsync'];
const ATOMIC_UPDATES = ['add', 'and', 'compareExchange', 'exchange', 'or', 'sub', 'xor'];

/** Wraps the functions themselves, so that a lock in a library without probes orders threads too. */
export function watchAtomics(atomics: Atomics): void {
  const functions = atomics as unknown as Record<string, (...values: unknown[]) => unknown>;
  for (const name of [...ATOMIC_READS, ...ATOMIC_UPDATES, 'store', 'notify']) {
    const reads = name !== 'store' && name !== 'notify';
    const writes = !ATOMIC_READS.includes(name);
    functions[name] = new Proxy(functions[name], {
      apply(original, self, values: unknown[]) {
        const [array, index] = values;
        if (!types.isTypedArray(array) || !types.isSharedArrayBuffer(array.buffer))
          return Reflect.apply(original, self, values);
        const position = typeof index === 'number' ? index : 0;
        const key = hash(bufferId(array.buffer), array.byteOffset + position * array.BYTES_PER_ELEMENT);
        const frame = stack.top;
        const site = frame?.atomicSite;
        if (frame) frame.atomicSite = undefined;
        if (site && name !== 'notify') {
          if (reads) ledger().acquire(key);
          if (reads && writes)
            site.note(viewOf(array, () => shadowOf(array, site).name!).variable, frame.task, false);
          if (writes) accessBuffer(frame, site, array, position, true, true);
        }
        if (writes) ledger().release(key);
        const result: unknown = Reflect.apply(original, self, values);
        if (reads) ledger().acquire(key);
        if (site && !writes) accessBuffer(frame, site, array, position, false, true);
        if (name === 'waitAsync')
          void (result as { value: Partial<Promise<string>> }).value.then?.(() => ledger().acquire(key));
        return result;
      },
    });
  }
}
