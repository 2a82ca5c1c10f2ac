import type { Node } from './graph';
import { newNode, type Probe, type ProbedGraph, type ProbedStart } from './probe';

/** Path numbers stay below this, so that sums of them are exact in a double. */
export const MOST_PATHS = 2 ** 50;

/** A piece is cut at a join if one comes in time, and otherwise at any probe. */
const PATIENCE = 16;

interface Cuttable<Site> extends ProbedGraph {
  probes: Probe<Site>[];
}

/**
 * Ends paths early, so that about `limit` lead on from any point: the probe there counts the path so far
 * and begins another. The nodes must have their indexes; new ones get none.
 */
export function cutPaths<Site>(graph: Cuttable<Site>, limit: number, offsetOf: (site: Site) => number): void {
  const { starts, nodes, probes } = graph;
  const probeBefore = new Map<Node | null, number>();
  probes.forEach((probe, index) => {
    if (probe.kind === 'step' && !probe.holds && probe.edge.to?.kind === 'block')
      probeBefore.set(probe.edge.to, index);
  });

  const pathsFrom = new Map<Node | null, number>();
  for (const node of nodes.toReversed()) {
    const paths = node.edges.reduce((sum, { to }) => sum + (pathsFrom.get(to) ?? 1), 0) || 1;
    pathsFrom.set(node, paths);
    const index = probeBefore.get(node) ?? -1;
    const probe = probes[index];
    if (probe?.kind !== 'step' || paths <= (probe.afterJoin ? limit : limit * PATIENCE)) continue;

    const { site, edge } = probe;
    const start: ProbedStart = { kind: 'cut', at: offsetOf(site), edge: { ...edge, outcome: -1, marks: [] } };
    edge.to = newNode('end', -1);
    edge.to.ending = 'cut';
    starts.push(start);
    nodes.push(edge.to);
    probes[index] = { kind: 'restart', site, edge, start };
    pathsFrom.set(node, 1);
  }
}
