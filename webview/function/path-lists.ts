import { type Child, h } from '../dom';
import { Pager } from '../parts/controls';
import { rove } from '../parts/keys';
import { spectrumHead, spectrumRows, tellingFirst } from '../parts/spectrum';
import type { Report, UnitAddress } from '../report';
import { type Focus, focusOnPath } from './focus';
import { focusOnUntested, untestedIn, untestedInWords } from './untested';

const PAGE_SIZE = 12;
const MOST_UNTESTED = 8;

/** The paths of one function that ran, and the nearest that did not. Choosing one draws it. */
export function pathLists(report: Report, address: UnitAddress, choose: (focus: Focus) => void): Child {
  const { file, unit } = address;
  return [ranList(report, { file, unit }, choose), untestedList(report, { file, unit }, choose)];
}

function ranList(report: Report, address: UnitAddress, choose: (focus: Focus) => void): Child {
  const ids = tellingFirst(report, report.pathIdsIn(address));
  if (ids.length === 0) return undefined;
  const body = h('tbody');
  const pager = new Pager(body, PAGE_SIZE);
  pager.show(
    ids,
    spectrumRows(report, address, (id) => choose(focusOnPath(report, id))),
  );
  return [h('h3', {}, 'Paths that ran'), pathTable(body, spectrumHead(report)), pager.footer];
}

function untestedList(report: Report, address: UnitAddress, choose: (focus: Focus) => void): Child {
  const paths = untestedIn(report, address, MOST_UNTESTED);
  if (paths.length === 0) return undefined;
  const rows = paths.map((path) =>
    h(
      'tr.path',
      { tabindex: -1, 'data-number': path.number, click: () => choose(focusOnUntested(report, path)) },
      h('td', {}, untestedInWords(report, path)),
    ),
  );
  return [h('h3', {}, 'Untested paths, nearest first'), pathTable(h('tbody', {}, rows))];
}

function pathTable(body: HTMLElement, head?: HTMLElement): HTMLElement {
  body.firstElementChild!.setAttribute('tabindex', '0');
  rove(body, 'tr.path');
  return h('table.data.spectrum', {}, head, body);
}
