import { max, range } from 'd3-array';
import { scaleLinear } from 'd3-scale';
import { pointer } from 'd3-selection';
import { counted } from '../../src/analysis/words';
import { type Child, h } from '../dom';
import { focusOnPath } from '../function/focus';
import { chart } from '../parts/chart';
import { GLYPHS, sideName } from '../parts/marks';
import { addressOf, type Report, type Side } from '../report';
import type { SectionContext } from '../section';

const BAND = 54;
const MARGIN = { left: 24, edge: 14 };
const NARROWEST = 4;
const WIDEST = 90;

export function onlySummary({ model: { comparison }, sides }: Report): Child {
  const summary = (side: Side): HTMLElement => {
    const { paths, branches, statements } = comparison!.only[side.name];
    const parts = [
      !comparison!.pathless && counted(paths, 'path'),
      `${branches.toLocaleString('en-US')} ${branches === 1 ? 'branch' : 'branches'}`,
      counted(statements, 'statement'),
    ];
    return h('span', {}, sideName(side), ` alone ran ${parts.filter(Boolean).join(', ')}`);
  };
  return comparison && h('p.summary', {}, sides.map(summary));
}

/** Every path in the order of the source, with A's spectrum above the line and B's below. */
export function spectraOverview({ report, open }: SectionContext): Child {
  const { sides, model } = report;
  const ids = model.coverage.functions
    .flatMap((each) => report.pathIdsIn(addressOf(each)))
    .filter((id) => sides.some(({ tally }) => tally.inputs[id] > 0));
  if (ids.length === 0) return undefined;
  const middle = MARGIN.edge + BAND;
  const y = scaleLinear(
    [0, max(sides, ({ tally, size }) => max(ids, (id) => tally.inputs[id] / size))!],
    [0, BAND],
  );

  const drawing = chart(
    'The spectra: how many inputs ran each path',
    BAND * sides.length + 2 * MARGIN.edge,
    (svg, width) => {
      const room = width - MARGIN.left;
      const perBin = Math.ceil(ids.length / Math.floor(room / NARROWEST));
      const bins = range(0, ids.length, perBin).map((first) => ids.slice(first, first + perBin));
      const step = Math.min(room / bins.length, WIDEST);
      const barWidth = step - Math.max(1, step / 4);
      const x = (bin: number): number => MARGIN.left + bin * step;

      sides.forEach((side, index) => {
        const direction = index === 0 ? -1 : 1;
        const band = svg.append('g').attr('class', side.tone).attr('transform', `translate(0,${middle})`);
        band
          .append('text')
          .attr('class', 'side-letter')
          .attr('x', 4)
          .attr('y', (direction * BAND) / 2)
          .text(sides.length > 1 ? GLYPHS[side.tone] : '');
        const bars = [false, true].flatMap((isOwn) =>
          bins.flatMap((bin, at) => {
            const alike = bin.filter((id) => (report.onlySide(id) === side) === isOwn);
            const share = max(alike, (id) => side.tally.inputs[id] / side.size);
            return share ? { at, share, isOwn } : [];
          }),
        );
        const length = (share: number): number => Math.max(y(share), 2);
        band
          .selectAll('rect')
          .data(bars)
          .join('rect')
          .attr('class', ({ isOwn }) => (isOwn || sides.length === 1 ? 'own' : 'shared'))
          .attr('x', ({ at }) => x(at))
          .attr('y', ({ share }) => (direction < 0 ? -length(share) - 1 : 1))
          .attr('width', barWidth)
          .attr('height', ({ share }) => length(share));
        band
          .selectAll('path')
          .data(bars.filter(({ isOwn }) => isOwn))
          .join('path')
          .attr('class', 'own')
          .attr(
            'd',
            ({ at, share }) =>
              `M${x(at) + barWidth / 2},${direction * (length(share) + 4) - 4 + direction * 4}l4,4l-4,4l-4,-4Z`,
          );
      });
      svg
        .append('path')
        .attr('class', 'rule')
        .attr('d', `M${MARGIN.left},${middle}H${x(bins.length)}`);

      const idAt = (event: Event): number | undefined => {
        const bin = bins[Math.floor((pointer(event)[0] - MARGIN.left) / step)];
        return bin?.find((id) => report.onlySide(id)) ?? bin?.[0];
      };
      const title = svg.append('title');
      svg
        .classed('clickable', true)
        .on('pointermove', (event: Event) => {
          const id = idAt(event);
          const figures = id === undefined ? undefined : report.figures(report.pathAt(id));
          title.text(figures ? `${figures.name}, ${figures.file}:${figures.line}` : '');
        })
        .on('click', (event: Event) => {
          const id = idAt(event);
          if (id !== undefined) open(focusOnPath(report, id));
        });
    },
  );
  const caption = `${counted(ids.length, 'path')} in source order. A bar's length is the share of inputs that ran it`;
  return h(
    'figure.card',
    {},
    drawing,
    h('figcaption.hint', {}, caption, sides.length > 1 ? '; ◆ marks one that only one set ran.' : '.'),
  );
}
