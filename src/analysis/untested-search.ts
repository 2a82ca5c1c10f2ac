/** Walks the spelled-out paths of a unit that differ from a model path in a given number of choices. */
import type { Path } from '../graph/decode';
import { type Edge, IGNORED_ARM, type Node } from '../graph/graph';
import { pathsThrough } from '../graph/numbering';
import type { UnitPaths } from '../graph/paths';
import { endsSpelledPath } from '../graph/spelled';

export type Choice =
  | { kind: 'start'; start: number }
  | { kind: 'decision'; condition: number; outcome: number }
  /** The `try` whose catch is this condition finishes without a throw. */
  | { kind: 'no-throw'; condition: number };

export interface Choices {
  start: number;
  /** By condition. */
  outcomes: Map<number, number>;
}

/** Without a path, the model is a call that has decided nothing. */
export function choicesOf(path: Path | undefined): Choices {
  const decisions = path?.steps.filter((step) => step.kind === 'decision') ?? [];
  return {
    start: path?.start ?? 0,
    outcomes: new Map(decisions.map(({ condition, outcome }) => [condition, outcome])),
  };
}

/** One way on from a node. */
interface Move {
  to: Node;
  /** What it adds to the path's number. */
  value: number;
  /** Present where the model does otherwise. */
  change?: Choice;
}

export class PathsNear {
  /** By node: the fewest changes with which a path can finish from there. */
  private readonly fewest: number[] = [];

  constructor(
    private readonly paths: UnitPaths,
    private readonly model: Choices,
  ) {
    for (const node of paths.graph.nodes.toReversed()) {
      this.fewest[node.index] = endsSpelledPath(node)
        ? 0
        : this.movesFrom(node).reduce((least, move) => Math.min(least, this.leastCost(move)), Infinity);
    }
  }

  /** Follows only moves that can still finish within `distance`, so no branch of the walk is wasted. */
  *at(distance: number): Generator<{ number: number; changes: Choice[] }> {
    const stack: { node: Node; number: number; changes: Choice[] }[] = [];
    const push = (moves: Move[], number: number, changes: Choice[]): void => {
      // Changes come off the stack first, so that early decisions are listed before late ones.
      const order = [...moves.filter(({ change }) => change), ...moves.filter(({ change }) => !change)];
      for (const move of order.reverse()) {
        if (changes.length + this.leastCost(move) > distance) continue;
        const onward = move.change ? [...changes, move.change] : changes;
        stack.push({ node: move.to, number: number + move.value, changes: onward });
      }
    };
    push(this.firstMoves(), 0, []);
    while (stack.length > 0) {
      const { node, number, changes } = stack.pop()!;
      if (endsSpelledPath(node) && changes.length === distance) yield { number, changes };
      push(this.movesFrom(node), number, changes);
    }
  }

  private leastCost({ to, change }: Move): number {
    return this.fewest[to.index] + (change ? 1 : 0);
  }

  private firstMoves(): Move[] {
    const edges = this.paths.graph.starts.map(({ edge }) => edge);
    return this.moves(edges, (_, start) =>
      start === this.model.start ? undefined : { kind: 'start', start },
    );
  }

  private movesFrom(node: Node): Move[] {
    if (node.kind === 'handler') return [];
    if (node.kind !== 'block') return this.unlessIgnored(node, this.outcomesOf(node));
    if (!node.opensTry) return this.moves(node.edges, () => undefined, 1);

    const handler = node.edges[0].to!;
    const { condition } = handler;
    const noThrow: Choice | undefined = this.model.outcomes.has(condition)
      ? { kind: 'no-throw', condition }
      : undefined;
    return this.unlessIgnored(handler, [
      ...this.moves(node.edges, () => noThrow, 1),
      ...this.outcomesOf(handler, 1),
    ]);
  }

  private outcomesOf({ edges, condition }: Node, first = 0): Move[] {
    const isAsModel = (outcome: number): boolean =>
      outcome < 0 || this.model.outcomes.get(condition) === outcome;
    return this.moves(
      edges,
      ({ outcome }) => (isAsModel(outcome) ? undefined : { kind: 'decision', condition, outcome }),
      first,
    );
  }

  /** A condition under an ignore hint adds no paths: only its way on to the most paths is followed. */
  private unlessIgnored({ condition }: Node, moves: Move[]): Move[] {
    if (!this.paths.unit.conditions[condition]?.ignored) return moves;
    const { pathsFrom } = this.paths.numbering;
    return moves
      .sort((a, b) => pathsFrom[b.to.index] - pathsFrom[a.to.index])
      .slice(0, 1)
      .map(({ to, value }) => ({ to, value }));
  }

  private moves(
    edges: Edge[],
    changeOf: (edge: Edge, index: number) => Choice | undefined,
    first = 0,
  ): Move[] {
    const moves: Move[] = [];
    let value = 0;
    edges.forEach((edge, index) => {
      if (index >= first && edge.to && !edge.marks.includes(IGNORED_ARM)) {
        moves.push({ to: edge.to, value, change: changeOf(edge, index) });
      }
      value += pathsThrough(edge, this.paths.numbering.pathsFrom);
    });
    return moves;
  }
}
