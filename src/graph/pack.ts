import { type Edge, ENDINGS, type Graph, type Node, NODE_KINDS, START_KINDS, type Start } from './graph';

/**
 * A graph as flat numbers, which is several times faster to store and load than objects:
 *
 *     nodeCount, startCount, (kind, at, EDGE)..., (kind, condition, ending, opensTry, edgeCount, EDGE...)...
 *     EDGE = to (-1 for none), outcome, markCount, mark...
 */
export function packGraph({ starts, nodes }: Graph): number[] {
  const packed = [nodes.length, starts.length];
  const packEdge = ({ to, outcome, marks }: Edge): void => {
    packed.push(to ? to.index : -1, outcome, marks.length);
    for (const mark of marks) packed.push(mark);
  };
  for (const { kind, at, edge } of starts) {
    packed.push(START_KINDS.indexOf(kind), at);
    packEdge(edge);
  }
  for (const { kind, condition, ending, opensTry, edges } of nodes) {
    packed.push(NODE_KINDS.indexOf(kind), condition, ENDINGS.indexOf(ending), Number(opensTry), edges.length);
    edges.forEach(packEdge);
  }
  return packed;
}

export function unpackGraph(packed: number[]): Graph {
  let at = 2;
  const next = (): number => packed[at++];
  const nodes: Node[] = [];
  for (let index = 0; index < packed[0]; index++) {
    nodes.push({ kind: 'end', index, edges: [], condition: -1, ending: 'interrupted', opensTry: false });
  }
  const nextEdge = (): Edge => {
    const to = next();
    const outcome = next();
    const markCount = next();
    return { to: to < 0 ? null : nodes[to], outcome, marks: packed.slice(at, (at += markCount)) };
  };
  const starts: Start[] = [];
  while (starts.length < packed[1]) starts.push({ kind: START_KINDS[next()], at: next(), edge: nextEdge() });
  for (const node of nodes) {
    node.kind = NODE_KINDS[next()];
    node.condition = next();
    node.ending = ENDINGS[next()];
    node.opensTry = next() === 1;
    for (let left = next(); left > 0; left--) node.edges.push(nextEdge());
  }
  return { starts, nodes };
}
