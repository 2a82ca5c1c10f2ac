import { formatCount, formatPercent, percent, type Ratio } from '../../src/analysis/figures';
import { type Child, h } from '../dom';
import type { Side } from '../report';

export const SHOWN_MEASURES = [
  { measure: 'statements', title: 'Statements' },
  { measure: 'branches', title: 'Branches' },
  { measure: 'paths', title: 'Paths' },
] as const;

/** Sets A and B; a path of no set; a path that nothing ran, and the one that ran that it is like. */
export type Tone = Side['tone'] | 'untested' | 'tested';

export const GLYPHS: Record<Tone, string> = { a: 'A', b: 'B', plain: '●', untested: '?', tested: '✓' };

/** Every colour comes with its letter. */
export function sideMark({ tone }: { tone: Tone }): HTMLElement {
  return h(`span.mark.${tone}`, {}, GLYPHS[tone]);
}

export function sideName(side: Side): Child {
  return h('span.set', {}, side.tone !== 'plain' && sideMark(side), side.name);
}

export function ratioText({ covered, total }: Ratio): string {
  return `${formatCount(covered)} of ${formatCount(total)}`;
}

export function meter(ratio: Ratio): HTMLElement {
  const filled = h('span');
  filled.style.width = `${ratio.total === 0 ? 0 : percent(ratio)}%`;
  return h('span.meter', { 'aria-hidden': true }, filled);
}

export function ratioCell(ratio: Ratio, after: Child = ratio.total > 0 && ratioText(ratio)): HTMLElement {
  const parts = [h('span.percent', {}, formatPercent(ratio)), ratio.total > 0 && meter(ratio)];
  return h('td', {}, h('div.ratio', {}, parts, h('span.hint', {}, after)));
}

const OUTCOME_GLYPHS = { passed: '✓', failed: '✗', skipped: '–' };

export function outcomeMark(outcome: keyof typeof OUTCOME_GLYPHS): HTMLElement {
  return h(`span.outcome.${outcome}`, {}, `${OUTCOME_GLYPHS[outcome]} ${outcome}`);
}

/** Headings that start with `#` are for columns of numbers. */
export function tableHead(...headings: Child[]): HTMLElement {
  const cells = headings.map((heading) =>
    typeof heading === 'string' && heading.startsWith('#')
      ? h('th.number', { scope: 'col' }, heading.slice(1))
      : h('th', { scope: 'col' }, heading),
  );
  return h('thead', {}, h('tr', {}, cells));
}
