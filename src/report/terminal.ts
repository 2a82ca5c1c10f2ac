/** What every text output shares. */
import { createColors } from 'picocolors';

export type Colors = ReturnType<typeof createColors>;

export interface TextOptions {
  /** Default: no colour. */
  color?: boolean;
}

export function colorsFor({ color = false }: TextOptions): Colors {
  return createColors(color);
}

/** Users' text, made safe for one line of a terminal: control and direction characters are spelled out. */
export function printable(text: string): string {
  return text
    .replace(/[\t\r\n]+/g, ' ')
    .replace(
      /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
}

/** Lines of aligned columns. `right` lists the columns that hold numbers. Cells are made printable. */
export function tableLines(rows: string[][], right: number[] = []): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of cells)
    row.forEach(({ length }, column) => (widths[column] = Math.max(widths[column] ?? 0, length)));
  const pad = (cell: string, column: number): string =>
    right.includes(column) ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return cells.map((row) => row.map(pad).join('  ').trimEnd());
}

export function noteLines(notes: string[]): string[] {
  return notes.map((note) => `Note: ${printable(note)}`);
}
