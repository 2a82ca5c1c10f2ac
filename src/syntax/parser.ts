/** Loads oxc on demand, as that takes longer than many a command. */
import type * as Oxc from 'oxc-parser';

/* eslint-disable @typescript-eslint/no-require-imports */

/** Raw transfer spares the tree a trip through JSON, but takes this much source to repay its own loading. */
const RAW_TRANSFER_FROM = 500_000;

let mayTransferRaw = false;
let parsedSoFar = 0;

/** Not beside a user's program, which could see its timer and the gigabytes of addresses that it reserves. */
export function allowRawTransfer(): void {
  mayTransferRaw = true;
}

export const parseSync: typeof Oxc.parseSync = (file, source, options) => {
  parsedSoFar += source.length;
  if (mayTransferRaw && parsedSoFar > RAW_TRANSFER_FROM) {
    try {
      return (require('oxc-parser') as typeof Oxc).parseSync(file, source, { ...options, rawTransfer: true });
    } catch {
      // Electron can't, nor a process whose address space is limited.
      mayTransferRaw = false;
    }
  }
  // By its parts, which scripts/build.mjs bundles.
  const native = require('oxc-parser/src-js/bindings.js') as typeof Oxc;
  const { wrap } = require('oxc-parser/src-js/wrap.js') as { wrap: (raw: unknown) => Oxc.ParseResult };
  return wrap(native.parseSync(file, source, options));
};
