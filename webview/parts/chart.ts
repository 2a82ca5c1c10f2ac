import { extent } from 'd3-array';
import { axisBottom, axisLeft } from 'd3-axis';
import { scaleLinear } from 'd3-scale';
import { create, type Selection } from 'd3-selection';
import { curveLinear, curveStepAfter, line } from 'd3-shape';
import { formatCount } from '../../src/analysis/figures';
import { fill, h } from '../dom';

type Svg = Selection<SVGSVGElement, undefined, null, undefined>;

/** Draws at the width that it is given, and again when that changes, so that text keeps its size. */
export function chart(label: string, height: number, draw: (svg: Svg, width: number) => void): HTMLElement {
  const element = h('div.chart');
  element.style.height = `${height}px`;
  new ResizeObserver(() => {
    const width = element.clientWidth;
    if (width === 0) return;
    const svg = create('svg')
      .attr('width', width)
      .attr('height', height)
      .attr('role', 'img')
      .attr('aria-label', label);
    draw(svg, width);
    fill(element, svg.node());
  }).observe(element);
  return element;
}

export interface Series {
  name: string;
  points: [x: number, y: number][];
}

export interface LineChartOptions {
  title: string;
  /** What x counts. */
  unit: string;
  /** At most three. Each has a dash pattern of its own as well as a colour. */
  series: Series[];
  format?(y: number): string;
  /** Default: the highest value. */
  top?: number;
  /** For counts, which change in steps. */
  steps?: boolean;
  /** Places on x to point out. */
  events?: { x: number; text: string }[];
}

const HEIGHT = 190;
const MARGIN = { top: 16, right: 18, bottom: 36, left: 58 };

export function lineChart({
  title,
  unit,
  series,
  format = formatCount,
  top,
  steps,
  events = [],
}: LineChartOptions): HTMLElement {
  const all = series.flatMap(({ points }) => points);
  const ends = series.map(
    ({ name, points }) => `${name} from ${format(points[0][1])} to ${format(points.at(-1)![1])}`,
  );
  const drawing = chart(`${title}: ${ends.join(', ')}`, HEIGHT, (svg, width) => {
    const [bottom, right] = [HEIGHT - MARGIN.bottom, width - MARGIN.right];
    const xs = [...all.map(([x]) => x), ...events.map(({ x }) => x)];
    const x = scaleLinear(extent(xs) as [number, number], [MARGIN.left, right]);
    const [lowest, highest] = extent([0, ...all.map(([, value]) => value)]) as [number, number];
    const y = scaleLinear([lowest, top ?? (highest || 1)], [bottom, MARGIN.top]).nice(4);
    const across = axisBottom<number>(x)
      .tickValues(x.ticks(width / 110).filter(Number.isInteger))
      .tickFormat(formatCount);
    const up = axisLeft<number>(y)
      .tickValues(y.ticks(4).filter(Number.isInteger))
      .tickFormat(format)
      .tickSize(MARGIN.left - right);
    svg.append('g').attr('class', 'axis').attr('transform', `translate(0,${bottom})`).call(across);
    svg
      .append('g')
      .attr('class', 'axis grid')
      .attr('transform', `translate(${MARGIN.left},0)`)
      .call(up.tickPadding(6));
    svg
      .append('text')
      .attr('class', 'unit')
      .attr('x', right)
      .attr('y', HEIGHT - 3)
      .text(unit);

    const draw = line(
      ([at]) => x(at),
      ([, value]) => y(value),
    ).curve(steps ? curveStepAfter : curveLinear);
    svg
      .append('g')
      .selectAll('path')
      .data(series)
      .join('path')
      .attr('class', (_, index) => `series series-${index}`)
      .attr('d', ({ points }) => draw(points));
    const marks = svg
      .append('g')
      .selectAll('g')
      .data(events)
      .join('g')
      .attr('class', 'event')
      .attr('transform', (event) => `translate(${x(event.x)},0)`);
    marks.append('path').attr('d', `M0,${MARGIN.top - 2}V${bottom}`);
    marks
      .append('text')
      .attr('y', (_, index) => bottom - 6 - index * 13)
      .attr('x', (event) => (x(event.x) > width / 2 ? -4 : 4))
      .attr('text-anchor', (event) => (x(event.x) > width / 2 ? 'end' : 'start'))
      .text(({ text }) => text);
  });
  const legend = series.map(({ name }, index) =>
    h('span.legend', {}, h(`span.stroke.series-${index}`), name),
  );
  return h('figure.card', {}, h('figcaption', {}, h('h3', {}, title), series.length > 1 && legend), drawing);
}
