import type { Contrast, RanPath, Side } from './contrast';

/** Something that an input does or doesn't do, such as running a statement or taking an outcome. */
export class Event {
  /** On how many of the paths that ran it lies. */
  paths = 0;
  /** How many inputs of each side do it. */
  inA = 0;
  inB = 0;
  /** Equal for events that exactly the same inputs do. */
  signature = 0;
  /** Ochiai's measure of how well it tells B from A: 1 if all of B and none of A do it. */
  fit = 0;
  /** Where `measure` counts it. */
  batch: Batch | undefined;
  bit = 0;
}

/** So many events are counted at once, one bit each, in a number that V8 keeps unboxed. */
const BITS = 30;

interface Batch {
  events: Event[];
  /** The paths on which any of them lie, and which do on each. */
  ids: number[];
  bits: number[];
}

/** Fills in the figures of the new events that lie on one function's paths. */
export function measure({ a, b }: Contrast, paths: RanPath[], eventsOn: (path: RanPath) => Event[]): void {
  for (const batch of batchesOf(paths, eventsOn)) {
    for (const kind of kindsOfInput(a, batch, 0)) addKind(batch.events, kind, kind.inputs, 0);
    for (const kind of kindsOfInput(b, batch, a.inputs.length)) addKind(batch.events, kind, 0, kind.inputs);
    for (const event of batch.events) {
      // One division, so that equal fits are equal to the last bit.
      event.fit = event.inB && Math.sqrt(event.inB ** 2 / (b.inputs.length * (event.inA + event.inB)));
      event.batch = undefined;
    }
  }
}

function batchesOf(paths: RanPath[], eventsOn: (path: RanPath) => Event[]): Batch[] {
  const batches: Batch[] = [];
  for (const path of paths) {
    for (const event of eventsOn(path)) {
      if (!event.batch) {
        if ((batches.at(-1)?.events.length ?? BITS) === BITS) batches.push({ events: [], ids: [], bits: [] });
        event.batch = batches.at(-1)!;
        event.bit = 1 << (event.batch.events.push(event) - 1);
      }
      const { ids, bits } = event.batch;
      if (ids.length === 0 || ids[ids.length - 1] !== path.id) {
        ids.push(path.id);
        bits.push(0);
      }
      if ((bits[bits.length - 1] & event.bit) === 0) event.paths++;
      bits[bits.length - 1] |= event.bit;
    }
  }
  return batches;
}

/** Inputs that do just the same events. Most functions are run in far fewer ways than there are inputs. */
interface Kind {
  bits: number;
  inputs: number;
  signature: number;
}

/** `first` is the number of the side's first input among those of both sides. */
function kindsOfInput({ runners }: Side, batch: Batch, first: number): Iterable<Kind> {
  const kinds = new Map<number, Kind>();
  runners.forEach(batch.ids, batch.bits, (input, bits) => {
    let kind = kinds.get(bits);
    if (!kind) kinds.set(bits, (kind = { bits, inputs: 0, signature: 0 }));
    kind.inputs++;
    kind.signature += scramble(first + input);
  });
  return kinds.values();
}

function addKind(events: Event[], { bits, signature }: Kind, inA: number, inB: number): void {
  for (let left = bits; left !== 0; left &= left - 1) {
    const event = events[31 - Math.clz32(left & -left)];
    event.inA += inA;
    event.inB += inB;
    event.signature += signature;
  }
}

/** A fixed, random-looking 32-bit number, so that different sets of inputs have different sums. */
function scramble(index: number): number {
  let bits = index + 1;
  for (let round = 0; round < 3; round++) bits = Math.imul(bits ^ (bits >>> 15), 0x9e3779b1);
  return bits >>> 0;
}
