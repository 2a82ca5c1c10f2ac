import fs = require('node:fs');
import { withRealFiles } from '../common/real-files';
import type { InputInfo } from '../profile/profile';
import { bare, stringify } from '../runtime/primordials';

/** Each thread appends these to a file of its own, one a line. Keys mean something only within that file. */
export type JournalRecord =
  | { type: 'begin'; pid: number; owner: string }
  /** The file's slots have the keys from `key` on. `model` is given if it is not in the cache. */
  | { type: 'file'; id: string; key: number; model?: string }
  | { type: 'table'; id: string; key: number; table: number; path: number }
  /** `counts` is key, count, key, count... `next` is who is in flight from now on, if anyone. */
  | { type: 'counts'; owner: string; next: string | undefined; counts: number[]; reads?: string[] }
  | { type: 'report'; owner: string; info: InputInfo }
  | { type: 'note'; text: string }
  | { type: 'unreadable'; file: string; problem: string }
  | { type: 'end' };

export const JOURNAL_EXTENSION = '.journal';

// Taken now, as the user's program may stub them.
const { closeSync, openSync, writeSync } = fs;
const { byteLength } = Buffer;

export class Journal {
  private descriptor: number | undefined;
  private unwritten = '';
  private isBroken = false;

  /** The file is made at the first write, so a process that runs none of the project leaves nothing. */
  constructor(private readonly path: string) {}

  get isUsed(): boolean {
    return this.descriptor !== undefined || this.unwritten !== '';
  }

  add(record: JournalRecord): void {
    if (record.type === 'counts') bare(record.counts);
    if (!this.isBroken) this.unwritten += `${stringify(bare(record))}\n`;
  }

  /** After a failure, such as a full disk, nothing more is written: the missing `end` tells the reader. */
  write(): void {
    const text = this.unwritten;
    if (text === '') return;
    this.unwritten = '';
    try {
      const written = withRealFiles(() => writeSync((this.descriptor ??= openSync(this.path, 'a')), text));
      this.isBroken = written < byteLength(text);
    } catch {
      this.isBroken = true;
    }
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}
