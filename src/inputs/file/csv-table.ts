/** Tells a CSV file's inputs from the rows around them: a title, the header, units and a total. */
import { namedColumn } from './csv-columns';
import type { Row } from './csv-rows';
import { looksLikeValue } from './csv-values';
import type { Parameter } from './parameters';

export interface Table {
  header?: Row;
  body: Row[];
  /** The rows whose reading was a matter of judgement. */
  judged: { line: number; as: string }[];
}

/** How far down a title may push the header. */
const MAX_TITLE_ROWS = 10;
/** In brackets, a sign, or a common unit or type. Any other word may be an input that is meant to be bad. */
const UNIT =
  /^([([].+[)\]]|[-–%#\p{Sc}]|°[CF]?|[nµumck]?[smglb]|[kmg]i?b|k?hz|k?w|h|px|lbs?|min|sec|km\/h|m\/s|usd|eur|gbp|(millisecond|second|minute|hour|day|month|year|byte|cent|gram)s|int|integer|float|number)$/iu;
const TOTAL = /^(grand |sub-?)?(totals?|sum):?$/i;

const filled = ({ cells }: Row): string[] => cells.filter(Boolean);
const isWords = (row: Row): boolean => !filled(row).some(looksLikeValue);

/** Where `hasHeader` is given, every row from there on is an input. */
export function tableOf(rows: Row[], parameters: Parameter[], hasHeader?: boolean): Table {
  const at = hasHeader === false ? -1 : findHeader(rows, parameters, hasHeader);
  const header = rows[at] as Row | undefined;
  const table: Table = { header, body: rows.slice(at + 1), judged: [] };
  if (hasHeader !== undefined) return table;

  const { body, judged } = table;
  if (!header) {
    const [title] = body.splice(0, countTitleRows(rows));
    if (title) judged.push({ line: title.line, as: 'a title' });
  } else {
    if (!header.cells.some((title) => namedColumn(title, parameters)))
      judged.push({ line: header.line, as: 'a header' });
    const aboveValues = body.length > 0 && isWords(body[0]) ? wordsAboveValues(body) : [];
    if (aboveValues.length > 0 && aboveValues.every((cell) => UNIT.test(cell)))
      judged.push({ line: body.shift()!.line, as: 'units' });
    else if (aboveValues.length > 0)
      judged.push({ line: body[0].line, as: 'an input, though it has words above numbers' });
  }
  if (endsInTotal(body)) judged.push({ line: body.pop()!.line, as: 'a total' });
  return table;
}

/** The header's index, or -1. Rows above it are a title. */
function findHeader(rows: Row[], parameters: Parameter[], isCertain = false): number {
  const top = rows.slice(0, MAX_TITLE_ROWS + 1);
  const width = Math.max(...top.map((row) => filled(row).length));
  const at = top.findIndex(
    (row) => filled(row).length > width / 2 && (width === 1 || filled(row).length > 1),
  );
  if (at < 0 || isCertain) return at;
  if (!isWords(rows[at])) return -1;
  const titles = filled(rows[at]);
  const known = titles.filter((title) => namedColumn(title, parameters));
  // One word such as "now" could be an argument as well.
  const isNamed =
    known.length === titles.length ||
    known.length > 1 ||
    known.some((title) => /^(expect|throws|stdin|env\.)/i.test(title));
  // Units may stand between the header and the numbers.
  const isAboveUnits = (): boolean => {
    const units = rows[at + 1] && isWords(rows[at + 1]) ? wordsAboveValues(rows.slice(at + 1)) : [];
    return units.length > 0 && units.every((cell) => UNIT.test(cell));
  };
  return isNamed || wordsAboveValues(rows.slice(at)).length > 0 || isAboveUnits() ? at : -1;
}

/** The first row's cells in those columns that hold nothing but numbers, dates or booleans below it. */
function wordsAboveValues([first, ...below]: Row[]): string[] {
  const states = new Map<number, boolean>();
  for (const { cells } of below) {
    cells.forEach((cell, column) => {
      if (cell !== '' && states.get(column) !== false) states.set(column, looksLikeValue(cell));
    });
  }
  return first.cells.filter((cell, column) => cell !== '' && states.get(column));
}

/** Without a header, a title is lone words above a table: marked with `#`, or set off by an empty row. */
function countTitleRows(rows: Row[]): number {
  const count = rows.findIndex((row) => filled(row).length > 1 || !isWords(row));
  if (count <= 0 || count > MAX_TITLE_ROWS || rows.slice(count).some((row) => filled(row).length === 1))
    return 0;
  const isSetOff = rows[count].line > rows[count - 1].line + 1;
  return isSetOff || rows.slice(0, count).every(({ cells }) => cells[0].startsWith('#')) ? count : 0;
}

/** The last row is called a total, and one of its cells is the sum of two or more above it. */
function endsInTotal(body: Row[]): boolean {
  if (body.length < 3 || !TOTAL.test(filled(body.at(-1)!)[0])) return false;
  const amount = (cell = ''): number => Number(cell.replace(',', '.'));
  const above = body.slice(0, -1);
  return body.at(-1)!.cells.some((cell, column) => {
    if (!amount(cell)) return false;
    return Math.abs(above.reduce((sum, { cells }) => sum + amount(cells[column]), 0) - amount(cell)) < 0.01;
  });
}
