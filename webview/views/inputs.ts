import { formatCount, percent, type Ratio } from '../../src/analysis/figures';
import { type Child, fill, h } from '../dom';
import { lineChart } from '../parts/chart';
import { checkbox, type Matcher, Pager, searchBox } from '../parts/controls';
import { outcomeMark, ratioCell, SHOWN_MEASURES, sideName, tableHead } from '../parts/marks';
import type { Report } from '../report';
import type { Section, SectionContext } from '../section';

const PAGE_SIZE = 100;

export function inputsSection({ report }: SectionContext): Section | undefined {
  const count = report.model.cumulative.length;
  if (count === 0) return undefined;
  return { id: 'inputs', title: 'Inputs', count, render: (container) => render(report, container) };
}

/** The cumulative table: coverage after each input and all before it. */
function render({ model, sides }: Report, container: HTMLElement): void {
  const { cumulative, inputs, coverage } = model;
  const measures = SHOWN_MEASURES.filter(({ measure }) => coverage.total[measure].total > 0);
  const ratioAt = (index: number, measure: (typeof measures)[number]['measure']): Ratio => ({
    covered: cumulative[index][measure],
    total: coverage.total[measure].total,
  });
  // Loading counts from the start, so what the first input itself adds is not known.
  const gains = (index: number): number[] =>
    measures.map(({ measure }) => index && cumulative[index][measure] - cumulative[index - 1][measure]);
  const adds = (index: number): boolean => index === 0 || gains(index).some(Boolean);
  const hasSets = model.sets.some(({ name }) => name !== 'passed' && name !== 'failed');
  let matches: Matcher | undefined;
  let onlyGains = false;

  const row = (index: number): Child => {
    const { name, sets, outcome, failure } = inputs[cumulative[index].input];
    const setNames = sets.map((set) => {
      const side = sides.find((each) => each.name === set && each.tone !== 'plain');
      return side ? sideName(side) : h('span.set', {}, set);
    });
    const cells = gains(index).map((gain, at) =>
      ratioCell(ratioAt(index, measures[at].measure), gain > 0 && h('b', {}, `+${formatCount(gain)}`)),
    );
    return h(
      'tr',
      {},
      h('td.number.hint', {}, formatCount(index + 1)),
      h('th', { scope: 'row' }, name, failure && h('div.hint.one-line', { title: failure }, failure)),
      hasSets && h('td.set-names', {}, setNames),
      h('td', {}, outcomeMark(outcome)),
      cells,
    );
  };

  const body = h('tbody');
  const pager = new Pager(body, PAGE_SIZE);
  const update = (): void => {
    const shown = [...cumulative.keys()].filter((index) => {
      const { name, sets, outcome } = inputs[cumulative[index].input];
      return (!onlyGains || adds(index)) && (matches?.(`${name} ${sets.join(' ')} ${outcome}`) ?? true);
    });
    pager.show(shown, row);
  };
  const search = searchBox('Find an input, set or outcome', (matcher) => {
    matches = matcher;
    update();
  });
  const filter = checkbox('Only inputs that add coverage', (checked) => {
    onlyGains = checked;
    update();
  });

  const turns = [...cumulative.keys()].filter((index) => adds(index) || index === cumulative.length - 1);
  const series = measures.map(({ measure, title }) => ({
    name: title,
    points: turns.map((index): [number, number] => [index + 1, percent(ratioAt(index, measure))]),
  }));
  fill(
    container,
    turns.length > 1 &&
      series.length > 0 &&
      lineChart({
        title: 'Coverage as inputs add up',
        unit: 'inputs',
        series,
        top: 100,
        steps: true,
        format: (value) => `${value}%`,
      }),
    h('div.toolbar', {}, search, filter, h('span.hint', {}, 'Each row counts its input and all before it.')),
    h(
      hasSets ? 'table.data.cumulative.with-sets' : 'table.data.cumulative',
      {},
      tableHead(
        '#No.',
        'Input',
        ...(hasSets ? ['Set'] : []),
        'Outcome',
        ...measures.map(({ title }) => title),
      ),
      body,
    ),
    pager.footer,
  );
  update();
}
