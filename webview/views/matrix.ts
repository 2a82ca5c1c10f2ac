import { formatCount } from '../../src/analysis/figures';
import type { MatrixGroup } from '../../src/analysis/path-matrix';
import { counted } from '../../src/analysis/words';
import { type Child, fill, h } from '../dom';
import { focusOnPath } from '../function/focus';
import { rove } from '../parts/keys';
import { outcomeMark, sideName } from '../parts/marks';
import { pathWords } from '../parts/words';
import type { Report } from '../report';
import type { Section, SectionContext } from '../section';

export function matrixSection(context: SectionContext): Section | undefined {
  if (!context.report.model.matrix?.columns.length) return undefined;
  return { id: 'matrix', title: 'Matrix', render: (container) => render(context, container) };
}

function render({ report, open }: SectionContext, container: HTMLElement): void {
  const { columns, groups, varying } = report.model.matrix!;
  const [first, second] = groups;
  const isOwn = (column: number): boolean => second.totals[column] === 0;
  const legend = h('p.card.described', { 'aria-live': 'polite' });
  const describe = (column: number): void => {
    const evidence = groups.map(
      ({ set, size, totals }) => `${formatCount(totals[column])} of ${formatCount(size)} ${set}`,
    );
    fill(
      legend,
      h('strong', {}, `${column + 1}. `),
      pathInWords(report, columns[column]),
      h('span.hint', {}, ` · ${evidence.join(' against ')}`),
    );
    for (const [index, each] of [...highlights.children].entries())
      each.classList.toggle('current', index === column + 1);
  };

  const heads = columns.map((id, column) => {
    const { name } = report.code(report.pathAt(id)).unit;
    const events = { click: () => open(focusOnPath(report, id)), focus: () => describe(column) };
    const text = `${isOwn(column) ? '◆ ' : ''}${column + 1}. ${name}`;
    return h('th', { scope: 'col' }, h('button.link', { tabindex: column === 0 ? 0 : -1, ...events }, text));
  });
  const body = (group: MatrixGroup): HTMLElement => {
    const side = report.sides.find(({ name }) => name === group.set);
    const title = group.set === 'passed' || group.set === 'failed' ? outcomeMark(group.set) : sideName(side!);
    const rows = group.rows.map(({ name, inputs, columns: ran }) =>
      h(
        'tr',
        {},
        h(
          'th',
          { scope: 'row', title: name },
          h(
            'div.row-name',
            {},
            h('span', {}, name),
            inputs > 1 && h('span.hint', {}, `+${formatCount(inputs - 1)} alike`),
          ),
        ),
        columns.map((_, column) =>
          h(
            group === first && isOwn(column) ? 'td.own' : 'td',
            {},
            ran.includes(column) && (group === first && isOwn(column) ? '◆' : '●'),
          ),
        ),
      ),
    );
    const unshown = group.rows.reduce((left, { inputs }) => left - inputs, group.size);
    const wide = (text: Child): HTMLElement =>
      h('th', { colspan: columns.length + 1, scope: 'rowgroup' }, text);
    return h(
      group === first ? 'tbody.b' : 'tbody.a',
      {},
      h('tr.group', {}, wide([title, h('span.hint', {}, ` ${counted(group.size, 'input')}`)])),
      rows,
      unshown > 0 && h('tr', {}, wide(h('span.hint', {}, `and ${formatCount(unshown)} more`))),
    );
  };

  const highlights = h(
    'colgroup',
    {},
    h('col'),
    columns.map(() => h('col')),
  );
  const pointerover = ({ target }: Event): void => {
    const column = ((target as Element).closest<HTMLTableCellElement>('td, th')?.cellIndex ?? 0) - 1;
    if (column >= 0) describe(column);
  };
  const head = h('thead', {}, h('tr', {}, h('td'), heads));
  rove(head, 'button');
  const which =
    varying > columns.length
      ? `the ${columns.length} most telling of ${formatCount(varying)} paths`
      : 'the paths';
  fill(
    container,
    h(
      'p.hint',
      {},
      `Inputs against ${which} that some ran and others did not. ◆ marks a path that only ${first.set} inputs ran.`,
    ),
    legend,
    h('div.wide', {}, h('table.matrix', { pointerover }, highlights, head, groups.map(body))),
  );
  describe(0);
}

function pathInWords(report: Report, id: number): Child {
  const address = report.pathAt(id);
  return [h('strong', {}, report.code(address).unit.name), ' ', pathWords(report, address)(id)];
}
