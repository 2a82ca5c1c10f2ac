/** Reads a set of inputs from a CSV file, one input a row. */
import { UsageError } from '../../common/usage-error';
import { type Column, columnsOf } from './csv-columns';
import { csvRows } from './csv-rows';
import { tableOf } from './csv-table';
import { isNumberAsText, valueOf } from './csv-values';
import { DATE_ADVICE, normalDate } from './dates';
import type { Parameter } from './parameters';
import type { CsvSet, InputEntry } from './schema';

export interface CsvContext extends Omit<CsvSet, 'csv'> {
  /** The file's name in messages. */
  file: string;
  /** The function's, where they are known. */
  parameters: Parameter[];
}

export interface CsvInputs {
  inputs: { line: number; entry: InputEntry }[];
  /** How the file was read, where that was a matter of judgement. */
  notes: string[];
}

type Refuse = (reason: string) => never;

export function readCsv(text: string, context: CsvContext): CsvInputs {
  const { file, parameters } = context;
  const refuseAt =
    (line: number): Refuse =>
    (reason) => {
      throw new UsageError(reason, { file, line });
    };
  const { rows, separator } = csvRows(text, file, context.separator);
  const { header, body, judged } = tableOf(rows, parameters, context.header);
  if (body.length === 0) refuseAt(1)('this set is empty: the file has no row of inputs.');
  const notes = judged.map(({ line, as }) => {
    const hasHeader = header !== undefined && line !== header.line;
    return `${file}:${line} was read as ${as}. For every row ${hasHeader ? 'below the header ' : ''}to be an input, write the set as { "csv": ..., "header": ${hasHeader} }.`;
  });
  const columns =
    header &&
    columnsOf(header.cells, parameters, {
      note: (note) => notes.push(`${file}:${header.line}: ${note}`),
      refuse: refuseAt(header.line),
    });

  const spelling = { ...context, separator };
  const keptAsText: { line: number; cell: string }[] = [];
  const inputs = body.map(({ line, cells }) => {
    const refuse = refuseAt(line);
    const convert = (cell: string): unknown => {
      const value = valueOf(cell, spelling, refuse);
      if (!context.text && value === cell && isNumberAsText(cell)) keptAsText.push({ line, cell });
      return value;
    };
    if (!columns) return { line, entry: { args: cells.map(convert) } };
    if (cells.slice(columns.length).some(Boolean)) {
      refuse(
        `this row has more cells than the header's ${columns.length}. Quote a cell that holds "${separator}".`,
      );
    }
    if (columns.length > 1 && header.cells.every((title, index) => title === cells[index]))
      refuse('this row repeats the header. Remove it.');
    return { line, entry: entryOf(cells, columns, convert, refuse) };
  });
  if (keptAsText.length > 0) {
    const [{ line, cell }] = keptAsText;
    const others = keptAsText.length > 1 ? `, like ${keptAsText.length - 1} more` : '';
    const advice =
      typeof valueOf(cell, { ...spelling, numbers: true }, refuseAt(line)) === 'number'
        ? 'For numbers, write the set as { "csv": ..., "numbers": true }.'
        : 'For a number, write it plainly, as in -1234.5.';
    notes.push(`${file}:${line}: "${cell}" keeps its spelling and is passed as text${others}. ${advice}`);
  }
  return { inputs, notes };
}

function entryOf(
  cells: string[],
  columns: Column[],
  convert: (cell: string) => unknown,
  refuse: Refuse,
): InputEntry {
  const entry: InputEntry = {};
  const args: unknown[] = [];
  columns.forEach((column, at) => {
    const cell = cells[at] ?? '';
    if (column.kind === 'argument') {
      const { index, key } = column;
      args[index] = key === undefined ? convert(cell) : { ...(args[index] as object), [key]: convert(cell) };
    } else if (cell === '' || column.kind === 'ignored') return;
    else if (column.kind === 'env') entry.env = { ...entry.env, [column.variable]: cell };
    else if (column.kind === 'expect') entry.expect = convert(cell);
    else if (column.kind === 'throws')
      entry.throws = /^(true|false)$/i.test(cell) ? /^true$/i.test(cell) : cell;
    else if (column.kind === 'now') entry.now = normalDate(cell) ?? refuse(`"now" ${DATE_ADVICE}`);
    else entry[column.kind] = cell;
  });
  if (entry.throws && 'expect' in entry) refuse('an input has either "expect" or "throws", not both.');
  // A parameter without a column leaves a hole.
  return { ...entry, args: Array.from(args) };
}
