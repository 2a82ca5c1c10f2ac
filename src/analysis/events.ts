import { type Contrast, idsOf, type RanPath } from './contrast';
import { GroupCounter } from './tally';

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

  /** Paths come one after another, so a repeat can only be the last. */
  add(path: RanPath): void {
    if (this.paths.at(-1) !== path) this.paths.push(path);
  }
}

/** Fills in the events' figures, in one pass over the spectra. */
export function measure({ profile, a, b }: Contrast, events: Event[]): void {
  const counter = new GroupCounter(
    profile,
    events.map(({ paths }) => idsOf(paths)),
  );
  const tickets = Float64Array.from({ length: a.inputs.length + b.inputs.length }, (_, index) =>
    scramble(index),
  );
  const signatures = new Float64Array(events.length);
  const [inA, inB] = [a, b].map((side) => {
    const inputs = new Uint32Array(events.length);
    const first = side === a ? 0 : a.inputs.length;
    counter.forEachRun(side.inputs, (event, _, input) => {
      inputs[event]++;
      signatures[event] += tickets[first + input];
    });
    return inputs;
  });
  events.forEach((event, index) => {
    event.inA = inA[index];
    event.inB = inB[index];
    event.signature = signatures[index];
    // One division, so that equal fits are equal to the last bit.
    event.fit = event.inB && Math.sqrt(event.inB ** 2 / (b.inputs.length * (event.inA + event.inB)));
  });
}

/** A fixed, random-looking 32-bit number, so that different sets of inputs have different sums. */
function scramble(index: number): number {
  let bits = index + 1;
  for (let round = 0; round < 3; round++) bits = Math.imul(bits ^ (bits >>> 15), 0x9e3779b1);
  return bits >>> 0;
}
