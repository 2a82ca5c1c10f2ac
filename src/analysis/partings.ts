/** Where one set's paths leave the trie of another's: after Reps, Ball, Das and Larus (1997). */
import { groupBy } from '../common/group-by';
import type { Span } from '../common/lines';
import { remembered } from '../common/remembered';
import type { Leg, Path } from '../graph/decode';
import { isStatementMark, markIndex } from '../graph/graph';
import { pathsOf } from '../graph/paths';
import type { ProfiledFile } from '../profile/profile';
import type { PrefixStep } from './comparison';
import type { RanPath, UnitContrast } from './contrast';
import { sourceWords, stepOutcome, stepSpan } from './words';

export interface Parting {
  /** The position in their routes of the first edge that none of A's paths takes from there. */
  depth: number;
  /** B's paths that share the route up to and including that edge. */
  paths: RanPath[];
  /** A's paths that came the same way, grouped by the edge that they took instead. Shared by partings at one node. */
  others: RanPath[][];
}

/** Walks the trie without building it, by splitting both lists of paths edge by edge. */
export function findPartings({ a, b }: UnitContrast): Parting[] {
  const shared = new Set(a);
  const partings: Parting[] = [];
  const open = [{ depth: 0, ofA: a, ofB: b.filter((path) => !shared.has(path)) }];
  for (const { depth, ofA, ofB } of open) {
    const onward = groupBy(ofA, ({ route }) => route[depth].edge);
    const others = [...onward.values()];
    for (const [edge, paths] of groupBy(ofB, ({ route }) => route[depth].edge)) {
      const along = onward.get(edge);
      if (along) open.push({ depth: depth + 1, ofA: along, ofB: paths });
      else partings.push({ depth, paths, others });
    }
  }
  return partings;
}

const START_OUTCOMES = {
  entry: 'called',
  loop: 'again',
  finally: 'entered',
  catch: 'entered',
  cut: 'reached',
  aside: 'reached',
};

export function prefixStep(
  { lines, source }: ProfiledFile,
  span: Span,
  outcome: string,
  condition = -1,
): PrefixStep {
  return { line: lines.lineAt(span.start), outcome, text: sourceWords(source, span), condition, span };
}

/** What a path did at one position of its route, in the source's words. */
export function stepAt({ file, unit }: UnitContrast, path: Path, depth: number): PrefixStep {
  const { from, edge } = path.route[depth];
  if (!from) {
    const { kind, at } = pathsOf(unit).graph.starts[path.start];
    const { line, column } = file.lines.positionAt(at);
    const restOfLine = { start: at, end: at - column + file.lines.lineText(line).length };
    return prefixStep(file, kind === 'entry' ? unit.nameSpan : restOfLine, START_OUTCOMES[kind]);
  }
  if (edge.outcome >= 0) {
    const step = { kind: 'decision', condition: from.condition, outcome: edge.outcome } as const;
    return prefixStep(file, stepSpan(unit, step), stepOutcome(unit, step), from.condition);
  }
  const mark = path.route
    .slice(0, depth)
    .flatMap((taken) => taken.edge.marks)
    .findLast(isStatementMark);
  const span = stepSpan(unit, { kind: 'interruption', statement: mark === undefined ? -1 : markIndex(mark) });
  return prefixStep(file, span, edge === from.edges[0] ? 'interrupted' : 'completed');
}

/** The positions in a route, up to and including `depth`, that are worth telling: decisions and interruptions. */
export function toldDepths({ route }: Path, depth: number): number[] {
  const depths = [...route.keys()].slice(0, depth).filter((at) => {
    const { from, edge } = route[at];
    return (
      edge.outcome >= 0 || (from?.kind === 'block' && from.ending === 'interrupted' && edge === from.edges[0])
    );
  });
  return [...depths, depth];
}

/**
 * Returns a function that picks a few of a path's positions whose edges none of `others` takes together.
 * The last is always among them.
 */
export function keyDepthsAgainst(others: Path[]): (path: Path, depths: number[]) => Set<number> {
  const takersOf = remembered(
    (leg: Leg) => new Uint8Array(others.map(({ route }) => Number(route.includes(leg)))),
  );
  return ({ route }, depths) => {
    const taking = (indexes: number[], depth: number): number[] => {
      const takers = takersOf(route[depth]);
      return indexes.filter((index) => takers[index] === 1);
    };
    const key = new Set(depths.slice(-1));
    let left = taking([...others.keys()], depths.at(-1)!);
    while (left.length > 0) {
      let best = { depth: -1, left };
      for (const depth of depths.toReversed()) {
        const fewer = taking(left, depth);
        if (fewer.length < best.left.length) best = { depth, left: fewer };
      }
      if (best.depth < 0) break;
      key.add(best.depth);
      left = best.left;
    }
    return key;
  };
}

/** The candidate whose route differs from the path's in the fewest edges. */
export function nearestPath(path: Path, candidates: RanPath[]): RanPath | undefined {
  const edges = new Set(path.route.map(({ edge }) => edge));
  let nearest: RanPath | undefined;
  let least = Infinity;
  for (const candidate of candidates) {
    const distance = candidate.route.reduce((sum, { edge }) => sum + (edges.has(edge) ? -1 : 1), edges.size);
    if (distance < least) [nearest, least] = [candidate, distance];
  }
  return nearest;
}
