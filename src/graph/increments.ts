import type { Graph } from './graph';
import { type Numbering, pathsThrough } from './numbering';
import type { ProbedEdge } from './probe';

/**
 * Works out what each edge owes the register; for a start's edge, that is its first path's number.
 * Returns what a probe on an edge must add.
 */
export function assignIncrements(
  { starts, nodes }: Graph,
  { pathsFrom }: Numbering,
): (edge: ProbedEdge) => number {
  const sumAt = new Array<number | undefined>(nodes.length).fill(undefined);
  const arrive = (edge: ProbedEdge, sum: number): void => {
    edge.sum = sum;
    if (edge.to) sumAt[edge.to.index] = sumAt[edge.to.index] === undefined ? sum : NaN;
  };
  let first = 0;
  for (const { edge } of starts) {
    (edge as ProbedEdge).owed = first;
    arrive(edge as ProbedEdge, first);
    first += pathsThrough(edge, pathsFrom);
  }

  // Nothing is owed at a block, a handler or an end; forks and joins inherit it.
  const owedAt = new Array<number>(nodes.length).fill(NaN);
  for (const node of nodes) {
    let owed = (owedAt[node.index] ||= 0);
    for (const edge of node.edges as ProbedEdge[]) {
      edge.owed = owed;
      arrive(edge, sumAt[node.index]! + owed - owedAt[node.index]);
      owed += pathsThrough(edge, pathsFrom);
      const { to } = edge;
      if (!to || edge.hasProbe || (to.kind !== 'fork' && to.kind !== 'join')) continue;
      if (!Number.isNaN(owedAt[to.index]) && owedAt[to.index] !== edge.owed) {
        throw new Error('Two edges without probes meet, and owe different amounts.');
      }
      owedAt[to.index] = edge.owed;
    }
  }
  return (edge) => edge.owed - owedAt[edge.to!.index];
}
