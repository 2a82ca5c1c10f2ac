import type { Contrast, RanPath, Side } from './contrast';

/** Something that an input does or doesn't do, such as running a statement or taking an outcome. */
export class Event {
  readonly paths: RanPath[] = [];
  /** How many inputs of each side do it. */
  inA = 0;
  inB = 0;
  /** Equal for events that exactly the same inputs do. */
  signature = 0;
  /** Ochiai's measure of how well it tells B from A: 1 if all of B and none of A do it. */
  fit = 0;
  private last: RanPath | undefined;

  /** Paths come one after another, so a repeat can only be the last. */
  add(path: RanPath): void {
    if (this.last !== path) this.paths.push((this.last = path));
  }
}

/** So many events are counted at once, one bit each, in a number that V8 keeps unboxed. */
const BITS = 30;

/** Returns a function that fills in events' figures. It is quickest for those of one function, which share paths. */
export function measurer({ profile, a, b }: Contrast): (events: Event[]) => void {
  const bitsByPath = new Int32Array(profile.paths.length);
  const bitsOf = (id: number): number => bitsByPath[id];
  return (list) => {
    for (let from = 0; from < list.length; from += BITS) {
      const events = list.slice(from, from + BITS);
      const ids: number[] = [];
      events.forEach(({ paths }, bit) => {
        for (const { id } of paths) {
          if (bitsByPath[id] === 0) ids.push(id);
          bitsByPath[id] |= 1 << bit;
        }
      });
      addInputs(events, 'inA', kindsOfInput(a, ids, bitsOf, 0));
      addInputs(events, 'inB', kindsOfInput(b, ids, bitsOf, a.inputs.length));
      for (const id of ids) bitsByPath[id] = 0;
    }
    for (const event of list) {
      // One division, so that equal fits are equal to the last bit.
      event.fit = event.inB && Math.sqrt(event.inB ** 2 / (b.inputs.length * (event.inA + event.inB)));
    }
  };
}

/** Inputs that do just the same events. Most functions are run in far fewer ways than there are inputs. */
interface Kind {
  bits: number;
  inputs: number;
  signature: number;
}

function kindsOfInput(
  { runners }: Side,
  ids: number[],
  bitsOf: (id: number) => number,
  first: number,
): Iterable<Kind> {
  const kinds = new Map<number, Kind>();
  runners.forEach(ids, bitsOf, (input, bits) => {
    let kind = kinds.get(bits);
    if (!kind) kinds.set(bits, (kind = { bits, inputs: 0, signature: 0 }));
    kind.inputs++;
    kind.signature += scramble(first + input);
  });
  return kinds.values();
}

function addInputs(events: Event[], side: 'inA' | 'inB', kinds: Iterable<Kind>): void {
  for (const { bits, inputs, signature } of kinds) {
    for (let left = bits; left !== 0; left &= left - 1) {
      const event = events[31 - Math.clz32(left & -left)];
      if (side === 'inA') event.inA += inputs;
      else event.inB += inputs;
      event.signature += signature;
    }
  }
}

/** A fixed, random-looking 32-bit number, so that different sets of inputs have different sums. */
function scramble(index: number): number {
  let bits = index + 1;
  for (let round = 0; round < 3; round++) bits = Math.imul(bits ^ (bits >>> 15), 0x9e3779b1);
  return bits >>> 0;
}
