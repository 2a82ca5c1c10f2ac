import { type Numbering, pathsThrough } from './numbering';
import type { NumberedProbe, Probe, ProbedEdge, ProbedGraph } from './probe';

/** Works out what each edge owes the register; for a start's edge, that is its first path's number. */
export function assignIncrements({ starts, nodes }: ProbedGraph, { pathsFrom }: Numbering): void {
  let first = 0;
  for (let index = 0; index < starts.length; index++) {
    const { edge } = starts[index];
    edge.owed = first;
    arrive(edge, first);
    first += pathsThrough(edge, pathsFrom);
  }

  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index];
    const { edges, arrival } = node;
    const inherited = (node.owed ??= 0);
    const sum = arrival && !node.hasManyArrivals ? arrival.sum : null;
    let value = 0;
    for (let nth = 0; nth < edges.length; nth++) {
      const edge = edges[nth];
      edge.owed = inherited + value;
      arrive(edge, sum === null ? null : sum + value);
      passOnDebt(edge);
      value += pathsThrough(edge, pathsFrom);
    }
  }
}

function arrive(edge: ProbedEdge, sum: number | null): void {
  const { to } = edge;
  edge.sum = sum;
  if (!to) return;
  to.hasManyArrivals = to.arrival !== null;
  to.arrival = edge;
}

/** Nothing is owed at a block, a handler or an end; forks and joins inherit it. */
function passOnDebt({ to, hasProbe, owed }: ProbedEdge): void {
  if (!to || hasProbe || (to.kind !== 'fork' && to.kind !== 'join')) return;
  if ((to.owed ??= owed) !== owed)
    throw new Error('Two edges without probes meet, and owe different amounts.');
}

/** Call after `assignIncrements`. */
export function numberProbe<Site>(probe: Probe<Site>): NumberedProbe<Site> {
  const { kind, site } = probe;
  const numbered: NumberedProbe<Site> = { kind, site, increment: null, path: null, holds: false, by: 1 };
  switch (kind) {
    case 'step':
      numbered.increment = incrementOf(probe.edge);
      numbered.holds = probe.holds;
      if (probe.edge.to!.kind === 'block') numbered.path = probe.edge.sum;
      break;
    case 'restart':
      numbered.increment = probe.edge && incrementOf(probe.edge);
      numbered.path = probe.start.edge.owed;
      break;
    case 'enter-finally':
      numbered.path = probe.start.edge.owed;
      break;
    case 'leave-finally':
      numbered.increment = incrementOf(probe.edge);
      break;
    case 'tally':
      numbered.path = probe.start.edge.owed! + probe.nth;
      numbered.by = probe.by;
  }
  return numbered;
}

function incrementOf({ owed, to }: ProbedEdge): number {
  return owed! - to!.owed!;
}
