/** An input's line in a stored profile. Nearly all of it is the spectrum's two lists of numbers. */
import type { Input, InputInfo } from './profile';

interface StoredInput extends InputInfo {
  /** Each path id less the one before. */
  gaps: number[];
  counts: number[];
}

/** A line as it was read, before any check. */
export interface InputLine {
  info: InputInfo;
  gaps?: ArrayLike<number>;
  counts?: ArrayLike<number>;
}

const [GAPS, COUNTS, END] = [',"gaps":[', '],"counts":[', ']}\n'].map((text) => Buffer.from(text));
const [ZERO, COMMA] = Buffer.from('0,');

export function inputLine({ spectrum, ...info }: Input): Buffer {
  const { ids } = spectrum;
  const gaps: number[] = [];
  const counts: number[] = [];
  for (let index = 0; index < ids.length; index++) {
    gaps.push(index === 0 ? ids[0] : ids[index] - ids[index - 1]);
    counts.push(spectrum.counts[index]);
  }
  return Buffer.from(`${JSON.stringify({ ...info, gaps, counts } satisfies StoredInput)}\n`);
}

/** Its lists may be overwritten by the next call. */
export function parseInputLine(line: Buffer): InputLine {
  const usual = parseUsual(line);
  if (usual) return usual;
  const { gaps, counts, ...info } = JSON.parse(line.toString()) as StoredInput;
  return Array.isArray(gaps) && Array.isArray(counts) ? { info, gaps, counts } : { info };
}

let numbers = new Float64Array(0);

/** Reads a line that ends in the two lists, of digits alone, in a third of the time of `JSON.parse`. */
function parseUsual(line: Buffer): InputLine | undefined {
  const end = line.length - END.length;
  // No string holds these marks, since its quotes are escaped. An input's `details` may, and then the lists don't fit.
  const gapsAt = line.indexOf(GAPS);
  const countsAt = line.indexOf(COUNTS, gapsAt);
  if (gapsAt < 0 || countsAt < 0 || line.indexOf(END, end) < 0) return undefined;
  if (numbers.length < line.length) numbers = new Float64Array(2 * line.length);
  const gaps = readWholeNumbers(line, gapsAt + GAPS.length, countsAt, numbers);
  const counts = gaps && readWholeNumbers(line, countsAt + COUNTS.length, end, numbers.subarray(gaps.length));
  return counts && { info: JSON.parse(`${line.toString('utf8', 0, gapsAt)}}`) as InputInfo, gaps, counts };
}

function readWholeNumbers(
  bytes: Buffer,
  from: number,
  to: number,
  into: Float64Array,
): Float64Array | undefined {
  let size = 0;
  let value = 0;
  for (let at = from; at < to; at++) {
    const digit = bytes[at] - ZERO;
    if (digit >= 0 && digit <= 9) value = value * 10 + digit;
    else if (bytes[at] !== COMMA) return undefined;
    else {
      into[size++] = value;
      value = 0;
    }
    if (value > Number.MAX_SAFE_INTEGER) return undefined;
  }
  if (from < to) into[size++] = value;
  return into.subarray(0, size);
}
