import fs = require('node:fs');
import { sep } from 'node:path';
import { loadBundle } from '../common/load-bundle';
import { withRealFiles } from '../common/real-files';
import { ID_LENGTH } from '../runtime/names';
import { charCodeAt, exec, imul, indexOf, slice, startsWith } from '../runtime/primordials';
import type * as Instrumenter from './instrumenter.entry';

// Taken now, as the user's program may stub them.
const { closeSync, openSync, readFileSync, renameSync, writeSync } = fs;
const scratchSuffix = `.${process.pid}-${Math.random().toString(36).slice(2)}`;

const PROLOGUE = /__cov\.open\(\s*["']\w{10}["']/;
const UNREADABLE = '!'.repeat(ID_LENGTH);

export type Probed =
  | { id: string; code: string; /** Only if it could not be cached. */ model?: string }
  /** It can't be instrumented, and must run as it is. */
  | { id: undefined; problem: string };

export const loadInstrumenter = (): typeof Instrumenter => loadBundle('instrumenter.cjs');

export function hasProbes(source: string): boolean {
  return indexOf(source, '__cov.open') >= 0 && exec(PROLOGUE, source) !== null;
}

export function withoutByteOrderMark(text: string): string {
  return charCodeAt(text, 0) === 0xfeff ? slice(text, 1) : text;
}

/**
 * Instrumented files, kept between runs. `NAME.code`, named after a file's path, holds its id, the source
 * and the code; `ID.model` holds its model. Comparing the source itself is exact, and faster than hashing it.
 */
export class ProbeCache {
  constructor(readonly dir: string) {}

  probe(file: string, text: string): Probed {
    const source = withoutByteOrderMark(text);
    const key = `${ENGINE_HASH}${file}\n${source.length}\n`;
    const entry = this.read(codeName(file)) ?? '';
    const codeStart = ID_LENGTH + key.length + source.length;
    if (startsWith(entry, key, ID_LENGTH) && slice(entry, ID_LENGTH + key.length, codeStart) === source) {
      const id = slice(entry, 0, ID_LENGTH);
      const rest = slice(entry, codeStart);
      return id === UNREADABLE ? { id: undefined, problem: rest } : { id, code: rest };
    }
    return withRealFiles(() => this.make(file, source, key));
  }

  read(name: string): string | undefined {
    try {
      return withRealFiles(() => readFileSync(this.dir + sep + name, 'utf8'));
    } catch {
      return undefined;
    }
  }

  /** The code that was last made for `file`, if it has this id. */
  codeOf(file: string, id: string): string | undefined {
    const entry = this.read(codeName(file));
    if (!entry || !startsWith(entry, id)) return undefined;
    const lengthStart = ID_LENGTH + ENGINE_HASH.length + file.length + 1;
    const sourceStart = indexOf(entry, '\n', lengthStart) + 1;
    return slice(entry, sourceStart + +slice(entry, lengthStart, sourceStart));
  }

  private make(file: string, source: string, key: string): Probed {
    let made: ReturnType<typeof Instrumenter.instrumentWithModel>;
    try {
      made = loadInstrumenter().instrumentWithModel(file, source);
    } catch (error) {
      const { reason, place, message } = error as {
        reason?: string;
        place?: { line: number };
        message: string;
      };
      const problem = place
        ? `line ${place.line}: ${reason}`
        : error instanceof RangeError
          ? 'it is nested too deeply'
          : message;
      // Any other failure may be this process's own, such as a stack that is nearly full.
      if (place) this.write(codeName(file), UNREADABLE + key + source + problem);
      return { id: undefined, problem };
    }
    const { id, code, model } = made;
    if (!this.write(modelName(id), model)) return made;
    this.write(codeName(file), id + key + source + code);
    return { id, code };
  }

  /** All or nothing, since other processes read the same entries. */
  private write(name: string, text: string): boolean {
    const path = this.dir + sep + name;
    try {
      const descriptor = openSync(path + scratchSuffix, 'w');
      try {
        if (writeSync(descriptor, text) < Buffer.byteLength(text)) return false;
      } finally {
        closeSync(descriptor);
      }
      renameSync(path + scratchSuffix, path);
      return true;
    } catch {
      return false;
    }
  }
}

export const modelName = (id: string): string => `${id}.model`;

/** FNV-1a. Two paths with one name only push each other out. */
export function codeName(file: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < file.length; index++) hash = imul(hash ^ charCodeAt(file, index), 0x01000193);
  return `${hash >>> 0}.code`;
}
