/** Draws a scene. The left column stays in view while the right one scrolls, so lines always show both ends. */
import { create } from 'd3-selection';
import { ACCESS_WORDS, type AccessKind } from '../../src/analysis/shared/flags';
import { h } from '../dom';
import {
  BOX_HEIGHT,
  defineMarkers,
  drawFlag,
  drawShape,
  FLAG_SIZE,
  type Group,
  STEREOTYPES,
} from './notation';
import type { Box, Link, Scene } from './scene';

export interface DiagramState {
  opened: Set<string>;
  /** Only what is linked to this box is in focus. */
  focus?: Box;
  hazardous: Set<string>;
}

interface Placed {
  box: Box;
  x: number;
  y: number;
  owner?: Placed;
}

const LEFT = { width: 200, row: BOX_HEIGHT + 12 };
const RIGHT = { width: 290, row: BOX_HEIGHT + 2 * FLAG_SIZE + 4 };
const INDENT = 30;
const MARGIN = 18;
const CHARACTER_WIDTH = 7;
const FLAG_WIDTHS: Record<AccessKind, number> = { read: 50, write: 54, process: 66, 'condition-only': 100 };
const FLAG_ORDER: AccessKind[] = ['write', 'read', 'process', 'condition-only'];

export class Diagram {
  private readonly panes = [h('div.column.left'), h('div.column.right')];
  private readonly lines = create('svg').attr('class', 'lines').attr('aria-hidden', true);
  private readonly layer = this.lines.append('g') as Group;
  readonly element = h('div.diagram', {}, this.panes, this.lines.node());
  private placed: Placed[][] = [[], []];
  private state: DiagramState | undefined;

  constructor(private readonly choose: (box: Box) => void) {
    defineMarkers(this.lines.append('g') as Group);
    for (const pane of this.panes) pane.addEventListener('scroll', () => this.drawLines());
    new ResizeObserver(() => this.drawLines()).observe(this.element);
  }

  draw({ left, right }: Scene, state: DiagramState): void {
    this.state = state;
    const hadKeyboard =
      this.element.contains(document.activeElement) && (document.activeElement as SVGElement).dataset.id;
    this.placed = [place(left, LEFT.row, state.opened), place(right, RIGHT.row, state.opened)];
    [LEFT, RIGHT].forEach(({ width, row }, side) => {
      const placed = this.placed[side];
      const svg = create('svg')
        .attr('width', placed.reduce((most, { x }) => Math.max(most, x), MARGIN) + width + MARGIN)
        .attr('height', placed.length * row + MARGIN);
      const group = svg.append('g') as Group;
      for (const each of placed) this.drawBox(group, each, width);
      this.panes[side].replaceChildren(svg.node()!);
    });
    [...this.element.querySelectorAll<SVGElement>('.box')]
      .find(({ dataset }) => dataset.id === hadKeyboard)
      ?.focus({ preventScroll: true });
    this.drawLines();
  }

  scrollToTop(): void {
    this.panes[1].scrollTop = 0;
  }

  private isInFocus({ box, owner }: Placed): boolean {
    const { focus } = this.state!;
    if (!focus || box.id === focus.id || box.links.some(({ to }) => to === focus.id)) return true;
    return focus.links.some(({ to }) => to === box.id) || (!!owner && this.isInFocus(owner));
  }

  private drawBox(parent: Group, placed: Placed, width: number): void {
    const { box, x, y, owner } = placed;
    const { opened, focus, hazardous } = this.state!;
    if (owner) {
      const path = `M${x} ${y + BOX_HEIGHT / 2}H${owner.x + 12}V${owner.y + BOX_HEIGHT}`;
      parent
        .insert('path', ':first-child')
        .attr('class', 'membership')
        .attr('d', path)
        .attr('marker-end', 'url(#shared-diamond)');
    }
    const hasHazard = box.variables.some((name) => hazardous.has(name));
    const opens = box.members.length > 0;
    const kinds = FLAG_ORDER.filter((kind) => box.links.some((link) => link.kind === kind));
    const description = [
      `${STEREOTYPES[box.kind]} ${box.name}`,
      box.size,
      ...kinds.map((kind) => ACCESS_WORDS[kind]),
      hasHazard && 'hazard',
    ]
      .filter(Boolean)
      .join(', ');
    const group = parent
      .append('g')
      .attr('class', `box ${box.kind}`)
      .classed('pale', !this.isInFocus(placed))
      .classed('chosen', box.id === focus?.id)
      .attr('transform', `translate(${x} ${y})`)
      .attr('data-id', box.id)
      .attr('role', 'button')
      .attr('tabindex', 0)
      .attr('aria-label', description)
      .attr('aria-expanded', opens ? opened.has(box.id) : null)
      .on('click', () => this.choose(box))
      .on('keydown', (event: KeyboardEvent) => {
        if (event.key !== 'Enter' && event.key !== ' ') return;
        event.preventDefault();
        this.choose(box);
      });
    group.append('title').text(description);
    drawShape(group, box.kind, width);
    const text = (name: string, left: number, top: number, words: string): void =>
      void group.append('text').attr('class', name).attr('x', left).attr('y', top).text(words);
    text('stereotype', 10, 13, `«${STEREOTYPES[box.kind]}»${box.size ? ` ${box.size}` : ''}`);
    const marks = `${opens ? (opened.has(box.id) ? '▾ ' : '▸ ') : ''}${hasHazard ? '⚠ ' : ''}`;
    text('name', 10, 29, shortened(marks + box.name, (width - 20) / CHARACTER_WIDTH));
    for (const kind of kinds) {
      const [left, top] = flagPosition(box, kind);
      drawFlag(group.append('g').attr('transform', `translate(${left} ${top})`), kind);
      text('flag-label', left + FLAG_SIZE + 4, top + 10, ACCESS_WORDS[kind]);
    }
  }

