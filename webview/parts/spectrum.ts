/** Rows of a spectrum: each path with a bar for each set, A to the left and B to the right. */
import { formatCount } from '../../src/analysis/figures';
import { counted } from '../../src/analysis/words';
import { type Child, h } from '../dom';
import type { Report, Side, UnitAddress } from '../report';
import { sideName } from './marks';
import { pathWords } from './words';

export function spectrumHead({ sides }: Report): HTMLElement {
  const cells = sides.map((side) => h(`th.side.${side.tone}`, { scope: 'col' }, sideName(side)));
  return h('thead', {}, h('tr', {}, cells, h('th', { scope: 'col' }, 'Path')));
}

/** B's own paths first, then A's own, then by how many inputs ran them. */
export function tellingFirst(report: Report, ids: number[]): number[] {
  const { inputs } = report.tally;
  const rank = (id: number): number => ['a', 'b'].indexOf(report.onlySide(id)?.tone ?? '');
  return ids.toSorted((a, b) => rank(b) - rank(a) || inputs[b] - inputs[a]);
}

/** Returns a function that makes the row of one of the unit's paths. */
export function spectrumRows(
  report: Report,
  address: UnitAddress,
  choose: (id: number) => void,
): (id: number) => HTMLElement {
  const words = pathWords(report, address);
  return (id) => {
    const only = report.onlySide(id);
    return h(
      only ? `tr.path.only.${only.tone}` : 'tr.path',
      { tabindex: -1, 'data-number': report.pathAt(id).number, click: () => choose(id) },
      report.sides.map((side) => barCell(side, id)),
      h('td', {}, only && [h(`span.badge.${only.tone}`, {}, `only ${only.name}`), ' '], words(id)),
    );
  };
}

function barCell({ tone, size, tally }: Side, id: number): Child {
  const [inputs, runs] = [tally.inputs[id], tally.runs[id]];
  const bar = h('span');
  bar.style.width = inputs === 0 ? '0' : `max(2px, ${Math.min(inputs / size, 1) * 100}%)`;
  const title = `${counted(inputs, 'input')} ran it, ${counted(runs, 'time')} in all`;
  const text =
    inputs === 0
      ? '–'
      : [formatCount(inputs), runs !== inputs && h('span.hint', {}, ` ×${formatCount(runs)}`)];
  return h(`td.side.${tone}`, { title }, h('div', {}, h('span.bar', {}, bar), h('span.amount', {}, text)));
}
