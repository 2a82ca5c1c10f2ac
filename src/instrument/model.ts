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

const digest = (text: string): string => createHash('sha1').update(text).digest('hex');

function idOf(file: string, source: string): string {
  return BigInt(`0x${digest(`${ENGINE_HASH}\n${file}\n${source}`)}`)
    .toString(36)
    .slice(-ID_LENGTH);
}

function modelText(
  id: string,
  file: string,
  source: string,
  { units, bases }: FileModel,
  insertions: number[],
): ModelText {
  const content = JSON.stringify({ source, units });
  const header: ModelHeader = { id, file, hash: digest(content), bases };
  return `${JSON.stringify(header)}\n${JSON.stringify(insertions)}\n${content}`;
}

export function instrumentWithModel(
  file: string,
  source: string,
): { id: string; code: string; model: ModelText } {
  const id = idOf(file, source);
  const result = instrument(source, file, { id });
  return { id, code: result.code, model: modelText(id, file, source, result, result.insertions) };
}

/** Code that carries its own model, and that runs with or without the runtime. */
export function instrumentAheadOfTime(file: string, source: string): string {
  const id = idOf(file, source);
  return instrument(source, file, { id, embed: (model) => modelText(id, file, source, model, []) }).code;
}
