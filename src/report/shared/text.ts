import { ACCESS_WORDS } from '../../analysis/shared/flags';
import type { SharedState } from '../../analysis/shared/summary';
import { alikeAccesses, type VariableView } from '../../analysis/shared/variables';
import { counted } from '../../analysis/words';
import { type Hazard, placeKey } from '../../profile/shared/model';
import { indented } from '../indented';
import { type Colors, colorsFor, noteLines, printable, tableLines, type TextOptions } from '../terminal';

export interface SharedTextOptions extends TextOptions {
  /** How many variables, groups and decisions to list. Default: 30. */
  top?: number;
}

const LISTED = 6;

export function sharedText(state: SharedState, options: SharedTextOptions = {}): string {
  const { variables, hazards, threads, components, accessGroups, decisions } = state;
  const { top = 30 } = options;
  const colors = colorsFor(options);
  const limited = <T>(title: string, items: T[], linesOf: (shown: T[]) => string[]): string[] => {
    if (items.length === 0) return [];
    const rest =
      items.length > top
        ? [`${items.length - top} more: see them with --top ${items.length} or --json.`]
        : [];
    return [colors.bold(title), ...indented([...linesOf(items.slice(0, top)), ...rest])];
  };
  const hazardous = new Set(hazards.map(({ variable }) => variable));
  const interest = ({ name, accesses }: VariableView): number =>
    2 * Number(hazardous.has(name)) +
    Number(accesses.some(({ kind }) => kind === 'write' || kind === 'process'));
  const sections = [
    [
      `${counted(variables.length, 'shared variable')}, ${counted(threads.length, 'thread')} in ${counted(components.length, 'logical component')}.`,
      ...noteLines(state.notes),
    ],
    limited(
      'Variables',
      variables.toSorted((a, b) => interest(b) - interest(a)),
      (shown) => shown.flatMap(variableLines),
    ),
    limited('Logical data', accessGroups, (shown) =>
      tableLines(shown.map(({ name, members }) => [name, listed(members)])),
    ),
    limited('Logical decisions', decisions, (shown) =>
      tableLines(
        shown.map(({ name, members, accesses }) => [
          name,
          listed(members),
          `in ${listed(accesses.map(({ component }) => component))}`,
        ]),
      ),
    ),
    // Last, where a terminal leaves them in sight.
    ...hazards.map((hazard) => hazardLines(hazard, state.lines, colors)),
    state.source === 'program'
      ? [hazards.length > 0 ? `${counted(hazards.length, 'hazard')}.` : 'No hazard in this run.']
      : [],
  ];
  return sections
    .filter(({ length }) => length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}

function variableLines(variable: VariableView): string[] {
  const rows = alikeAccesses(variable).flatMap((alike) => {
    const [{ entry, kind, functions }] = alike;
    const ids = alike.map(({ thread }) => thread);
    const threads = ids[0].startsWith(entry) ? listed(ids, 3) : `${entry} (${listed(ids, 3)})`;
    return functions.map(({ name, sites }, index) => {
      const decisions = [...new Set(sites.flatMap((site) => site.decisions))];
      return [
        index === 0 ? ACCESS_WORDS[kind] : '',
        index === 0 ? threads : '',
        `in ${name}`,
        listed(
          sites.map((site, at) =>
            at > 0 && site.file === sites[at - 1].file ? String(site.line) : placeKey(site),
          ),
        ),
        decisions.length > 0 ? `decides ${listed(decisions, 3)}` : '',
      ];
    });
  });
  return [
    printable(`${variable.name}  (${variable.type})`),
    ...indented(rows.length > 0 ? tableLines(rows) : ['never accessed']),
  ];
}

function hazardLines(
  { message, write, interleaving }: Hazard,
  lines: Record<string, string>,
  colors: Colors,
): string[] {
  const rows = interleaving.map((step, index) => [
    `${index + 1}.`,
    step.thread,
    step.action,
    placeKey(step),
    lines[placeKey(step)] ?? '',
  ]);
  return [colors.bold(printable(`${placeKey(write)}: ${message}`)), ...indented(tableLines(rows))];
}

function listed(names: string[], most = LISTED): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}
