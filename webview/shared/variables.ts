import { ACCESS_WORDS } from '../../src/analysis/shared/flags';
import { alikeAccesses, type SiteAccess, type VariableView } from '../../src/analysis/shared/variables';
import { placeKey } from '../../src/profile/shared/model';
import { type Child, h } from '../dom';
import { Pager, searchBox } from '../parts/controls';
import { tableHead } from '../parts/marks';
import { flagIcon } from './notation';
import type { SharedContext } from './section';

const LISTED_THREADS = 4;

export function variablesView(context: SharedContext): HTMLElement {
  const { variables } = context.state;
  const table = h('div.variable-list');
  const pager = new Pager(
    table,
    25,
    variables.length > 0 ? undefined : 'No variable was reached by more than one task.',
  );
  const show = (shown: VariableView[]): void =>
    pager.show(shown, (variable) => variableCard(context, variable));
  show(variables);
  const wordsOf = ({ name, accesses }: VariableView): string =>
    [
      name,
      ...accesses.flatMap(({ thread, entry, functions }) => [
        thread,
        entry,
        ...functions.map((each) => each.name),
      ]),
    ].join(' ');
  const search = searchBox('Variable, thread or function', (matches) =>
    show(matches ? variables.filter((variable) => matches(wordsOf(variable))) : variables),
  );
  return h('div', {}, h('div.toolbar', {}, search), table, pager.footer);
}

function variableCard(context: SharedContext, variable: VariableView): HTMLElement {
  const rows = alikeAccesses(variable).flatMap((alike) => {
    const [{ entry, kind, functions }] = alike;
    const sites = functions.flatMap(({ name, sites }) => sites.map((site) => ({ name, site })));
    const span = { rowspan: sites.length };
    return sites.map(({ name, site }, index) =>
      h(
        'tr',
        {},
        index === 0 && [
          h('td', span, threadWords(alike.map(({ thread }) => thread))),
          h('td', span, entry),
          h('td.flag', span, flagIcon(kind), ACCESS_WORDS[kind]),
        ],
        h('td', {}, name),
        h('td', {}, siteWords(context, site)),
        h('td', {}, site.decisions.join(', ')),
      ),
    );
  });
  const head = tableHead('Thread', 'Entry function', 'Flag', 'Function', 'Access', 'Decisions');
  return h(
    'section',
    {},
    variableHeading(context, variable),
    rows.length > 0 ? h('table.data', {}, head, h('tbody', {}, rows)) : h('p.hint', {}, 'Never accessed.'),
  );
}

/** The same facts in a narrow column, for the variable that is open in the diagram. */
export function variableDetails(context: SharedContext, variable: VariableView): Child {
  return [
    variableHeading(context, variable),
    alikeAccesses(variable).map((alike) => {
      const [{ entry, kind, functions }] = alike;
      const ids = alike.map(({ thread }) => thread);
      return h(
        'div.access',
        {},
        h(
          'div.flag',
          {},
          flagIcon(kind),
          h('b', {}, ACCESS_WORDS[kind]),
          ` by ${ids[0].startsWith(entry) ? '' : `${entry}: `}${threadWords(ids)}`,
        ),
        functions.map(({ name, sites }) =>
          sites.map((site) =>
            h(
              'div.site',
              {},
              `${name} `,
              siteWords(context, site),
              site.decisions.length > 0 && h('div.hint', {}, `decides ${site.decisions.join(', ')}`),
            ),
          ),
        ),
      );
    }),
  ];
}

function variableHeading({ state }: SharedContext, { name, type }: VariableView): HTMLElement {
  const hasHazard = state.hazards.some(({ variable }) => variable === name);
  return h(
    'h3',
    {},
    name,
    ' ',
    h('span.badge', {}, type),
    ' ',
    hasHazard && h('span.badge.hazard', {}, '⚠ hazard'),
  );
}

function siteWords({ state, placeLink }: SharedContext, site: SiteAccess): Child {
  const verb = { read: 'reads', write: 'writes', process: 'reads and writes' }[site.kind];
  const text = state.lines[placeKey(site)];
  return [
    `${verb} at `,
    site.line > 0 ? placeLink(site) : 'an unknown line',
    text && h('code.source-line', {}, text),
  ];
}

function threadWords(ids: string[]): string {
  return (
    ids.slice(0, LISTED_THREADS).join(', ') +
    (ids.length > LISTED_THREADS ? ` and ${ids.length - LISTED_THREADS} more` : '')
  );
}
