import type { Comparison, Divergence, Suspect } from '../analysis/comparison';
import { formatCount } from '../analysis/figures';
import { groupBy } from '../common/group-by';
import { counted } from '../analysis/words';
import type { Profile } from '../profile/profile';
import { codeFrame } from './code-frame';
import { indented } from './indented';
import { type Colors, colorsFor, noteLines, printable, tableLines, type TextOptions } from './terminal';

export interface ComparisonTextOptions extends TextOptions {
  /** How many findings and suspects to list. Default: 5. */
  top?: number;
}

const DEFAULT_TOP = 5;
/** How many inputs, effects or steps a finding lists before it counts the rest. */
const LISTED = 5;

export function comparisonText(
  profile: Profile,
  comparison: Comparison,
  options: ComparisonTextOptions = {},
): string {
  const { sets, sizes, startWith, divergences, suspects, notes } = comparison;
  const { top = DEFAULT_TOP } = options;
  const colors = colorsFor(options);
  const [a, b] = sets.map((name) => `"${printable(name)}" (${counted(sizes[name], 'input')})`);
  const sections = [[colors.bold(`Comparing ${b} against ${a}`), ...onlyLines(comparison)], noteLines(notes)];

  // Prefixes that end in the same outcome of one decision read as one story.
  const roots = divergences.filter(({ causedBy }) => causedBy === undefined);
  const stories = [
    ...groupBy(roots, ({ kind, file, span, prefix }) =>
      [kind, file, span.start, prefix.at(-1)?.outcome].join(),
    ).values(),
  ];
  const hasOnlyRates = divergences.every(({ kind }) => kind === 'rate');
  if (hasOnlyRates) sections.push(noDivergenceLines(comparison));
  const isRanked = suspects.length > 0 && (divergences.length > 0 || sets[1] === 'failed');
  const ranking = isRanked
    ? [colors.bold('Suspect lines'), ...underHeading(suspectLines(suspects, top))]
    : [];
  if (startWith === 'suspects') {
    sections.push(ranking);
    if (isRanked && stories.length > 0)
      sections.push([
        colors.bold(hasOnlyRates ? 'Differences in rate' : 'Divergences, which may be incidental'),
      ]);
  }
  stories.slice(0, top).forEach((story, index) => {
    sections.push(...storySections(profile, comparison, story, `${index + 1}.`, colors));
  });
  if (stories.length > top) {
    sections.push([
      `${counted(stories.length - top, 'more finding')}: see them with --top ${stories.length} or --json.`,
    ]);
  }
  if (startWith === 'divergences') sections.push(ranking);
  return sections
    .filter(({ length }) => length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}

/** The best suspects, one a line, each with its reason. */
export function suspectLines(suspects: Suspect[], top = DEFAULT_TOP): string[] {
  return tableLines(
    suspects
      .slice(0, top)
      .map(({ file, line, score, reason }) => [score.toFixed(2), `${file}:${line}`, reason]),
  );
}

function onlyLines({ sets, only, pathless }: Comparison): string[] {
  return sets.toReversed().map((name) => {
    const { statements, branches, paths } = only[name];
    const parts = [
      counted(statements, 'statement'),
      `${formatCount(branches)} branch${branches === 1 ? '' : 'es'}`,
    ];
    if (!pathless) parts.push(counted(paths, 'path'));
    return `  Only "${printable(name)}" ran: ${parts.join(', ')}`;
  });
}

function noDivergenceLines({ sets, only, pathless }: Comparison): string[] {
  const [a, b] = sets.map(printable);
  const what = pathless ? 'branch' : 'path';
  const lines = [
    `No divergence: every ${what} that "${b}" ran, "${a}" ran too.`,
    `Values can still differ: the same ${what} can compute different results.`,
  ];
  if (Object.values(only[sets[0]]).some(Boolean)) {
    lines.push(`To see what only "${a}" ran, name the sets the other way round.`);
  }
  return lines;
}

function storySections(
  profile: Profile,
  comparison: Comparison,
  story: Divergence[],
  label: string,
  colors: Colors,
): string[][] {
  const [first, ...alike] = story;
  const { kind, file, line, summary, inputs, inputCounts, instead } = first;
  const { sets, sizes, divergences } = comparison;
  const [a, b] = sets;
  const share = (name: string): string => `${formatCount(inputCounts[name])} of ${formatCount(sizes[name])}`;
  const heading = `${label} ${file}:${line} in ${first.function}${kind === 'rate' ? ' (same path, different rate)' : ''}`;
  const told = new Set(story);
  const effects = divergences.filter(
    ({ causedBy }) => causedBy !== undefined && told.has(divergences[causedBy]),
  );

  const facts = [['Evidence:', `${share(b)} against ${share(a)} ("${b}" against "${a}")`]];
  facts.push(...listRows('Inputs:', inputs, inputCounts[b]));
  for (const { text, outcome, inputs: count } of instead) {
    const who = `${formatCount(count)} of ${formatCount(sizes[a])} in "${a}"`;
    facts.push(['Instead:', `${who} came the same way and took \`${text}\` ${outcome}`]);
  }
  if (alike.length > 0) {
    const names = [...new Set(alike.flatMap((other) => other.inputs))];
    facts.push(
      ['Likewise:', `${counted(alike.length, 'other way')} to this decision, taken by`],
      ...listRows('', names),
    );
  }
  facts.push(
    ...listRows('Leads to:', [
      ...new Set(effects.map((effect) => `${effect.function} (${effect.file}:${effect.line})`)),
    ]),
  );
  return [
    [colors.bold(printable(heading)), ...underHeading([printable(summary)])],
    underHeading(codeFrame(profile.files[first.fileIndex], first.span, colors)),
    underHeading(prefixLines(first)),
    underHeading(tableLines(facts)),
  ];
}

/** A long prefix is told by its key steps and its last few. */
function prefixLines({ kind, start, prefix }: Divergence): string[] {
  const rows: string[][] = [];
  let skipped = 0;
  prefix.forEach(({ line, text, outcome, key }, index) => {
    if (!key && prefix.length > 2 * LISTED && index < prefix.length - LISTED) return void skipped++;
    if (skipped > 0) rows.push(['', `… ${counted(skipped, 'decision')}`]);
    skipped = 0;
    const remark = index === prefix.length - 1 ? '<- parts here' : key ? '<- together with this' : '';
    rows.push([`line ${line}`, text, outcome, kind === 'path' ? remark : '']);
  });
  const from =
    start?.kind === 'entry'
      ? 'the call'
      : `${start?.kind === 'loop' ? 'a later round of the loop at ' : ''}line ${start?.line}`;
  const heading = start ? `Decisions, from ${from}:` : 'Decision:';
  return rows.length > 0 ? [heading, ...tableLines(rows).map((row) => `  ${row}`)] : [];
}

/** One item a row, under a label. */
function listRows(label: string, items: string[], total = items.length): string[][] {
  const rest = total > LISTED ? [`and ${formatCount(total - LISTED)} more`] : [];
  return [...items.slice(0, LISTED), ...rest].map((item, index) => [index === 0 ? label : '', item]);
}

/** Under the text of a numbered heading. */
function underHeading(lines: string[]): string[] {
  return indented(lines, 3);
}
