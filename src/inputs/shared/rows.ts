import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { messageOf, UsageError } from '../../common/usage-error';

const MAX_ROW_CHARACTERS = 65_536;
const HEADER = /^(variable name|timestamp)\s*,/i;

/** Thrown by a row's reader; `forEachRow` adds the file and the line. */
export class BadRow extends Error {}

/** Streams one of ArchViMP's files. They have no quoting, so every comma ends a field. */
export async function forEachRow(cwd: string, file: string, read: (fields: string[]) => void): Promise<void> {
  let line = 0;
  let isFirst = true;
  const readLine = (text: string): void => {
    line++;
    if (text.length > MAX_ROW_CHARACTERS)
      throw new BadRow(`a row may have ${MAX_ROW_CHARACTERS} characters at most.`);
    if (text.includes('\0')) throw new BadRow('this is not UTF-8 text. Save the file again as UTF-8.');
    const fields = text.split(',').map((field) => field.trim());
    if (!fields.some(Boolean)) return;
    if (!isFirst || !HEADER.test(text.trim())) read(fields);
    isFirst = false;
  };
  try {
    let rest = '';
    for await (const chunk of createReadStream(resolve(cwd, file), 'utf8')) {
      // A CR at the end of a chunk waits for the LF that may follow it.
      const texts = (rest + (chunk as string)).split(/\r\n|\r(?!$)|\n/);
      rest = texts.pop()!;
      texts.forEach(readLine);
      if (rest.length > MAX_ROW_CHARACTERS) readLine(rest);
    }
    readLine(rest);
  } catch (error) {
    if (error instanceof BadRow) throw new UsageError(error.message, { file, line });
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new UsageError(`the file can't be read: ${messageOf(error)}`, { file });
  }
}

/** Spreadsheets pad short rows with empty fields, so those may follow. */
export function expectFields(fields: string[], layout: string[]): void {
  if (fields.length >= layout.length && !fields.slice(layout.length).some(Boolean)) return;
  throw new BadRow(
    `expected ${layout.length} fields separated by commas (${layout.join(',')}), but found ${fields.length}.`,
  );
}

export function quoted(field: string): string {
  return JSON.stringify(field.slice(0, 40));
}

/** As a decimal string, since addresses may exceed what a number holds. */
export function addressOf(field: string): string {
  const match = /^(?:0*(\d+)|\{0*(\d+)\})$/.exec(field);
  if (!match) throw new BadRow(`the address ${quoted(field)} is not a decimal number.`);
  return match[1] ?? match[2];
}

const OPERATIONS = ['LOAD', 'STORE', 'GETELEMENTPTR', 'FUNCTIONCALL', 'FUNCTIONRETURN', 'BRANCH'] as const;
const TRACE_LAYOUT = ['time', 'thread', 'op', 'name', 'address', 'tags', 'value', 'file', 'line'];

export interface TraceRow {
  thread: string;
  operation: (typeof OPERATIONS)[number];
  name: string;
  /** The cell that the row is about: for a pointer that is passed to a call, the one that it points to. */
  address: string;
  file: string;
  line: number;
}

export function traceRowOf(fields: string[]): TraceRow {
  expectFields(fields, TRACE_LAYOUT);
  const [, thread, word, name, cell, , value, file, line] = fields;
  const spelling = word.toUpperCase();
  const operation = OPERATIONS.find((known) => known === spelling);
  if (!operation) throw new BadRow(`the operation ${quoted(word)} is none of ${OPERATIONS.join(', ')}.`);
  if (thread === '') throw new BadRow('the thread is missing.');
  if (!/^\d{0,9}$/.test(line)) throw new BadRow(`the line ${quoted(line)} is not a whole number.`);
  let address = cell === '' ? '0' : addressOf(cell);
  if (address === '0' && /^0x[\da-f]{1,32}$/i.test(value)) address = String(BigInt(value));
  return { thread, operation, name, address, file, line: Number(line) };
}
