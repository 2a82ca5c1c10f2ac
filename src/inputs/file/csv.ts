/** Reads a set of inputs from a CSV file, one input a row. */
import { getOrAdd } from '../../common/get-or-add';
import { UsageError } from '../../common/usage-error';
import { type Column, columnsOf } from './csv-columns';
import { doubtDates, spellDates } from './csv-dates';
import { csvRows } from './csv-rows';
import { tableOf } from './csv-table';
import { doubtOf, valueOf } from './csv-values';
import { DATE_ADVICE, normalDate } from './dates';
import { shorten } from './labels';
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

const MAX_QUOTED = 40;
/** Fewer digits could be seconds, a count of days or a date without its dashes. */
const MILLISECONDS = /^\d{12,13}$/;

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

  // Not those of stdin or the environment, whose cells no message may quote.
  const titles = columns
    ? columns.map(({ kind }, at) => (/^(argument|expect|now)$/.test(kind) ? header.cells[at] : undefined))
    : parameters.map((parameter) => (typeof parameter === 'string' ? parameter : undefined));
  spellDates(body, titles, context.dates ?? [], (line, reason) => refuseAt(line)(reason));
  titles.forEach((title, at) => {
    const doubt = title && doubtDates(body, at, title);
    if (!doubt) return;
    if (columns?.[at].kind === 'now') refuseAt(doubt.line)(`${doubt.advice}.`);
    if (!context.dates) notes.push(`${file}:${doubt.line}: ${doubt.advice}; if not, with "dates": [].`);
  });

  const spelling = { ...context, separator };
  const keptAsText = new Map<string, { line: number; cell: string; count: number }>();
  const inputs = body.map(({ line, cells }) => {
    const refuse = refuseAt(line);
    const convert = (cell: string): unknown => {
      const value = valueOf(cell, spelling, refuse);
      const advice = value === cell && doubtOf(cell, spelling);
      if (advice) getOrAdd(keptAsText, advice, () => ({ line, cell, count: 0 })).count++;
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
  for (const [advice, { line, cell, count }] of keptAsText) {
    const others = count > 1 ? `, like ${count - 1} more` : '';
    const shown = shorten(cell, MAX_QUOTED);
    notes.push(`${file}:${line}: "${shown}" keeps its spelling and is passed as text${others}. ${advice}`);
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
    else if (column.kind === 'now')
      entry.now = MILLISECONDS.test(cell)
        ? Number(cell)
        : (normalDate(cell) ?? refuse(`"now" ${DATE_ADVICE}`));
    else entry[column.kind] = cell;
  });
  if (entry.throws && 'expect' in entry) refuse('an input has either "expect" or "throws", not both.');
  // A parameter without a column leaves a hole.
  return { ...entry, args: Array.from(args) };
}
