/** ArchViMP's notation: boxes with a stereotype, and the four flags. */
import { create, type Selection } from 'd3-selection';
import type { AccessKind } from '../../src/analysis/shared/flags';

export type Group = Selection<SVGGElement, unknown, null, undefined>;

export type BoxKind = 'thread' | 'main-thread' | 'component' | 'variable' | 'data' | 'type';

export const STEREOTYPES: Record<BoxKind, string> = {
  thread: 'Technical Component',
  'main-thread': 'Technical Component',
  component: 'Logical Component',
  variable: 'Technical Data',
  data: 'Logical Data',
  type: 'Data Type',
};

export const BOX_HEIGHT = 36;
export const FLAG_SIZE = 12;
const DEPTH = 5;

/** Each is drawn in a square of `FLAG_SIZE`. Read's arrow leaves the box above it; Write's enters the one below. */
const FLAG_SHAPES: Record<AccessKind, { outline: string; sign: string }> = {
  read: { outline: 'M0 0h12v12H0z', sign: 'M6 2v8M3 7l3 3 3-3' },
  write: { outline: 'M0 0h12v12H0z', sign: 'M6 1.5v6M3.5 5L6 7.5 8.5 5M2.5 10h7' },
  process: { outline: 'M0 0h12v12H0z', sign: 'M5 3L2 6l3 3M7 3l3 3-3 3' },
  'condition-only': { outline: 'M-2 0h16L6 14z', sign: 'M4.3 3.5a1.7 1.7 0 1 1 2.4 1.6Q6 5.5 6 6.6M6 8v1.2' },
};

export function drawFlag(parent: Group, kind: AccessKind): void {
  parent.append('path').attr('class', 'flag-outline').attr('d', FLAG_SHAPES[kind].outline);
  parent.append('path').attr('class', 'flag-sign').attr('d', FLAG_SHAPES[kind].sign);
}

export function flagIcon(kind: AccessKind): SVGElement {
  const icon = create('svg')
    .attr('class', 'flag-icon')
    .attr('viewBox', '-3 -1 18 16')
    .attr('aria-hidden', true);
  drawFlag(icon.append('g') as Group, kind);
  return icon.node()!;
}

export function drawShape(parent: Group, kind: BoxKind, width: number): void {
  const isComponent = kind.endsWith('thread') || kind === 'component';
  if (isComponent) {
    const top = `M0 0l${DEPTH} ${-DEPTH}h${width}v${BOX_HEIGHT}l${-DEPTH} ${DEPTH}M${width} 0l${DEPTH} ${-DEPTH}`;
    parent.append('path').attr('class', 'shape').attr('d', top);
  }
  parent
    .append('rect')
    .attr('class', 'shape')
    .attr('width', width)
    .attr('height', BOX_HEIGHT)
    .attr('rx', isComponent ? 0 : 9);
  if (!isComponent) return;
  const icon = `M${width - 16} 4h11v13h-11zM${width - 19} 6.5h6v3h-6zM${width - 19} 11.5h6v3h-6z`;
  parent.append('path').attr('class', 'shape icon').attr('d', icon);
}

/** The ends of lines, by the ids that shared.css gives them. */
export function defineMarkers(parent: Group): void {
  const markers = [
    ['arrow', 'M0 0l10 4-10 4z', 10],
    ['open-arrow', 'M1 0l9 4-9 4', 10],
    ['diamond', 'M0 4l6-4 6 4-6 4z', 12],
    ['dot', 'M1 4a3 3 0 1 0 6 0a3 3 0 1 0-6 0', 7],
  ] as const;
  const definitions = parent.append('defs');
  for (const [name, path, tip] of markers) {
    definitions
      .append('marker')
      .attr('id', `shared-${name}`)
      .attr('class', name)
      .attr('markerUnits', 'userSpaceOnUse')
      .attr('markerWidth', 13)
      .attr('markerHeight', 9)
      .attr('refX', tip)
      .attr('refY', 4)
      .attr('orient', 'auto-start-reverse')
      .append('path')
      .attr('d', path);
  }
}
