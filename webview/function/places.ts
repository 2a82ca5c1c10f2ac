/** From source to graph and back. */
import type { FlowLink, FlowNode } from '../../src/analysis/flow';
import type { Span } from '../../src/common/lines';
import type { Unit } from '../../src/graph/unit';

/** The node that best stands for some source, such as a line with the cursor at `offset`. */
export function nodeAt(
  nodes: FlowNode[],
  span: Span,
  offset = -1,
  preferred: FlowNode[] = [],
): FlowNode | undefined {
  const matches = nodes.flatMap((node) =>
    node.spans
      .filter(({ start, end }) => start < span.end && end > span.start)
      .map(({ start, end }) => ({
        node,
        isExact: Number(start === span.start && end === span.end),
        holds: Number(start <= offset && offset <= end),
        isPreferred: Number(preferred.includes(node)),
        isDecision: Number(node.kind === 'decision'),
        size: end - start,
      })),
  );
  matches.sort(
    (a, b) =>
      b.isExact - a.isExact ||
      b.holds - a.holds ||
      b.isPreferred - a.isPreferred ||
      b.isDecision - a.isDecision ||
      a.size - b.size,
  );
  return matches[0]?.node;
}

/** Nodes without source of their own stand for a place nearby. */
export function spanOf(node: FlowNode, links: FlowLink[], unit: Unit): Span {
  const { spans, start, kind, ending } = node;
  if (spans.length > 0)
    return { start: spans[0].start, end: spans.reduce((last, { end }) => Math.max(last, end), 0) };
  if (start) return start.kind === 'entry' ? unit.nameSpan : { start: start.at, end: start.at };
  const neighbour =
    ending === 'interrupted'
      ? links.find(({ to }) => to === node)?.from
      : kind === 'try' && links.find(({ from }) => from === node)?.to;
  return neighbour ? spanOf(neighbour, links, unit) : { start: Math.max(unit.end - 1, 0), end: unit.end };
}
