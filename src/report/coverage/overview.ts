import { noteLines, printable, tableLines } from '../terminal';
import { cumulativeTable, fileTable, functionTable, type Table } from './tables';
import type { CoverageView } from './view';

const MOST_FILES = 100;
const MOST_ROWS = 25;

/** What `coverage` prints by default. */
export function overviewText({ title, figures, cumulative }: CoverageView, full = false): string {
  const tables = [
    functionTable(figures, full ? Infinity : MOST_ROWS),
    cumulativeTable(cumulative, full ? Infinity : MOST_ROWS),
    // Last, so that the totals are still on the screen.
    fileTable(figures, full ? Infinity : MOST_FILES),
  ];
  const notes = noteLines(figures.notes).join('\n');
  return `${[`Coverage of ${printable(title)}`, ...tables.map(aligned), notes].filter(Boolean).join('\n\n')}\n`;
}

function aligned({ rows, omitted }: Table): string {
  const lines = tableLines(rows, [...rows[0].keys()].slice(1));
  return [...(rows.length > 1 ? lines : []), ...(omitted ? [`${omitted} --full shows all.`] : [])].join('\n');
}
