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
  route: Leg[];
}

export interface Leg {
  from: Node | null;
  edge: Edge;
  /** If the edge is a condition's outcome. */
  step: Extract<Step, { kind: 'decision' }> | undefined;
}

/** Turns a path's number back into the path. A graph's paths are many and alike, so they share `legs`. */
export function decodePath(
  { starts }: Graph,
  { size, pathsFrom }: Numbering,
  number: number,
  legs: Map<Edge, Leg>,
): Path {
  if (!(number >= 0 && number < size)) throw new RangeError(`No path has the number ${number}.`);
  let rest = number;
  /** If the path goes by another edge, passes over this one's numbers. */
  const skips = (edge: Edge): boolean => {
    const paths = pathsThrough(edge, pathsFrom);
    if (rest < paths) return false;
    rest -= paths;
    return true;
  };

  let start = 0;
  while (skips(starts[start].edge)) start++;
  const steps: Step[] = [];
  const statements: number[] = [];
  const arms: number[] = [];
  const route: Leg[] = [];
  let ending: Ending = 'interrupted';
  let from: Node | null = null;
  let edge = starts[start].edge;
  for (;;) {
    let leg = legs.get(edge);
    if (!leg) legs.set(edge, (leg = legOf(from, edge)));
    route.push(leg);
    if (leg.step) steps.push(leg.step);
    for (const mark of edge.marks) {
      if (isStatementMark(mark)) statements.push(markIndex(mark));
      else if (isArmMark(mark)) arms.push(markIndex(mark));
    }
    const node: Node | null = edge.to;
    if (node?.kind === 'end') ending = node.ending;
    // Copies take no more room than they need.
    if (!node || node.kind === 'end')
      return {
        start,
        steps: steps.slice(),
        ending,
        statements: statements.slice(),
        arms: arms.slice(),
        route: route.slice(),
      };
    let taken = 0;
    while (skips(node.edges[taken])) taken++;
    if (node.kind === 'block' && taken === 0) {
      ending = node.ending;
      if (ending === 'interrupted') steps.push({ kind: 'interruption', statement: statements.at(-1) ?? -1 });
    }
    from = node;
    edge = node.edges[taken];
  }
}

function legOf(from: Node | null, edge: Edge): Leg {
  const { outcome } = edge;
  return {
    from,
    edge,
    step: from && outcome >= 0 ? { kind: 'decision', condition: from.condition, outcome } : undefined,
  };
}
