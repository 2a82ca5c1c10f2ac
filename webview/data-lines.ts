import { inflateSync, strFromU8 } from 'fflate';

/** A line of `reportData`. Most are never read, so each becomes text only on demand. */
export type DataLine = () => string;

export function embeddedLines(text: string): DataLine[] {
  return text.split('\n').map((line) => () => line);
}

export function sentLines(packed: Uint8Array[]): DataLine[] {
  return packed.map((line) => () => strFromU8(inflateSync(line)));
}
