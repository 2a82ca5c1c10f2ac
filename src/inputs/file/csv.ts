/** Reads a set of inputs from a CSV file, one input a row. */
import { UsageError } from '../../common/usage-error';
import { csvRows, type Row } from './csv-rows';
import { DATE_ADVICE, normalDate } from './dates';
import type { CsvSet, InputEntry } from './schema';

export interface CsvContext extends Omit<CsvSet, 'csv'> {
  /** The file's name in messages. */
  file: string;
  /** The names of the function's parameters, where they are known. */
  parameters: string[];
}

export interface CsvInputs {
  inputs: { line: number; entry: InputEntry }[];
  /** How the file was read, where that was a matter of judgement. */
  notes: string[];
}

const ROLES = ['name', 'expect', 'throws', 'stdin', 'now'] as const;
const ENV_COLUMN = /^env\.(.+)$/i;
/** How far down a title may push the header. */
const MAX_TITLE_ROWS = 10;

const plain = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
const isValue = (cell: string): boolean =>
  /^([-+]?[.,]?\d[\d\s.,:/TZ+-]*(e[-+]?\d+)?|true|false)$/i.test(cell);
const filled = ({ cells }: Row): string[] => cells.filter(Boolean);

export function readCsv(text: string, context: CsvContext): CsvInputs {
  const { file } = context;
  const { rows, separator } = csvRows(text, file, context.separator);
  const headerAt = findHeader(rows, context);
  const header = rows[headerAt]?.cells;
  const titleRows = header || context.header === false ? 0 : countTitleRows(rows);
  const body = rows.slice(headerAt + 1 + titleRows);
  if (body.length === 0)
    throw new UsageError('this set is empty: the file has no row of inputs.', { file, line: 1 });

  const inputs = body.map((row) => {
    const refuse = (reason: string): never => {
      throw new UsageError(reason, { file, line: row.line });
    };
    if (header && row.cells.slice(header.length).some(Boolean)) {
      refuse(
        `this row has more cells than the header's ${header.length}. Quote a cell that holds "${separator}".`,
      );
    }
    if (header && header.length > 1 && header.every((cell, index) => cell === row.cells[index])) {
      refuse('this row repeats the header. Remove it.');
    }
    const convert = (cell: string): unknown => valueOf(cell, separator, context, refuse);
    return { line: row.line, entry: entryOf(row.cells, header, context.parameters, convert, refuse) };
  });
  const isSure = header
    ? context.header || header.some((name) => isKnownColumn(name, context.parameters))
    : titleRows === 0;
  const note = `${file}:${rows[Math.max(headerAt, 0)].line} was read as a ${header ? 'header' : 'title'}. If it is an input, write the set as { "csv": ..., "header": false }.`;
  return { inputs, notes: isSure ? [] : [note] };
}

/** Without a header, a title is lone words above a table: marked with `#`, or set off by an empty row. */
function countTitleRows(rows: Row[]): number {
  const count = rows.findIndex((row) => filled(row).length > 1 || isValue(filled(row)[0]));
  if (count <= 0 || count > MAX_TITLE_ROWS || rows.slice(count).some((row) => filled(row).length === 1))
    return 0;
  const isSetOff = rows[count].line > rows[count - 1].line + 1;
  return isSetOff || rows.slice(0, count).every(({ cells }) => cells[0].startsWith('#')) ? count : 0;
}

function isKnownColumn(name: string, parameters: string[]): boolean {
  return [...ROLES, 'expected', ...parameters].map(plain).includes(plain(name)) || ENV_COLUMN.test(name);
}

/** The header's index, or -1. Rows above it are a title. */
function findHeader(rows: Row[], { header, parameters }: CsvContext): number {
  if (header === false) return -1;
  const top = rows.slice(0, MAX_TITLE_ROWS + 1);
  const isWords = (row: Row): boolean => !filled(row).some(isValue);
  const isAllKnown = (row: Row): boolean => filled(row).every((name) => isKnownColumn(name, parameters));
  const width = Math.max(...top.map((row) => filled(row).length));
  const at = top.findIndex(
    (row) => filled(row).length > width / 2 && (width === 1 || filled(row).length > 1),
  );
  if (at < 0 || header) return at;
  const candidate = rows[at];
  if (!isWords(candidate)) return -1;
  // One word such as "now" could be an argument as well.
  const known = filled(candidate).filter((name) => isKnownColumn(name, parameters));
  if (
    isAllKnown(candidate) ||
    known.length > 1 ||
    known.some((name) => /^(expect|throws|stdin|env\.)/i.test(name))
  )
    return at;
  const below = rows.slice(at + 1);
  const isTyped = (column: number): boolean => {
    const cells = below.map(({ cells }) => cells[column]).filter(Boolean);
    return cells.length > 0 && cells.every(isValue);
  };
  return candidate.cells.some((name, column) => name !== '' && isTyped(column)) ? at : -1;
}

function entryOf(
  cells: string[],
  header: string[] | undefined,
  parameters: string[],
  convert: (cell: string) => unknown,
  refuse: (reason: string) => never,
): InputEntry {
  if (!header) return { args: cells.map(convert) };
  const entry: InputEntry = {};
  const columns: { name: string; value: unknown }[] = [];
  const names = parameters.map(plain);
  header.forEach((title, index) => {
    const cell = cells[index] ?? '';
    const name = plain(title);
    const role = names.includes(name)
      ? undefined
      : name === 'expected'
        ? 'expect'
        : ROLES.find((role) => role === name);
    const variable = ENV_COLUMN.exec(title)?.[1];
    if (!role && !variable) columns.push({ name, value: convert(cell) });
    else if (cell === '') return;
    else if (variable) entry.env = { ...entry.env, [variable]: cell };
    else if (role === 'expect') entry.expect = convert(cell);
    else if (role === 'throws') entry.throws = /^(true|false)$/i.test(cell) ? /^true$/i.test(cell) : cell;
    else if (role === 'now') entry.now = normalDate(cell) ?? refuse(`"now" ${DATE_ADVICE}`);
    else if (role) entry[role] = cell;
  });
  if (entry.throws && 'expect' in entry) refuse('an input has either "expect" or "throws", not both.');
  // Columns that are named after the parameters may come in any order.
  if (columns.every(({ name }) => names.slice(0, columns.length).includes(name))) {
    columns.sort((a, b) => names.indexOf(a.name) - names.indexOf(b.name));
  }
  return { ...entry, args: columns.map(({ value }) => value) };
}

/** A cell becomes a number only if that number is spelled the same, so `00` and `1.50` stay text. */
function valueOf(
  cell: string,
  separator: string,
  { text, decimal }: CsvContext,
  refuse: (reason: string) => never,
): unknown {
  if (text) return cell;
  if (/^(true|false)$/i.test(cell)) return /^true$/i.test(cell);
  if (cell === 'null') return null;
  const hasComma = /^-?\d+,\d+$/.test(cell);
  if (hasComma && !decimal && separator !== ',' && /^-?[1-9]\d{0,2},\d{3}$/.test(cell)) {
    refuse(
      'a number here has a comma that may mark decimals or thousands. Write the set as { "csv": ..., "decimal": "," } or with "text": true.',
    );
  }
  const mark = decimal ?? (hasComma && separator !== ',' ? ',' : '.');
  if (mark === ',' && cell.includes('.')) return cell;
  const spelled = cell.replace(mark, '.');
  return Number.isFinite(Number(spelled)) && String(Number(spelled)) === spelled ? Number(spelled) : cell;
}