  /** Only the boxes in view get lines, so their number does not grow with the model. */
  private drawLines(): void {
    if (!this.state) return;
    const [leftPane, rightPane] = this.panes;
    const { focus } = this.state;
    const targets = new Map(this.placed[0].map((placed) => [placed.box.id, placed]));
    const paths = this.placed[1].flatMap(({ box, x, y, owner }) => {
      const top = y - rightPane.scrollTop;
      // A member's own lines would repeat those of its owner, so they show when it is chosen.
      if (top < -BOX_HEIGHT || top > rightPane.clientHeight || (owner && box.id !== focus?.id)) return [];
      return box.links.flatMap((link, index) => {
        const target = targets.get(link.to);
        if (!target) return [];
        const start = leftPane.offsetWidth - MARGIN / 2;
        const from = [
          Math.min(target.x + LEFT.width + 6, start),
          target.y - leftPane.scrollTop + portOf(link),
        ];
        const to = [rightPane.offsetLeft + x - 1, top + (BOX_HEIGHT * (index + 1)) / (box.links.length + 1)];
        const [bendFrom, bendTo] = [start + 12, rightPane.offsetLeft];
        const middle = (bendFrom + bendTo) / 2;
        const path = `M${from}H${bendFrom}C${middle} ${from[1]} ${middle} ${to[1]} ${bendTo} ${to[1]}H${to[0]}`;
        return [{ link, path, isPale: !!focus && focus.id !== box.id && focus.id !== link.to }];
      });
    });
    this.layer
      .selectAll('path')
      .data(paths.sort((a, b) => Number(b.isPale) - Number(a.isPale)))
      .join('path')
      .attr('d', ({ path }) => path)
      .attr('class', ({ link, isPale }) => `line ${link.style} ${link.kind ?? ''} ${isPale ? 'pale' : ''}`)
      .attr('marker-start', ({ link, isPale }) => (isPale ? null : markerOf(link, 'write')))
      .attr('marker-end', ({ link, isPale }) =>
        isPale || link.style === 'type' ? null : markerOf(link, 'read'),
      );
  }
}

/** The end at which the data does not arrive has no arrow. */
function markerOf({ style, direction }: Link, without: 'read' | 'write'): string | null {
  if (style === 'access' && direction === without) return null;
  return `url(#shared-${{ access: 'arrow', decision: 'dot', type: 'open-arrow' }[style]})`;
}

/** Lines of one direction meet a component at one height, so that their arrows don't hide the others. */
function portOf({ direction = 'process' }: Link): number {
  return { read: 5, process: 16, write: 27 }[direction];
}

/** Write stands on top of the box at its far end, and the others in a row under it. */
function flagPosition({ links }: Box, kind: AccessKind): [number, number] {
  if (kind === 'write') return [RIGHT.width - FLAG_WIDTHS.write, -FLAG_SIZE];
  const earlier = FLAG_ORDER.slice(1, FLAG_ORDER.indexOf(kind)).filter((other) =>
    links.some((link) => link.kind === other),
  );
  return [earlier.reduce((left, other) => left + FLAG_WIDTHS[other], INDENT), BOX_HEIGHT];
}

function place(boxes: Box[], row: number, opened: Set<string>): Placed[] {
  const placed: Placed[] = [];
  const add = (box: Box, owner?: Placed): void => {
    const own = { box, x: owner ? owner.x + INDENT : MARGIN, y: MARGIN + placed.length * row, owner };
    placed.push(own);
    if (opened.has(box.id)) for (const member of box.members) add(member, own);
  };
  for (const box of boxes) add(box);
  return placed;
}

function shortened(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}
