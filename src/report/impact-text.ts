import type {
  AffectedInput,
  Change,
  ChangeKind,
  Failure,
  Impact,
  ImpactRun,
  Parting,
} from '../analysis/impact/result';
import type { CoverageOrder } from '../analysis/impact/subset';
import type { BaseComparison } from '../analysis/impact/versions';
import { counted } from '../analysis/words';
import { addTo, groupBy } from '../common/group-by';
import { indented } from './indented';
import { colorsFor, noteLines, printable, tableLines, type TextOptions } from './terminal';

const MOST_LISTED = 50;

export const CHANGE_WORDS: Record<ChangeKind, string> = {
  AM: 'added function',
  DM: 'deleted function',
  CM: 'changed function',
  AC: 'added class',
  DC: 'deleted class',
  AF: 'added field',
  DF: 'deleted field',
  LC: 'lookup change',
  ML: 'module-level change',
  TEST: 'test file',
  FILE: 'whole file',
  DATA: 'data file',
  CONFIG: 'configuration',
  DEPENDENCY: 'dependency',
};

const placeOf = ({ file, line }: { file?: string; line?: number }): string =>
  [file, line].filter(Boolean).join(':');
const cellsOf = (change: Change): string[] => [
  change.id,
  CHANGE_WORDS[change.kind],
  change.name ?? '',
  placeOf(change),
];

function shortened(rows: string[][], right?: number[]): string[] {
  const more = rows.length > MOST_LISTED ? [`and ${rows.length - MOST_LISTED} more; --json lists all`] : [];
  return indented([...tableLines(rows.slice(0, MOST_LISTED), right), ...more]);
}

export function affectedByChange(affected: AffectedInput[]): Map<string, AffectedInput[]> {
  const byChange = new Map<string, AffectedInput[]>();
  for (const input of affected) for (const id of input.changes) addTo(byChange, id, input);
  return byChange;
}

export function impactText(
  { profile, changes, affected, total, notes }: Impact,
  options: TextOptions = {},
): string {
  const { bold } = colorsFor(options);
  const byChange = affectedByChange(affected);
  const rowOf = (change: Change): string[] => [
    ...cellsOf(change),
    counted(byChange.get(change.id)?.length ?? 0, 'input'),
    change.needs.length > 0 ? `needs ${change.needs.join(', ')}` : '',
  ];
  return [
    bold(
      `${changes.length === 0 ? 'No changes' : counted(changes.length, 'change')} since the profile "${printable(profile)}"`,
    ),
    ...shortened(changes.map(rowOf), [4]),
    '',
    bold(`${counted(affected.length, 'input')} affected, of ${total.toLocaleString('en-US')} in the profile`),
    ...shortened(
      affected.map((input) => [
        input.name,
        input.file ?? '',
        input.changes.slice(0, 5).join(' '),
        input.reasons[0],
      ]),
    ),
    ...noteLines(notes),
  ].join('\n');
}

/** Such as "price.js:4 in price: `n > 10` true, was false". */
export function partingWords(parting: Omit<Parting, 'count' | 'countBefore'>): string {
  const { text, outcome } = parting.prefix.at(-1)!;
  const earlier = parting.before.length > 0 ? `, was ${parting.before.join(' or ')}` : '';
  return printable(`${placeOf(parting)} in ${parting.function}: \`${text}\` ${outcome}${earlier}`);
}

export function impactRunText(result: ImpactRun, options: TextOptions = {}): string {
  const { bold, red } = colorsFor(options);
  const { changes, failures, ran, total, notes } = result;
  const byId = new Map(changes.map((change) => [change.id, change]));
  const linesOf = (failure: Failure): string[] => [
    '',
    `${red(failure.was === 'failed' ? 'Still failing' : 'Failing')}: ${bold(printable(failure.name))}  ${printable(placeOf(failure))}`,
    ...indented([
      ...(failure.failure ? [printable(failure.failure.trim().split('\n')[0])] : []),
      ...(failure.parting ? [`Parts from its earlier path at ${partingWords(failure.parting)}`] : []),
      failure.changes.length > 0 ? 'Affecting changes, best suspect first:' : 'It ran none of the changes.',
      ...shortened(failure.changes.map(({ id, reason }) => [...cellsOf(byId.get(id)!), reason])),
    ]),
  ];
  return [
    bold(
      `Ran ${counted(ran, 'input')} (the profile had ${total.toLocaleString('en-US')}) for ${counted(changes.length, 'change')}; ${failures.length} failing`,
    ),
    ...failures.slice(0, MOST_LISTED).flatMap(linesOf),
    ...(failures.length > MOST_LISTED
      ? ['', `and ${failures.length - MOST_LISTED} more; --json lists all`]
      : []),
    ...noteLines(notes),
  ].join('\n');
}

export function coverageOrderText({ criterion, inputs, covered, total }: CoverageOrder): string {
  const rows = inputs.map((input) => [`+${input.gain}`, `${input.covered}`, input.name, input.file ?? '']);
  return [
    `${inputs.length} of ${counted(total, 'input')}, for all ${covered} covered ${criterion}`,
    ...indented(tableLines(rows, [0, 1])),
  ].join('\n');
}

export function baseComparisonText(
  { sets, inputs, divergences, total, notes }: BaseComparison,
  options: TextOptions = {},
): string {
  const rows = inputs.map(({ name, before = 'absent', after, divergence }) => [
    name,
    before === after ? after : `${before}, now ${after}`,
    divergence === undefined ? 'the same decisions' : partingWords(divergences[divergence]),
  ]);
  const title = `${inputs.length} of ${counted(total, 'input')} went differently than at ${printable(sets[0])}`;
  // Different ways to one decision read alike.
  const places = [...groupBy(divergences, partingWords)].map(([words, alike]) => [
    words,
    counted(new Set(alike.flatMap(({ inputs }) => inputs)).size, 'input'),
  ]);
  const { bold } = colorsFor(options);
  return [
    bold(title),
    ...shortened(rows),
    ...(places.length > 0 ? ['', bold('All places'), ...shortened(places, [1])] : []),
    ...noteLines(notes),
  ].join('\n');
}
