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

export type ParseResult = Pick<Oxc.ParseResult, 'program' | 'comments' | 'errors'>;

export function parseSync(file: string, source: string, options: Oxc.ParserOptions): ParseResult {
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
  const { jsonParseAst } = require('oxc-parser/src-js/wrap.js') as {
    jsonParseAst: (json: unknown) => Oxc.Program;
  };
  // Not with oxc's own wrapper, which also builds a record of every import and export.
  const { program, comments, errors } = native.parseSync(file, source, options);
  return {
    comments,
    errors,
    get program() {
      return jsonParseAst(program);
    },
  };
}
