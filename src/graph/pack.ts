import { type Edge, ENDINGS, type Graph, type Node, NODE_KINDS, START_KINDS, type Start } from './graph';

/** Every graph is packed here and then copied, which spares growing an array for each. */
const scratch: number[] = [];

/**
 * A graph as flat numbers, which is several times faster to store and load than objects:
 *
 *     nodeCount, startCount, (kind, at, EDGE)..., (kind, condition, ending, opensTry, edgeCount, EDGE...)...
 *     EDGE = to (-1 for none), outcome, markCount, mark...
 */
export function packGraph({ starts, nodes }: Graph): number[] {
  let size = 0;
  scratch[size++] = nodes.length;
  scratch[size++] = starts.length;
  for (let index = 0; index < starts.length; index++) {
    const { kind, at, edge } = starts[index];
    scratch[size++] = START_KINDS.indexOf(kind);
    scratch[size++] = at;
    size = packEdge(edge, size);
  }
  for (let index = 0; index < nodes.length; index++) {
    const { kind, condition, ending, opensTry, edges } = nodes[index];
    scratch[size++] = NODE_KINDS.indexOf(kind);
    scratch[size++] = condition;
    scratch[size++] = ENDINGS.indexOf(ending);
    scratch[size++] = opensTry ? 1 : 0;
    scratch[size++] = edges.length;
    for (let nth = 0; nth < edges.length; nth++) size = packEdge(edges[nth], size);
  }
  return scratch.slice(0, size);
}

function packEdge({ to, outcome, marks }: Edge, size: number): number {
  scratch[size++] = to ? to.index : -1;
  scratch[size++] = outcome;
  scratch[size++] = marks.length;
  for (let index = 0; index < marks.length; index++) scratch[size++] = marks[index];
  return size;
}

const NO_MARKS: number[] = [];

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
    return {
      to: to < 0 ? null : nodes[to],
      outcome,
      marks: markCount === 0 ? NO_MARKS : packed.slice(at, (at += markCount)),
    };
  };
  const starts: Start[] = [];
  while (starts.length < packed[1]) starts.push({ kind: START_KINDS[next()], at: next(), edge: nextEdge() });
  for (const node of nodes) {
    node.kind = NODE_KINDS[next()];
    node.condition = next();
    node.ending = ENDINGS[next()];
    node.opensTry = next() === 1;
    // An array that is pushed to takes room for 17.
    node.edges = new Array<Edge>(next());
    for (let index = 0; index < node.edges.length; index++) node.edges[index] = nextEdge();
  }
  return { starts, nodes };
}
