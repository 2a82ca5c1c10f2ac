import { fileTable, type Table, totalTable } from './tables';
import { describeShortfall, type Shortfall } from './thresholds';
import type { CoverageView } from './view';

/** Keeps the summary well within the size of a pull-request comment. */
const MOST_ROWS = 100;

/** A summary for a pull request or a job's page. */
export function markdownText(
  { title, figures }: CoverageView,
  shortfalls: Shortfall[],
  full = false,
): string {
  const limit = full ? Infinity : MOST_ROWS;
  const list = (items: string[]): string =>
    [...items.slice(0, limit), ...(items.length > limit ? [`And ${items.length - limit} more.`] : [])]
      .map((item) => `- ${escaped(item)}`)
      .join('\n');
  const files = fileTable(figures, limit);
  const blocks = [
    '## Coverage',
    escaped(`Of ${title}.`),
    table(totalTable(figures)),
    shortfalls.length > 0 && `**Below the thresholds**\n\n${list(shortfalls.map(describeShortfall))}`,
    '<details><summary>By file</summary>',
    table(files),
    files.omitted,
    '</details>',
    list(figures.notes),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function table({ rows: [head, ...rows] }: Table): string {
  const rule = head.map((name) => (name === 'File' ? '---' : '---:'));
  return [head, rule, ...rows.map((row) => row.map(escaped))]
    .map((row) => `| ${row.join(' | ')} |`)
    .join('\n');
}

function escaped(text: string): string {
  return text.replace(/[\\`*_[\]<>|&~$@#]/g, '\\$&').replace(/\s+/g, ' ');
}
