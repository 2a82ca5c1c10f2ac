import { deflateRawSync } from 'node:zlib';

/** A line of data for the page, which may lie at the other end of a network. */
export function packed(line: Uint8Array): Uint8Array {
  // A small Buffer shares its memory with others, which must not travel with it. Higher levels gain little.
  return new Uint8Array(deflateRawSync(line, { level: 4 }));
}
