import { constants, gzipSync } from 'node:zlib';

/** Data for the page, which may lie at the other end of a network. */
export function packed(data: Uint8Array): Uint8Array {
  // A small Buffer shares its memory with others, which must not travel with it.
  return new Uint8Array(gzipSync(data, { level: constants.Z_BEST_SPEED }));
}
