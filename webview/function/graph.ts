import { Flow, type FlowLink, type FlowNode, type FlowRoute } from '../../src/analysis/flow';
import type { Span } from '../../src/common/lines';
import { pathsOf } from '../../src/graph/paths';
import { fill, h } from '../dom';
import { link } from '../parts/controls';
import { rove } from '../parts/keys';
import { GLYPHS, sideMark } from '../parts/marks';
import type { Code, Report } from '../report';
import { excerpt, linksWithin } from './excerpt';
import type { Focus, ShownPath } from './focus';
import { drawGraph, type DrawnGraph } from './graph-drawing';
import { characterWidth, layOut, type Layout, type LayoutInput } from './layout';
import { nodeAt, spanOf } from './places';
import { centre, panByDragging } from './scroll';

/** Layout time grows much faster than the graph, and so does the effort of reading it. */
const WHOLE_UP_TO = 30;
const EXCERPT_NODES = 18;
const MOST_NODES = 250;
const SMALLEST_READABLE = 0.8;
/** In characters. Statements are cut shorter in a graph that would be too wide. */
const LONG_LABEL = 34;
const SHORT_LABEL = 19;
const ZOOM_STEP = 1.25;

/** The function's control-flow graph, with the focus's paths drawn on it. */
export class GraphPane {
  readonly element: HTMLElement;
  private readonly body = h('div.graph');
  private readonly footer = h('div.pane-foot');
  private readonly code: Code;
  private readonly nodes: FlowNode[];
  private readonly links: FlowLink[];
  private readonly routes: FlowRoute[];
  /** Unknown for imported coverage. */
  private readonly ran?: Set<FlowNode | FlowLink>;
  private most: number;
  private scale = 1;
  private layout?: Layout;
  private drawn?: DrawnGraph;

  constructor(
    report: Report,
    private readonly focus: Focus,
    private readonly onChoose: (span: Span) => void,
  ) {
    const { unit, source } = (this.code = report.code(focus));
    const flow = new Flow(unit, source);
    const routeOf = (number: number): FlowRoute => flow.routeOf(pathsOf(unit).decode(number));
    this.routes = focus.paths.map(({ number }) => routeOf(number));
    this.nodes = [...new Set([...flow.nodes, ...this.routes.flatMap(({ nodes }) => nodes)])];
    const taken = this.routes.flatMap(({ links }) => links);
    // A `try` has one link to its catch for all throws. A shown path's own says better where it threw.
    const general = flow.links.filter(({ from, to }) => from.kind === 'try' && to.kind === 'catch');
    const replaced = general.filter(({ to }) => taken.some((each) => each.to === to));
    this.links = [...new Set([...flow.links.filter((each) => !replaced.includes(each)), ...taken])];
    this.most = this.nodes.length <= WHOLE_UP_TO ? WHOLE_UP_TO : EXCERPT_NODES;
    const ids = report.pathIdsIn(focus);
    if (report.hasCoverage && ids.length === report.idsIn(focus).length) {
      const routes = ids.map((id) => routeOf(report.pathAt(id).number));
      this.ran = new Set(routes.flatMap(({ nodes, links }) => [...nodes, ...links]));
      for (const each of general) if (this.ran.has(each.to)) this.ran.add(each);
    }

    if (focus.paths[0]) this.body.classList.add(focus.paths[0].tone);
    panByDragging(this.body);
    rove(this.body, '.node', (node) => node.dispatchEvent(new MouseEvent('click')));
    const button = (text: string, label: string, scale: () => number): HTMLElement =>
      h('button.plain', { 'aria-label': label, title: label, click: () => this.zoom(scale()) }, text);
    const zoom = [
      button('−', 'Zoom out', () => this.scale / ZOOM_STEP),
      button('+', 'Zoom in', () => this.scale * ZOOM_STEP),
      button('Fit', 'Fit the graph', () => this.fittingScale()),
    ];
    const bar = h('div.pane-bar', {}, h('h3', {}, 'Control flow'), h('span.zoom', {}, zoom));
    this.element = h('div.pane', {}, bar, this.body, this.footer);
  }

