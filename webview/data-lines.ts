import { inflateSync, strFromU8 } from 'fflate';
import type { SentData } from '../src/report/page/protocol';

/** A line of `reportData`. Most are never read, so each becomes text only on demand. */
export type DataLine = () => string;

export function embeddedLines(text: string): DataLine[] {
  return text.split('\n').map((line) => () => line);
}

export function sentLines({ data, lengths }: SentData): DataLine[] {
  let end = 0;
  return lengths.map((length) => {
    const line = data.subarray(end, (end += length));
    return () => strFromU8(inflateSync(line));
  });
}
