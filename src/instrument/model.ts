import { createHash } from 'node:crypto';
import { ID_LENGTH } from '../runtime/names';
import { type FileModel, instrument } from './instrument';

/**
 * What it takes to read a file's counts, as three lines of JSON: a `ModelHeader`, the insertions, and the
 * file's content as a profile stores it. Readers parse only the lines that they need.
 */
export type ModelText = string;

export interface ModelHeader {
  id: string;
  /** Absolute in the cache; relative to the working directory in code instrumented ahead of time. */
  file: string;
  hash: string;
  bases: number[];
}

interface ModelWriter {
  id: string;
  write(model: FileModel, insertions: number[]): ModelText;
}

/** The content begins with the source, so one pass over that serves both the id and the content's hash. */
function modelWriter(file: string, source: string): ModelWriter {
  const head = `{"source":${JSON.stringify(source)},"units":`;
  const hash = createHash('sha1').update(head);
  const digest = hash.copy().update(`${ENGINE_HASH}\n${file}`).digest('hex');
  const id = BigInt(`0x${digest}`).toString(36).slice(-ID_LENGTH);
  return {
    id,
    write({ units, bases }, insertions) {
      const tail = `${JSON.stringify(units)}}`;
      const header: ModelHeader = { id, file, hash: hash.update(tail).digest('hex'), bases };
      return `${JSON.stringify(header)}\n${JSON.stringify(insertions)}\n${head}${tail}`;
    },
  };
}

export function instrumentWithModel(
  file: string,
  source: string,
): { id: string; code: string; model: ModelText } {
  const { id, write } = modelWriter(file, source);
  const result = instrument(source, file, { id });
  return { id, code: result.code, model: write(result, result.insertions) };
}

/** Code that carries its own model, and that runs with or without the runtime. */
export function instrumentAheadOfTime(file: string, source: string): string {
  const { id, write } = modelWriter(file, source);
  return instrument(source, file, { id, embed: (model) => write(model, []) }).code;
}
