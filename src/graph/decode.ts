import {
  type Edge,
  type Ending,
  type Graph,
  isArmMark,
  isStatementMark,
  markIndex,
  type Node,
} from './graph';
import { type Numbering, pathsThrough } from './numbering';

export type Step =
  | { kind: 'decision'; condition: number; outcome: number }
  /** Control left in mid-statement. `statement` is the last one that this path started, or -1. */
  | { kind: 'interruption'; statement: number };

export interface Path {
  /** Index into the graph's starts. */
  start: number;
  steps: Step[];
  ending: Ending;
  /** Indexes into the unit's statements and arms, in the order that they ran. */
  statements: number[];
  arms: number[];
  /** The edges taken; `from` is null for the start's own edge. */
  route: { from: Node | null; edge: Edge }[];
}

/** Turns a path's number back into the path. */
export function decodePath({ starts }: Graph, { size, pathsFrom }: Numbering, number: number): Path {
  if (!(number >= 0 && number < size)) throw new RangeError(`No path has the number ${number}.`);
  let rest = number;
  const choose = (edgeAt: (index: number) => Edge): number => {
    for (let index = 0; ; index++) {
      const paths = pathsThrough(edgeAt(index), pathsFrom);
      if (rest < paths) return index;
      rest -= paths;
    }
  };

  const start = choose((index) => starts[index].edge);
  const path: Path = { start, steps: [], ending: 'interrupted', statements: [], arms: [], route: [] };
  let from: Node | null = null;
  let edge = starts[start].edge;
  for (;;) {
    path.route.push({ from, edge });
    if (from && edge.outcome >= 0) {
      path.steps.push({ kind: 'decision', condition: from.condition, outcome: edge.outcome });
    }
    for (const mark of edge.marks) {
      if (isStatementMark(mark)) path.statements.push(markIndex(mark));
      else if (isArmMark(mark)) path.arms.push(markIndex(mark));
    }
    const node: Node | null = edge.to;
    if (!node) return path;
    if (node.kind === 'end') {
      path.ending = node.ending;
      return path;
    }
    const taken = choose((index) => node.edges[index]);
    if (node.kind === 'block' && taken === 0) {
      path.ending = node.ending;
      if (node.ending === 'interrupted') {
        path.steps.push({ kind: 'interruption', statement: path.statements.at(-1) ?? -1 });
      }
    }
    from = node;
    edge = node.edges[taken];
  }
}
