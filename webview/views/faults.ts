import { formatCount } from '../../src/analysis/figures';
import type { SirDetails, SirVersion } from '../../src/inputs/sir/result';
import { type Child, fill, h } from '../dom';
import { checkbox, Pager } from '../parts/controls';
import { tableHead } from '../parts/marks';
import { prose } from '../parts/words';
import type { Section, SectionContext } from '../section';

const PAGE_SIZE = 100;

export function faultsSection(context: SectionContext): Section | undefined {
  const sir = context.details.sir as SirDetails | undefined;
  return (
    sir && { id: 'faults', title: 'Fault matrix', render: (container) => render(context, sir, container) }
  );
}

function render({ placeLink }: SectionContext, sir: SirDetails, container: HTMLElement): void {
  const { tests, versions, storedMatrix, oracle, universe } = sir;
  const isShown = ({ name }: SirVersion): boolean => name === sir.version;

  const summary = (version: SirVersion): Child => {
    const {
      name,
      exposing,
      disagreements,
      suspects: [suspect],
    } = version;
    // Another version's lines are not those of the source that this profile holds.
    const place = suspect && (isShown(version) ? placeLink(suspect) : `${suspect.file}:${suspect.line}`);
    return h(
      'tr',
      {},
      h('th', { scope: 'row' }, name, ' ', isShown(version) && h('span.badge', {}, 'this profile')),
      h('td.number', {}, `${formatCount(exposing.length)} of ${formatCount(tests.length)}`),
      storedMatrix && h('td.number', {}, formatCount(disagreements.length)),
      h('td', {}, place, suspect?.reason && h('span.hint', {}, ' ', prose(suspect.reason))),
    );
  };

  const columns = versions.map(({ exposing, disagreements }) => ({
    exposing: new Set(exposing),
    disagreements: new Set(disagreements),
  }));
  const row = (test: number): Child => {
    const cells = columns.map(({ exposing, disagreements }) =>
      h(
        exposing.has(test) ? 'td.own' : 'td',
        {},
        exposing.has(test) && '✗',
        disagreements.has(test) && h('b.disagrees', { title: 'The stored matrix says the opposite' }, '≠'),
      ),
    );
    const name = h('div.row-name', {}, h('span.hint', {}, `${test}`), h('code', {}, tests[test]));
    return h('tr', {}, h('th', { scope: 'row', title: tests[test] }, name), cells);
  };
  const body = h('tbody.b');
  const pager = new Pager(body, PAGE_SIZE, 'No test exposes a fault.');
  const show = (onlyTelling: boolean): void => {
    const isTelling = (test: number): boolean =>
      columns.some(({ exposing, disagreements }) => exposing.has(test) || disagreements.has(test));
    pager.show(
      [...tests.keys()].filter((test) => !onlyTelling || isTelling(test)),
      row,
    );
  };

  const key = `✗ the test exposes the version's fault${storedMatrix ? `; ≠ ${storedMatrix} says the opposite` : ''}.`;
  const head = h(
    'tr',
    {},
    h('td'),
    versions.map(({ name }) => h('th', { scope: 'col' }, name)),
  );
  fill(
    container,
    h(
      'p.hint',
      {},
      `The tests of ${universe}, with outputs compared against ${oracle}. The other tabs show ${sir.version}.`,
    ),
    h(
      'table.data',
      {},
      tableHead('Version', '#Exposing tests', ...(storedMatrix ? ['#Disagreements'] : []), 'First suspect'),
      h('tbody', {}, versions.map(summary)),
    ),
    h('div.toolbar', {}, checkbox('Only tests that are marked', show), h('span.hint', {}, key)),
    h('div.wide', {}, h('table.matrix.faults', {}, h('thead', {}, head), body)),
    pager.footer,
  );
  show(false);
}