  draw(around?: FlowNode): void {
    const { flag, paths } = this.focus;
    const flagged = flag && nodeAt(this.nodes, flag.span, flag.span.start, this.routes[0]?.nodes);
    const anchor = around ?? flagged ?? this.routes[0]?.nodes[0] ?? this.nodes[0];
    const onRoutes = new Set(this.routes.flatMap(({ links }) => links));
    const kept =
      this.nodes.length > this.most ? excerpt(this.links, onRoutes, anchor, this.most) : new Set(this.nodes);
    const passed = this.routes.map(({ nodes, links }) => new Set([...nodes, ...links]));
    const takers = (item: FlowNode | FlowLink): ShownPath[] =>
      paths.filter((_, index) => passed[index].has(item));

    const links = linksWithin(kept, this.links, onRoutes);
    const linked = new Set(links.flatMap(({ from, to }) => [from, to]));
    const input: LayoutInput = {
      code: this.code,
      nodes: this.nodes.filter((node) => kept.has(node) || linked.has(node)),
      links,
      isStub: (node) => !kept.has(node),
      straight: new Set(this.routes[0]?.links),
      prefix: (each) =>
        paths.length > 1 && takers(each).length === 1 ? `${GLYPHS[takers(each)[0].tone]} ` : '',
      flag: flagged && { node: flagged, text: flag.text },
      characterWidth: characterWidth(this.body),
      longestLabel: () => LONG_LABEL,
    };
    this.layout = layOut(input);
    if (this.layout.width * SMALLEST_READABLE > this.body.clientWidth) {
      const longestLabel = (node: FlowNode): number =>
        node === flagged || node.kind === 'decision' ? LONG_LABEL : SHORT_LABEL;
      this.layout = layOut({ ...input, longestLabel });
    }
    this.drawn = drawGraph(this.layout, {
      paths,
      takers,
      anchor,
      neverRan: (item) => this.ran !== undefined && !this.ran.has(item),
      lineOf: (node) => this.code.lines.lineAt(spanOf(node, this.links, this.code.unit).start),
      choose: (node) => {
        if (!kept.has(node)) {
          this.draw(node);
          this.drawn!.nodes.get(node)!.focus({ preventScroll: true });
        }
        this.select(node);
        this.onChoose(spanOf(node, this.links, this.code.unit));
      },
    });
    fill(this.body, this.drawn.svg);
    this.drawFooter(kept.size, anchor);
    // At full size first, since the pane grows with its content.
    this.zoom(1);
    this.zoom(Math.max(this.fittingScale(), SMALLEST_READABLE));
    centre(this.body, this.drawn.nodes.get(anchor), 'always');
  }

  /** Marks the node for a line of source; for the part of it at `offset`, if there are several. */
  mark(line: Span, offset?: number): void {
    const node = nodeAt(this.nodes, line, offset);
    if (node && !this.drawn!.nodes.has(node)) this.draw(node);
    this.select(node);
    centre(this.body, node && this.drawn!.nodes.get(node), 'if hidden');
  }

  private select(node: FlowNode | undefined): void {
    for (const [each, element] of this.drawn!.nodes) element.ariaCurrent = String(each === node);
  }

  private drawFooter(shown: number, anchor: FlowNode): void {
    const showMore = (): void => {
      this.most = MOST_NODES;
      this.draw(anchor);
    };
    const legend = this.focus.paths.map((path, index) =>
      h(
        'span.legend',
        { title: path.label },
        sideMark(path),
        h(`span.stroke.rank-${index}.${path.tone}`),
        h('span', {}, path.label),
      ),
    );
    const hasUntaken = this.ran && this.layout!.arrows.some((arrow) => !this.ran!.has(arrow.link));
    fill(
      this.footer,
      legend,
      hasUntaken && h('span.legend.hint', {}, h('span.stroke.untaken'), 'never taken'),
      shown < this.nodes.length &&
        h(
          'span.hint',
          {},
          `Showing ${shown} of ${this.nodes.length} nodes. `,
          this.most < MOST_NODES && link('Show more', showMore),
        ),
    );
  }

  private fittingScale(): number {
    const { width, height } = this.layout!;
    return Math.min(this.body.clientWidth / width, this.body.clientHeight / height, 1);
  }

  /** Keeps the middle of the pane where it is. */
  private zoom(scale: number): void {
    const { body, layout, drawn } = this;
    const factor = scale / this.scale;
    const left = (body.scrollLeft + body.clientWidth / 2) * factor - body.clientWidth / 2;
    const top = (body.scrollTop + body.clientHeight / 2) * factor - body.clientHeight / 2;
    this.scale = scale;
    drawn!.svg.style.width = `${Math.floor(layout!.width * scale)}px`;
    drawn!.svg.style.height = `${Math.floor(layout!.height * scale)}px`;
    body.scrollTo(left, top);
  }
}
