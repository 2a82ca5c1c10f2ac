import { Graph, layout, type Point } from '@dagrejs/dagre';
import { extent } from 'd3-array';
import type { FlowLink, FlowNode } from '../../src/analysis/flow';
import { sourceWords } from '../../src/analysis/words';
import type { Ending } from '../../src/graph/graph';
import type { Code } from '../report';

export const LINE_HEIGHT = 16;
const MARGIN = 14;
const MOST_LINES = 3;

const LONGEST_OUTCOME = 22;

const END_LABELS: Record<Ending, string> = {
  return: 'return',
  throw: 'throw',
  loop: '↻ next time round',
  finally: 'end of finally',
  cut: '✂ next piece',
  aside: 'done',
  interrupted: 'throws or stops',
};

export interface Box extends Point {
  node: FlowNode;
  width: number;
  height: number;
  /** Its label's lines, whole and as drawn. */
  words: string[];
  texts: string[];
  flag?: string;
}

export interface Arrow {
  link: FlowLink;
  points: Point[];
  label?: Point & { text: string; width: number };
}

export interface Layout {
  width: number;
  height: number;
  boxes: Box[];
  arrows: Arrow[];
}

export interface LayoutInput {
  code: Code;
  nodes: FlowNode[];
  links: FlowLink[];
  /** Drawn as a mere sign that a path goes on there. */
  isStub(node: FlowNode): boolean;
  /** The lit path, which is kept as straight as can be. */
  straight: Set<FlowLink>;
  /** What goes before a link's outcome, such as the letter of the set that takes it. */
  prefix(link: FlowLink): string;
  flag?: { node: FlowNode; text: string };
  characterWidth: number;
  longestLabel(node: FlowNode): number;
}

/** Parts that no link joins, such as a finally block, go side by side: dagre would weave them together. */
export function layOut(input: LayoutInput): Layout {
  const whole: Layout = { width: 0, height: 0, boxes: [], arrows: [] };
  for (const nodes of connectedParts(input)) {
    const links = input.links.filter(({ from }) => nodes.has(from));
    const { width, height, boxes, arrows } = layOutPart({
      ...input,
      nodes: input.nodes.filter((node) => nodes.has(node)),
      links,
    });
    const placed = [
      ...boxes,
      ...arrows.flatMap(({ points, label }) => (label ? [...points, label] : points)),
    ];
    // Dagre's own bounds leave out the bends of links without labels.
    const [left, right] = extent([MARGIN, width - MARGIN, ...placed.map(({ x }) => x)]) as [number, number];
    for (const point of new Set(placed)) point.x += whole.width + MARGIN - left;
    whole.width += right - left + 2 * MARGIN;
    whole.height = Math.max(whole.height, height);
    whole.boxes.push(...boxes);
    whole.arrows.push(...arrows);
  }
  return whole;
}

function connectedParts({ nodes, links }: LayoutInput): Set<Set<FlowNode>> {
  const partOf = new Map(nodes.map((node) => [node, new Set([node])]));
  for (const { from, to } of links) {
    const part = partOf.get(from)!;
    for (const node of partOf.get(to)!) partOf.set(node, part.add(node));
  }
  return new Set(partOf.values());
}

function layOutPart(input: LayoutInput): Layout {
  const { code, nodes, links, isStub, straight, prefix, flag, characterWidth, longestLabel } = input;
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ nodesep: 22, edgesep: 14, ranksep: 22, marginx: MARGIN, marginy: MARGIN });
  const names = new Map(nodes.map((node, index) => [node, `n${index}`]));

  const boxes = nodes.map((node) => {
    const words = nodeTexts(code, node);
    const texts = isStub(node) ? ['⋯'] : words.map((text) => shortened(text, longestLabel(node)));
    const flagText = flag?.node === node ? flag.text : undefined;
    const longest = Math.max(...texts.map(({ length }) => length), flagText?.length ?? 0);
    const width = longest * characterWidth + (node.kind === 'decision' ? 36 : 22);
    const height = (texts.length + (flagText ? 1 : 0)) * LINE_HEIGHT + 10;
    const box: Box = { node, words, texts, flag: flagText, width, height, x: 0, y: 0 };
    graph.setNode(names.get(node)!, box);
    return box;
  });

  const placed = links.map((link, index) => {
    const outcome = linkText(code, link);
    const text = outcome && prefix(link) + outcome;
    const width = text ? text.length * characterWidth + 10 : 0;
    const edge = { width, height: text ? LINE_HEIGHT : 0, labelpos: 'c', weight: straight.has(link) ? 4 : 1 };
    // Told which links go back up, dagre need not guess where to open each cycle.
    const isBack = link.from.start?.kind === 'loop' && links.some(({ to }) => to === link.from);
    const [from, to] = isBack ? [link.to, link.from] : [link.from, link.to];
    graph.setEdge(names.get(from)!, names.get(to)!, edge, `e${index}`);
    return { link, text, isBack, edge: edge as typeof edge & Point & { points: Point[] } };
  });

  layout(graph);
  const arrows = placed.map(({ link, text, isBack, edge: { points, x, y, width } }) => ({
    link,
    points: isBack ? points.toReversed() : points,
    label: text ? { text, x, y, width } : undefined,
  }));
  const { width, height } = graph.graph() as Pick<Layout, 'width' | 'height'>;
  return { width, height, boxes, arrows };
}

function nodeTexts({ source, unit, lines }: Code, { kind, spans, start, ending }: FlowNode): string[] {
  if (kind === 'try') return ['try'];
  if (kind === 'end') return [END_LABELS[ending!]];
  if (start?.kind === 'entry') return [unit.name];
  if (start?.kind === 'aside' || start?.kind === 'catch') return [`at line ${lines.lineAt(start.at)}`];
  if (start?.kind === 'finally') return ['finally'];
  if (start) return [END_LABELS[start.kind]];
  const words = (span: FlowNode['spans'][number]): string => sourceWords(source, span).replace(/;$/, '');
  if (spans.length <= MOST_LINES) return spans.map(words);
  return [words(spans[0]), `⋮ ${spans.length - 2} more`, words(spans.at(-1)!)];
}

function linkText({ unit }: Code, { from, to, outcome, throws }: FlowLink): string {
  const taken =
    outcome >= 0 && shortened(unit.conditions[from.condition!].outcomes[outcome], LONGEST_OUTCOME);
  return [taken, throws && to.kind === 'catch' && 'throws'].filter(Boolean).join(', ');
}

function shortened(text: string, longest: number): string {
  return text.length > longest ? `${text.slice(0, longest - 1)}…` : text;
}

/** Labels are set in the editor's monospace font, whichever that is. */
export function characterWidth(element: HTMLElement): number {
  const context = document.createElement('canvas').getContext('2d')!;
  const { fontSize, fontFamily } = getComputedStyle(element);
  context.font = `${fontSize} ${fontFamily}`;
  return context.measureText('0').width;
}
