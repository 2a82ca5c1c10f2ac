import type { AffectedInput, Change, Failure, Impact, ImpactRun } from '../../analysis/impact/result';
import { counted } from '../../analysis/words';
import { affectedByChange, CHANGE_WORDS, partingWords } from '../../report/impact-text';
import { callOf } from '../commands';
import { icon, noteRows, OUTCOME_ICONS, type Row } from '../views/rows';

export function impactRows(result: Impact | ImpactRun): Row[] {
  const { changes, affected, total, notes } = result;
  const failures = 'failures' in result ? result.failures : [];
  const summary: Row =
    'ran' in result
      ? {
          label: `Ran ${counted(result.ran, 'input')}, ${failures.length} failing`,
          icon: OUTCOME_ICONS[failures.length > 0 ? 'failed' : 'passed'],
        }
      : {
          label: `${affected.length} affected, of ${counted(total, 'input')}`,
          description: changes.length === 0 ? 'no changes' : counted(changes.length, 'change'),
          icon: icon('beaker'),
          children: affected.length > 0 ? () => affected.map(inputRow) : undefined,
        };
  const byChange = affectedByChange(affected);
  const changeRows = changes.map((change): Row => {
    const inputs = byChange.get(change.id) ?? [];
    const children = inputs.length > 0 ? () => inputs.map(inputRow) : undefined;
    return {
      ...changeRow(change, counted(inputs.length, 'input')),
      children,
      expanded: failures.length === 0 && changes.length === 1,
    };
  });
  return [
    summary,
    ...failures.map((failure, index) => failureRow(failure, changes, index === 0)),
    ...changeRows,
    ...noteRows(notes),
  ];
}

function changeRow(change: Change, remark: string): Row {
  const { kind, name, file, line } = change;
  return {
    label: name ?? file,
    description: `${CHANGE_WORDS[kind]}, ${remark}`,
    tooltip: [file, line].filter(Boolean).join(':'),
    icon: icon(
      /^A[MCF]$/.test(kind) ? 'diff-added' : /^D[MCF]$/.test(kind) ? 'diff-removed' : 'diff-modified',
    ),
    command: callOf('showChange', 'Show Change', change),
  };
}

function inputRow({ name, file, line, reasons }: AffectedInput): Row {
  return {
    label: name,
    description: reasons[0],
    tooltip: [file, ...reasons].filter(Boolean).join('\n'),
    command: file ? callOf('showLine', 'Show Input', file, line) : undefined,
  };
}

function failureRow(failure: Failure, changes: Change[], expanded: boolean): Row & { failure: Failure } {
  const { name, parting } = failure;
  const partingRows: Row[] = parting
    ? [
        {
          label: `Parts at ${partingWords(parting)}`,
          tooltip: partingWords(parting),
          icon: icon('git-branch'),
          command: callOf('showLine', 'Show Line', parting.file, parting.line),
        },
      ]
    : [];
  return {
    failure,
    label: name,
    description: failure.failure?.trim().split('\n')[0],
    tooltip: [name, failure.failure].filter(Boolean).join('\n'),
    icon: OUTCOME_ICONS.failed,
    contextValue: 'failure',
    expanded,
    children: () => [
      ...failure.changes.map(({ id }, rank) =>
        changeRow(
          changes.find((change) => change.id === id)!,
          `suspect ${rank + 1}`,
        ),
      ),
      ...partingRows,
    ],
  };
}
