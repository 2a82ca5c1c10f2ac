import { counted } from '../analysis/words';
import type { ProfileResult } from '../inputs/file/result';
import { noteLines, printable, tableLines } from './terminal';

const MAX_FAILURES = 20;

export function profileText({
  profile,
  total,
  passed,
  failed,
  sets,
  failures,
  notes,
}: ProfileResult): string {
  const rows = sets.map((set) => [set.name, `${set.total}`, `${set.failed}`]);
  const listed = failures
    .slice(0, MAX_FAILURES)
    .flatMap(({ name, file, line, failure }) => [
      printable(`Failed: ${name} (${file}:${line})`),
      `  ${printable(failure)}`,
    ]);
  if (failed > MAX_FAILURES)
    listed.push(`And ${failed - MAX_FAILURES} more, which \`path-spectra inputs\` lists.`);
  const canCompare = sets.length > 1 || (passed > 0 && failed > 0);
  return [
    [printable(`Profile "${profile}": ${counted(total, 'input')}, ${passed} passed, ${failed} failed.`)],
    tableLines([['Set', 'Inputs', 'Failed'], ...rows], [1, 2]),
    listed,
    noteLines(notes),
    [`Next: path-spectra ${canCompare ? 'compare, ' : ''}coverage or report.`],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
