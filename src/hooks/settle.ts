import fs = require('node:fs');
import { exec } from '../runtime/primordials';

// Taken now, as the user's program may stub them.
const { readFileSync } = fs;
const { wait } = Atomics;
const NEVER_CHANGES = new Int32Array(new SharedArrayBuffer(4));

const LONGEST_WAIT_MS = 25;
const IS_RUNNING = /\) [RD] [^)]*$/;

/**
 * Call before signalling a process. One that has only just answered is about to save its counts, and a test
 * that kills it on the answer would be there first. Only Linux tells whether it has gone back to sleep.
 */
export function letSettle(pid: number): void {
  try {
    for (let waited = 0; waited < LONGEST_WAIT_MS; waited++) {
      if (!exec(IS_RUNNING, readFileSync(`/proc/${pid < 0 ? -pid : pid}/stat`, 'utf8'))) return;
      wait(NEVER_CHANGES, 0, 0, 1);
    }
  } catch {
    // It has gone, or this is another system.
  }
}
