/** Turns the text of a CSV file, as a spreadsheet or a person saved it, into rows of cells. */
import { CsvError, parse } from 'csv-parse/sync';
import { UsageError } from '../../common/usage-error';
import { MAX_INPUTS, TOO_MANY_INPUTS } from './plan';

export interface Row {
  line: number;
  cells: string[];
}

const SEPARATORS = ['\t', ';', ',', '|'];
const SAMPLE_ROWS = 50;
const MAX_CELLS = 2_000_000;

function split(text: string, file: string, delimiter: string, to?: number): Row[] {
  const rows: Row[] = [];
  let cellCount = 0;
  const add = (cells: string[], lastLine: number): void => {
    const line = lastLine - (cells.join('').match(/\n/g)?.length ?? 0);
    // With room for the rows around the inputs.
    if (rows.push({ line, cells }) > MAX_INPUTS + SAMPLE_ROWS)
      throw new UsageError(TOO_MANY_INPUTS, { file, line });
    if ((cellCount += cells.length) <= MAX_CELLS) return;
    throw new UsageError(`the file has more than ${MAX_CELLS.toLocaleString('en')} cells. Split it up.`, {
      file,
      line,
    });
  };
  parse(text, {
    delimiter,
    record_delimiter: '\n',
    relax_column_count: true,
    relax_quotes: true,
    skip_empty_lines: true,
    trim: true,
    on_record: (cells: string[], { lines }) => {
      if (cells.some(Boolean)) add(cells, lines);
      return to === undefined ? null : cells;
    },
    ...(to !== undefined && { to }),
  });
  return rows;
}

/** The separator that cuts the most rows to one width. Of equals, the one that is rarest inside cells. */
function separatorOf(text: string, file: string): string {
  let best = { separator: ',', rows: 0 };
  for (const separator of SEPARATORS) {
    let sample: Row[];
    try {
      sample = split(text, file, separator, SAMPLE_ROWS);
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      continue;
    }
    const rows = sample.filter(({ cells }) => cells.length > 1).length;
    // A semicolon or bar in a few rows is part of their text.
    if (rows > best.rows && rows * 2 >= sample.length) best = { separator, rows };
  }
  return best.separator;
}

export function csvRows(given: string, file: string, chosen?: string): { rows: Row[]; separator: string } {
  // Text copied from a Markdown page may still have its fence.
  const unix = given.replace(/\r\n?/g, '\n').replace(/^```\w*(\n.*\n)```\s*$/s, '$1');
  // Excel's own way to name the separator.
  const [hint = '', hinted] = /^"?sep=(.)"?$/im.exec(unix.slice(0, unix.indexOf('\n'))) ?? [];
  const text = unix.slice(hint.length);
  const separator = chosen ?? hinted ?? separatorOf(text, file);
  let rows: Row[];
  try {
    rows = split(text, file, separator);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // Not the parser's own message, which quotes the cell.
    const isOpen = error.code === 'CSV_QUOTE_NOT_CLOSED';
    const cause = isOpen ? 'a quote is opened and never closed' : 'text follows a closing quote';
    const opened = text.slice(0, text.lastIndexOf('"')).split('\n').length;
    const line = isOpen ? opened : Number(error.lines);
    throw new UsageError(`${cause}. Inside a quoted cell, write a quote as "".`, { file, line });
  }
  return { rows: withoutEmptyMargins(rows), separator };
}

/** A spreadsheet saves the empty columns beside a table too. */
function withoutEmptyMargins(rows: Row[]): Row[] {
  let first = Infinity;
  let last = 0;
  for (const { cells } of rows) {
    first = Math.min(first, cells.findIndex(Boolean));
    last = Math.max(last, cells.findLastIndex(Boolean));
  }
  return rows.map(({ line, cells }) => ({ line, cells: cells.slice(first, last + 1) }));
}
