import type { SoakFinding, SoakResult } from '../analysis/soak-result';
import { counted } from '../analysis/words';
import { suspectLines } from './compare-text';
import { noteLines, printable } from './terminal';

const TITLES: Record<SoakFinding['kind'], string> = {
  'heap-leak': 'Heap leak',
  'handle-leak': 'Handle leak',
  failure: 'Failure',
  hang: 'Hang',
  crash: 'Crash',
  drift: 'Drift',
};
const MAX_FINDINGS = 20;
const TOP_SUSPECTS = 3;

export function soakText(result: SoakResult): string {
  const { iterations, passed, interrupted, findings, notes, series } = result;
  const verdict = !passed ? 'failed' : interrupted ? 'was interrupted' : 'passed';
  // A command is a new process each time, so it is not watched for leaks.
  const leak = series.some(({ samples }) => samples[0]?.heap !== undefined) ? 'leak, ' : '';
  const found =
    findings.length > 0 ? counted(findings.length, 'finding') : `no ${leak}failure, hang, crash or drift`;
  const head = `Soak ${verdict} after ${counted(iterations, 'iteration')}: ${found}.`;
  const more =
    findings.length > MAX_FINDINGS ? [`And ${findings.length - MAX_FINDINGS} more, which --json lists.`] : [];
  return [
    [head],
    ...findings.slice(0, MAX_FINDINGS).map((finding) => findingLines(finding, result)),
    more,
    noteLines(notes),
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function findingLines(
  { kind, input, file, line, message, suspects, count }: SoakFinding,
  { series }: SoakResult,
): string[] {
  const place = file ? ` (${[file, line].filter(Boolean).join(':')})` : '';
  const own = series.find((each) => each.input === input);
  const neverPassed = count !== undefined && own !== undefined && own.failures === own.iterations;
  const advice = own?.iterations === 1 ? ' Try --keep-going.' : '';
  const why = neverPassed
    ? [`No iteration passed, so there is none to compare with.${advice}`]
    : suspectLines(suspects, TOP_SUSPECTS);
  return [
    printable(`${TITLES[kind]}: ${input}${place}`),
    ...[printable(message), ...why].map((text) => `  ${text}`),
  ];
}
