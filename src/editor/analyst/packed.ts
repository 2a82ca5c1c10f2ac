import { deflateRawSync } from 'node:zlib';
import type { SentData } from '../../report/page/protocol';

/** A line of data for the page, which may lie at the other end of a network. Higher levels gain little. */
export function packed(line: Uint8Array): Uint8Array {
  // Or the rest of zlib's buffer would be copied between threads with it.
  return new Uint8Array(deflateRawSync(line, { level: 4 }));
}

export function sentData(lines: Uint8Array[]): SentData {
  // A small Buffer shares its memory with others, which must not travel with it.
  return { data: new Uint8Array(Buffer.concat(lines)), lengths: lines.map(({ length }) => length) };
}
