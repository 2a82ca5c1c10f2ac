/** A spreadsheet saves a date that has lost its format as a count of days: 36556 for 2000-01-31. */
import { plain } from './csv-columns';
import type { Row } from './csv-rows';
import { normalDate } from './dates';

/** Excel and LibreOffice agree from here on; Excel counts a 29 February 1900. */
const FIRST_SURE_DAY = 61;
const DAY_OF_1970 = 25_569;
const LAST_DAY = 2_958_465;
/** From 1908 to 2119, which leaves out years and most other counts. */
const LIKELY_DAYS = { from: 3000, to: 80_000 };
const DATE_WORD =
  /^(now|dates?|day|datetime|time|timestamp|born|birth\w*|dob|due|deadline|expir\w+|created|updated|modified|start|end|since|until|when|at|on)$/i;

/** NaN for a cell that is no plain number. */
const daysIn = (cell: string): number =>
  /^\d+([.,]\d+)?$/.test(cell) ? Number(cell.replace(',', '.')) : NaN;

function dateOf(days: number): string {
  const seconds = Math.round((days - DAY_OF_1970) * 86_400);
  return new Date(seconds * 1000).toISOString().replace(/(T00:00:00)?\.000Z$/, '');
}

/** `titles` names the columns that may hold dates; the others are holes. Rewrites the cells of the `chosen`. */
export function spellDates(
  body: Row[],
  titles: (string | undefined)[],
  chosen: string[],
  refuse: (line: number, reason: string) => never,
): void {
  for (const name of chosen) {
    const at = titles.findIndex((title) => title !== undefined && plain(title) === plain(name));
    if (at < 0) refuse(1, `"dates" names "${name}", which is no column of arguments, "expect" or "now".`);
    for (const { line, cells } of body) {
      const days = daysIn(cells[at] ?? '');
      if (Number.isNaN(days)) continue;
      if (days < FIRST_SURE_DAY || days >= LAST_DAY + 1)
        refuse(line, `${cells[at]} under "${name}" is no spreadsheet's date. Write it as in 2000-01-31.`);
      cells[at] = dateOf(days);
    }
  }
}

/** Advice, if the column's name or its other cells suggest that its numbers are dates. */
export function doubtDates(
  body: Row[],
  at: number,
  title: string,
): { line: number; advice: string } | undefined {
  const cellOf = ({ cells }: Row): string => cells[at] ?? '';
  const numbers = body.filter((row) => !Number.isNaN(daysIn(cellOf(row))));
  const isLikely = (row: Row): boolean =>
    daysIn(cellOf(row)) >= LIKELY_DAYS.from && daysIn(cellOf(row)) <= LIKELY_DAYS.to;
  if (numbers.length === 0 || !numbers.every(isLikely)) return undefined;
  const words = title.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/);
  if (!words.some((word) => DATE_WORD.test(word)) && !body.some((row) => normalDate(cellOf(row))))
    return undefined;
  const cell = cellOf(numbers[0]);
  return {
    line: numbers[0].line,
    advice: `${cell} under "${title}" may be a spreadsheet's count of days, for ${dateOf(daysIn(cell))}. If so, write the set as { "csv": ..., "dates": [${JSON.stringify(title)}] }`,
  };
}
