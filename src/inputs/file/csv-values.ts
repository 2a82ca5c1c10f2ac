/** What a CSV cell stands for. */
import type { CsvSet } from './schema';

export interface Spelling extends Pick<CsvSet, 'text' | 'numbers' | 'decimal'> {
  separator: string;
}

const DECIMAL = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
/** As a spreadsheet may show one: with groups of thousands, a currency, a percent sign or another minus. */
const SHOWN_NUMBER =
  /^[-+−(]?\p{Sc}? ?-?(\d{1,3}([ ,']\d{3})+([.,]\d+)?|\d{1,3}(\.\d{3})+,\d+|\d+([.,]\d+)?|\.\d+)(e[-+]?\d+)? ?[\p{Sc}%]?[-)]?$/iu;

/** A number, a date or a boolean, rather than a word. */
export const looksLikeValue = (cell: string): boolean =>
  /^([-+]?[.,]?\d[\d\s.,:/TZ+-]*(e[-+]?\d+)?|true|false)$/i.test(cell) || SHOWN_NUMBER.test(cell);

/** Text that its writer may have meant as a number. Digits alone, as in `007` or a long id, are meant as they are. */
export const isNumberAsText = (cell: string): boolean =>
  !/^\d+$/.test(cell) && SHOWN_NUMBER.test(cell.normalize('NFKC'));

/** By default a cell becomes a number only if that number is spelled the same, so `00` and `1.50` stay text. */
export function valueOf(
  cell: string,
  { separator, text, numbers, decimal }: Spelling,
  refuse: (reason: string) => never,
): unknown {
  if (text) return cell;
  if (/^(true|false)$/i.test(cell)) return /^true$/i.test(cell);
  if (cell === 'null') return null;
  const hasComma = separator !== ',' && /^-?\d+,\d+$/.test(cell);
  if (hasComma && !decimal && /^-?[1-9]\d{0,2},\d{3}$/.test(cell)) {
    refuse(
      'a number here has a comma that may mark decimals or thousands. Write the set as { "csv": ..., "decimal": "," } or with "text": true.',
    );
  }
  const mark = decimal ?? (hasComma ? ',' : '.');
  if (mark === ',' && cell.includes('.')) return cell;
  const spelled = cell.replace(mark, '.');
  const number = DECIMAL.test(spelled) ? Number(spelled) : NaN;
  return Number.isFinite(number) && (numbers || String(number) === spelled) ? number : cell;
}
