const ISO =
  /^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ](\d\d?):(\d\d)(:\d\d(?:\.\d+)?)? ?(Z|UTC|[+-]\d\d:?\d\d)?)?$/i;
const MONTH_NAME = /\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b/i;

/**
 * A date as text that `new Date` reads one way only, or undefined. It stays text because a time without
 * an offset is in the zone of the input, which may set its own. 01/02/2024 is refused: it has two readings.
 */
export function normalDate(given: string): string | undefined {
  const text = given.trim();
  const match = ISO.exec(text);
  if (!match)
    return MONTH_NAME.test(text) && /\d{4}/.test(text) && !Number.isNaN(Date.parse(text)) ? text : undefined;
  const [, year, month, day, hour, minute, second = '', zone = ''] = match;
  const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  // V8 would turn 30 February into a day of March.
  if (new Date(date).getUTCDate() !== Number(day)) return undefined;
  if (hour === undefined) return date;
  const full = `${date}T${hour.padStart(2, '0')}:${minute}${second}${zone.toUpperCase().replace('UTC', 'Z')}`;
  return Number.isNaN(Date.parse(full)) ? undefined : full;
}

export const DATE_ADVICE = 'must be a date with the year first, such as 2000-01-31 or 2000-01-31T23:59:00Z.';
