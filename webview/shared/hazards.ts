import { type Hazard, type HazardStep, placeKey } from '../../src/profile/shared/model';
import { type Child, h } from '../dom';
import { Pager } from '../parts/controls';
import type { SharedContext } from './section';

export function hazardsView(context: SharedContext): HTMLElement {
  const list = h('div.hazards');
  const pager = new Pager(list, 20);
  pager.show(context.state.hazards, (hazard) => hazardCard(context, hazard));
  return h('div', {}, list, pager.footer);
}

/** Time runs downwards, with a lane for the task that is harmed and one for the task that gets in between. */
function hazardCard(
  { state, placeLink }: SharedContext,
  { kind, message, interleaving }: Hazard,
): HTMLElement {
  const other = interleaving.at(kind === 'data-race' ? -1 : -2)!;
  const own = interleaving.filter((step) => step !== other);
  const cell = (step: HazardStep): Child =>
    h(
      'td.event',
      {},
      h('div', {}, h('b', {}, step.action), ` in ${step.function}, `, placeLink(step)),
      h('code', {}, state.lines[placeKey(step)]),
    );
  const rows = interleaving.map((step, index) =>
    h(
      'tr',
      {},
      h('th', { scope: 'row' }, `${index + 1}`),
      step === other ? [h('td'), cell(step)] : [cell(step), h('td')],
    ),
  );
  const lanes = [[...new Set(own.map(({ thread }) => thread))].join(', then '), other.thread];
  return h(
    'article.card',
    {},
    h('p', {}, message),
    h(
      'table.lanes',
      {},
      h(
        'thead',
        {},
        h(
          'tr',
          {},
          h('td'),
          lanes.map((lane) => h('th', { scope: 'col' }, lane)),
        ),
      ),
      h('tbody', {}, rows),
    ),
  );
}
