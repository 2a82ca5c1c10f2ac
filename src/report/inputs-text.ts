import { formatCount } from '../analysis/figures';
import type { InputList } from '../analysis/input-list';
import { counted } from '../analysis/words';
import { noteLines, printable, tableLines } from './terminal';

export function inputsText({ inputs, at, notes }: InputList): string {
  const rows = inputs.map(({ name, file, sets, outcome, failure, overlapped, count }) => [
    outcome,
    ...(at ? [`${formatCount(count!)}x`] : []),
    sets.filter((set) => set !== outcome).join(', '),
    `${name}${file ? `  (${file})` : ''}${overlapped ? '  [overlapped]' : ''}${failure ? `: ${failure.split('\n')[0]}` : ''}`,
  ]);
  const filled = (column: number): boolean => rows.some((row) => row[column] !== '');
  const columns = [...(rows[0] ?? []).keys()].filter(filled);
  const table = tableLines(
    rows.map((row) => columns.map((column) => row[column])),
    at ? [1] : [],
  );
  const footer = [...(at ? lineSummary(at, inputs.length) : [outcomeSummary(inputs)]), ...noteLines(notes)];
  return `${[...table, ...(table.length > 0 ? [''] : []), ...footer].join('\n')}\n`;
}

function outcomeSummary(inputs: InputList['inputs']): string {
  const counts = ['passed', 'failed', 'skipped'].flatMap((outcome) => {
    const { length } = inputs.filter((input) => input.outcome === outcome);
    return length > 0 ? `${formatCount(length)} ${outcome}` : [];
  });
  return `${counted(inputs.length, 'input')}${counts.length > 0 ? `: ${counts.join(', ')}` : ''}.`;
}

function lineSummary(
  { file, line, hasCode, background, sets }: NonNullable<InputList['at']>,
  inputs: number,
): string[] {
  const place = printable(`${file}:${line}`);
  if (!hasCode) return [`${place} has no code that can run.`];
  const bySet = sets.map(({ name, inputs, of, count }) => [
    name,
    `${formatCount(inputs)} of ${counted(of, 'input')}`,
    counted(count, 'time'),
  ]);
  return [
    `${inputs === 0 ? 'No input' : counted(inputs, 'input')} ran ${place}.`,
    ...(inputs > 0 ? tableLines(bySet).map((row) => `  ${row}`) : []),
    ...(background > 0
      ? [`It ran ${counted(background, 'time')} outside any input, such as while loading.`]
      : []),
  ];
}
