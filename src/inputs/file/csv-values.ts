/** What a CSV cell stands for. */
import { JsoncDocument } from '../../common/jsonc';
import type { CsvSet } from './schema';

export interface Spelling extends Pick<CsvSet, 'text' | 'numbers' | 'json' | 'decimal'> {
  separator: string;
}

const DECIMAL = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
/** As a spreadsheet may show one: with groups of thousands, a currency, a percent sign or another minus. */
const SHOWN_NUMBER =
  /^[-+−(]?\p{Sc}? ?-?(\d{1,3}([ ,']\d{3})+([.,]\d+)?|\d{1,3}(\.\d{3})+,\d+|\d+([.,]\d+)?|\.\d+)(e[-+]?\d+)? ?[\p{Sc}%]?[-)]?$/iu;
const OPENS_JSON = /^[[{]/;
/** Also the row of signs that stands for a value in too narrow a column. */
const SPREADSHEET_ERROR = /^#(N\/A|NAME\?|(DIV\/0|NULL|NUM|REF|VALUE|SPILL|CALC)!|#{6,})$/;

/** A number, a date or a boolean, rather than a word. */
export const looksLikeValue = (cell: string): boolean =>
  /^([-+]?[.,]?\d[\d\s.,:/TZ+-]*(e[-+]?\d+)?|true|false)$/i.test(cell) || SHOWN_NUMBER.test(cell);

/** For a cell that stayed text: advice, if its writer may have meant something else. */
export function doubtOf(cell: string, spelling: Spelling): string | undefined {
  if (SPREADSHEET_ERROR.test(cell)) return 'It is what a spreadsheet shows in place of a value.';
  if (spelling.text) return undefined;
  if (spelling.json === undefined && OPENS_JSON.test(cell) && new JsoncDocument(cell).problems.length === 0)
    return 'For lists and objects, write the set as { "csv": ..., "json": true }; for text, with false.';
  // Digits alone, as in `007` or a long id, are meant as they are.
  if (/^\d+$/.test(cell) || !SHOWN_NUMBER.test(cell.normalize('NFKC'))) return undefined;
  return Number.isFinite(numberIn(cell, spelling))
    ? 'For numbers, write the set as { "csv": ..., "numbers": true }.'
    : 'For a number, write it plainly, as in -1234.5.';
}

/** By default a cell becomes a number only if that number is spelled the same, so `00` and `1.50` stay text. */
export function valueOf(cell: string, spelling: Spelling, refuse: (reason: string) => never): unknown {
  const { text, numbers, json, decimal } = spelling;
  if (text) return cell;
  if (/^(true|false)$/i.test(cell)) return /^true$/i.test(cell);
  if (cell === 'null') return null;
  if (json && OPENS_JSON.test(cell)) {
    const { value, problems } = new JsoncDocument(cell);
    return problems.length > 0 ? refuse(`in the JSON of a cell: ${problems[0].message}`) : value;
  }
  if (!decimal && markOf(cell, spelling) === ',' && /^-?[1-9]\d{0,2},\d{3}$/.test(cell)) {
    refuse(
      'a number here has a comma that may mark decimals or thousands. Write the set as { "csv": ..., "decimal": "," } or with "text": true.',
    );
  }
  const number = numberIn(cell, spelling);
  return Number.isFinite(number) && (numbers || String(number) === cell.replace(',', '.')) ? number : cell;
}

function markOf(cell: string, { decimal, separator }: Spelling): string {
  return decimal ?? (separator !== ',' && /^-?\d+,\d+$/.test(cell) ? ',' : '.');
}

function numberIn(cell: string, spelling: Spelling): number {
  const mark = markOf(cell, spelling);
  const spelled = cell.replace(mark, '.');
  return DECIMAL.test(spelled) && !(mark === ',' && cell.includes('.')) ? Number(spelled) : NaN;
}
