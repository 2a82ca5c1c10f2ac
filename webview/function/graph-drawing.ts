import type { Point } from '@dagrejs/dagre';
import { create } from 'd3-selection';
import { curveBasis, line } from 'd3-shape';
import type { FlowLink, FlowNode } from '../../src/analysis/flow';
import type { ShownPath } from './focus';
import { type Arrow, type Box, type Layout, LINE_HEIGHT } from './layout';

export interface DrawingOptions {
  paths: ShownPath[];
  /** The shown paths that pass through a node or link. */
  takers(item: FlowNode | FlowLink): ShownPath[];
  neverRan(item: FlowNode | FlowLink): boolean;
  lineOf(node: FlowNode): number;
  choose(node: FlowNode): void;
  /** Where the keyboard comes in. */
  anchor: FlowNode;
}

export interface DrawnGraph {
  svg: SVGSVGElement;
  nodes: Map<FlowNode, SVGGElement>;
}

/** How far apart two paths are drawn where they share a link. */
const LANE = 6;
const HEAD = 7;

const curve = line<Point>(
  ({ x }) => x,
  ({ y }) => y,
).curve(curveBasis);

export function drawGraph({ width, height, boxes, arrows }: Layout, options: DrawingOptions): DrawnGraph {
  const { paths, takers, neverRan } = options;
  const svg = create('svg')
    .attr('viewBox', `0 0 ${width} ${height}`)
    .attr('role', 'group')
    .attr('aria-label', 'Control-flow graph');
  const state = (item: FlowNode | FlowLink): string => {
    const on = takers(item);
    if (on.length > 0) return on.length === paths.length && paths.length > 1 ? 'on' : `on ${on[0].tone}`;
    return `${paths.length > 0 ? 'off' : ''} ${neverRan(item) ? 'untaken' : ''}`;
  };

  const strokes = arrows.flatMap(({ link, points }) => {
    const on = takers(link);
    if (on.length === 0) return { points, classes: state(link) };
    return on.map((path, lane) => ({
      points: shifted(points, (lane - (on.length - 1) / 2) * LANE),
      classes: `on rank-${paths.indexOf(path)} ${path.tone}`,
    }));
  });
  const links = svg
    .append('g')
    .selectAll('g')
    .data(strokes.sort((a, b) => Number(a.classes.startsWith('on')) - Number(b.classes.startsWith('on'))))
    .join('g')
    .attr('class', ({ classes }) => `link ${classes}`);
  links.append('path').attr('d', ({ points }) => curve(shortenedForHead(points)));
  links.append('polygon').attr('points', ({ points }) => arrowHead(points));

  const labels = svg
    .append('g')
    .selectAll('g')
    .data(arrows.filter((arrow): arrow is Required<Arrow> => arrow.label !== undefined))
    .join('g')
    .attr('class', ({ link }) => `outcome-label ${state(link)}`)
    .attr('transform', ({ label }) => `translate(${label.x},${label.y})`);
  labels.append('path').attr('d', ({ label }) => rounded(label.width, LINE_HEIGHT, 4));
  labels.append('text').text(({ label }) => label.text);

  const nodes = svg
    .append('g')
    .selectAll<SVGGElement, Box>('g')
    .data(boxes.toSorted((a, b) => a.y - b.y || a.x - b.x))
    .join('g')
    .attr('class', ({ node, flag }) => `node ${node.kind} ${state(node)} ${flag ? 'flagged' : ''}`)
    .attr('transform', ({ x, y }) => `translate(${x},${y})`)
    .attr('role', 'button')
    .attr('tabindex', ({ node }) => (node === options.anchor ? 0 : -1))
    .on('click', (_, { node }) => options.choose(node));
  nodes.append('title').text(({ node, words, flag }) => {
    const facts = [flag, ...takers(node).map(({ label }) => label), neverRan(node) && 'never ran'];
    return [`Line ${options.lineOf(node)}: ${words.join('; ')}`, ...facts.filter(Boolean)].join('\n');
  });
  nodes.append('path').attr('d', outline);
  nodes
    .selectAll('text')
    .data(({ texts, flag }) => {
      const all = flag ? [flag, ...texts] : texts;
      const top = ((1 - all.length) / 2) * LINE_HEIGHT;
      return all.map((text, index) => ({
        text,
        y: top + index * LINE_HEIGHT,
        isFlag: !!flag && index === 0,
      }));
    })
    .join('text')
    .classed('flag', ({ isFlag }) => isFlag)
    .attr('y', ({ y }) => y)
    .text(({ text }) => text);

  const drawn = new Map(nodes.data().map(({ node }, index) => [node, nodes.nodes()[index]]));
  return { svg: svg.node()!, nodes: drawn };
}

/** Decisions are pointed, beginnings and endings round, and statements square. */
function outline({ node, width, height }: Box): string {
  const [x, y] = [width / 2, height / 2];
  if (node.kind === 'decision') return `M${-x},0L${12 - x},${-y}H${x - 12}L${x},0L${x - 12},${y}H${12 - x}Z`;
  return rounded(width, height, node.start || node.ending ? 13 : 3);
}

function rounded(width: number, height: number, radius: number): string {
  const [across, down] = [width - 2 * radius, height - 2 * radius];
  const corner = (x: number, y: number): string => `a${radius},${radius} 0 0 1 ${x * radius},${y * radius}`;
  return `M${-across / 2},${-height / 2}h${across}${corner(1, 1)}v${down}${corner(-1, 1)}h${-across}${corner(-1, -1)}v${-down}${corner(1, -1)}Z`;
}

/** The unit vector from one point to another. */
function direction(from: Point, to: Point): Point {
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  return { x: (to.x - from.x) / length, y: (to.y - from.y) / length };
}

/** Moves a line sideways, whichever way it runs. */
function shifted(points: Point[], by: number): Point[] {
  return points.map((point, index) => {
    const { x, y } = direction(points[index - 1] ?? point, points[index + 1] ?? point);
    return { x: point.x + y * by, y: point.y - x * by };
  });
}

function shortenedForHead(points: Point[]): Point[] {
  const tip = points.at(-1)!;
  const { x, y } = direction(points.at(-2)!, tip);
  return points.with(-1, { x: tip.x - x * (HEAD - 1), y: tip.y - y * (HEAD - 1) });
}

function arrowHead(points: Point[]): string {
  const tip = points.at(-1)!;
  const { x, y } = direction(points.at(-2)!, tip);
  const corner = (side: number): string =>
    `${tip.x - x * HEAD + (y * side * HEAD) / 2},${tip.y - y * HEAD - (x * side * HEAD) / 2}`;
  return `${tip.x},${tip.y} ${corner(1)} ${corner(-1)}`;
}
