/**
 * The paths that the source spells out, which are what path coverage counts. Implicit throws are not
 * among them, and a `catch` is one way in from its `try`, wherever the throw came from. A stretch
 * without any decision, such as a plain finally block, is no path of its own.
 */
import type { Path } from './decode';
import { type Edge, type Graph, IGNORED_ARM, isArmMark, type Node } from './graph';
import type { Condition } from './unit';

/** The edges by which spelled-out paths go on from a node. None means that they end there, or fail. */
function spelledEdges(node: Node): Edge[] {
  if (node.kind === 'handler') return [];
  if (node.kind !== 'block') return node.edges;
  const onward = node.edges.slice(1);
  return node.opensTry ? [...onward, ...node.edges[0].to!.edges.slice(1)] : onward;
}

/** A `throw` inside a `try` ends no path: it is one of the ways that merge into the catch's. */
export function endsSpelledPath(node: Node): boolean {
  if (node.kind === 'end' || node.ending === 'return') return true;
  return node.ending === 'throw' && node.edges[0].to === null;
}

interface PathCount {
  all: number;
  withoutDecision: number;
}

const NONE: PathCount = { all: 0, withoutDecision: 0 };
const sum = (a: PathCount, b: PathCount): PathCount => ({
  all: a.all + b.all,
  withoutDecision: a.withoutDecision + b.withoutDecision,
});
const larger = (a: PathCount, b: PathCount): PathCount => (b.all > a.all ? b : a);

export function countSpelledPaths({ starts, nodes }: Graph, conditions: Condition[]): number {
  const from = new Array<PathCount>(nodes.length);
  const through = ({ to, marks }: Edge): PathCount => {
    if (!to || marks.includes(IGNORED_ARM)) return NONE;
    return marks.some(isArmMark) ? { all: from[to.index].all, withoutDecision: 0 } : from[to.index];
  };
  for (let index = nodes.length - 1; index >= 0; index--) {
    const node = nodes[index];
    const condition = node.opensTry ? node.edges[0].to!.condition : node.condition;
    from[index] = endsSpelledPath(node) ? { all: 1, withoutDecision: 1 } : NONE;
    for (const edge of spelledEdges(node))
      from[index] = (conditions[condition]?.ignored ? larger : sum)(from[index], through(edge));
  }
  const { all, withoutDecision } = starts.reduce((total, { edge }) => sum(total, through(edge)), NONE);
  return all - withoutDecision;
}

/** Names the spelled-out path that a recorded path amounts to. */
export interface SpelledKey {
  /** Empty when the path threw into a catch whose `try` it had not come through: it began in a loop there. */
  key: string;
  /** The part from its last catch on; empty if it entered none. */
  sinceCatch: string;
}

export function spelledKey(path: Path, conditions: Condition[]): SpelledKey | undefined {
  if (path.ending === 'interrupted') return undefined;
  let keyAtTry: Map<Node, string | undefined> | undefined;
  let key: string | undefined = `${path.start}`;
  let sinceCatch = '';
  let lastBlock: Node | undefined;
  for (const { from, edge } of path.route) {
    for (const mark of edge.marks) if (mark === IGNORED_ARM) return undefined;
    if (!from) continue;
    if (from.kind === 'block') lastBlock = from;
    if (from.opensTry) (keyAtTry ??= new Map()).set(from.edges[0].to!, key);
    if (edge.outcome < 0) continue;
    if (from.kind === 'handler') {
      key = keyAtTry?.get(from);
      sinceCatch = '';
    }
    const step = conditions[from.condition].ignored ? '' : ` ${from.condition}:${edge.outcome}`;
    if (key !== undefined) key += step;
    if (sinceCatch || from.kind === 'handler') sinceCatch += step;
  }
  if (path.ending === 'throw' && lastBlock && !endsSpelledPath(lastBlock)) return undefined;
  return { key: key ?? '', sinceCatch };
}

/** How many different spelled-out paths the keys stand for. */
export function countDistinct(keys: SpelledKey[]): number {
  const whole = keys.filter(({ key }) => key !== '');
  const catchesEntered = new Set(whole.map(({ sinceCatch }) => sinceCatch));
  const partial = keys.filter(({ key, sinceCatch }) => key === '' && !catchesEntered.has(sinceCatch));
  return (
    new Set(whole.map(({ key }) => key)).size + new Set(partial.map(({ sinceCatch }) => sinceCatch)).size
  );
}
