import type { Edge, Graph } from './graph';

/**
 * Ball-Larus numbering. An edge's value is the number of paths through the edges before it at the
 * same node, so a path's values add up to a number of its own, from 0 to `size - 1`.
 */
export interface Numbering {
  size: number;
  /** By node index: how many paths lead from that node out of the unit. */
  pathsFrom: number[];
}

export function pathsThrough({ to }: Edge, pathsFrom: number[]): number {
  return to ? pathsFrom[to.index] : 1;
}

export function numberPaths({ starts, nodes }: Graph): Numbering {
  const pathsFrom = new Array<number>(nodes.length).fill(0);
  for (let index = nodes.length - 1; index >= 0; index--) {
    const { edges } = nodes[index];
    let paths = 0;
    for (let nth = 0; nth < edges.length; nth++) paths += pathsThrough(edges[nth], pathsFrom);
    pathsFrom[index] = paths || 1;
  }
  let size = 0;
  for (const { edge } of starts) size += pathsThrough(edge, pathsFrom);
  return { size, pathsFrom };
}
