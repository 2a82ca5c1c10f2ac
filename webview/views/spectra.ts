import type { FunctionCoverage } from '../../src/analysis/coverage';
import { fill, h } from '../dom';
import { focusOnPath, focusOnUnit } from '../function/focus';
import { checkbox, link, type Matcher, Pager, searchBox } from '../parts/controls';
import { rove } from '../parts/keys';
import { ratioText } from '../parts/marks';
import { spectrumHead, spectrumRows, tellingFirst } from '../parts/spectrum';
import { addressOf } from '../report';
import type { Section, SectionContext } from '../section';
import { onlySummary, spectraOverview } from './spectra-overview';

const PAGE_SIZE = 100;
const MOST_PATHS_OF_ONE = 20;

export function spectraSection(context: SectionContext): Section | undefined {
  if (context.report.model.coverage.pathless) return undefined;
  return { id: 'spectra', title: 'Spectra', render: (container) => render(context, container) };
}

function render(context: SectionContext, container: HTMLElement): void {
  const { report, open } = context;
  const { sides } = report;
  const groups = report.model.coverage.functions
    .map((figures) => {
      const ran = report
        .pathIdsIn(addressOf(figures))
        .filter((id) => sides.some(({ tally }) => tally.inputs[id] > 0));
      const tones = new Set(ran.map((id) => report.onlySide(id)?.tone));
      return { figures, ran, rank: tones.has('b') ? 2 : Number(tones.has('a')) };
    })
    .sort((a, b) => b.rank - a.rank);
  let matches: Matcher | undefined;
  let onlyDifferences = false;

  const wideRow = (selector: string, ...cells: Parameters<typeof h>[2][]): HTMLElement =>
    h(selector, {}, h('td', { colspan: sides.length + 1 }, cells));
  const openLink = (text: string, figures: FunctionCoverage): HTMLElement =>
    link(text, () => open(focusOnUnit(report, addressOf(figures))));

  function* rows(): Generator<HTMLElement> {
    for (const { figures, ran } of groups) {
      const { name, file, line, paths, cut } = figures;
      const ids = onlyDifferences ? ran.filter((id) => report.onlySide(id)) : ran;
      if (ids.length === 0 || matches?.(`${name} ${file}`) === false) continue;
      const facts = `${file}:${line}${paths.total > 0 ? ` · ${ratioText(paths)} paths` : ''}${cut ? ', in pieces' : ''}`;
      yield wideRow('tr.group', openLink(name, figures), ' ', h('span.hint', {}, facts));
      const row = spectrumRows(report, addressOf(figures), (id) => open(focusOnPath(report, id)));
      for (const id of tellingFirst(report, ids).slice(0, MOST_PATHS_OF_ONE)) yield row(id);
      if (ids.length > MOST_PATHS_OF_ONE)
        yield wideRow('tr', openLink(`${ids.length - MOST_PATHS_OF_ONE} more paths`, figures));
    }
  }

  const body = h('tbody');
  const pager = new Pager(body, PAGE_SIZE, 'No paths to show.');
  const update = (): void => {
    pager.show(rows(), (row) => row);
    body.querySelector('tr.path')?.setAttribute('tabindex', '0');
  };
  const search = searchBox('Find a function or file', (matcher) => {
    matches = matcher;
    update();
  });
  const filter = checkbox('Only paths that one set alone ran', (checked) => {
    onlyDifferences = checked;
    update();
  });
  rove(body, 'tr.path');
  fill(
    container,
    onlySummary(report),
    spectraOverview(context),
    h(
      'div.toolbar',
      {},
      search,
      sides.length > 1 && filter,
      h('span.hint', {}, 'Inputs that ran each path, × runs in all.'),
    ),
    h('table.data.spectrum', {}, spectrumHead(report), body),
    pager.footer,
  );
  update();
}
