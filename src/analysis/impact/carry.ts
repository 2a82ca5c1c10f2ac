/** Finds, for a path of the old version, the number of the same path in the new one. */
import { type Edge, isStatementMark, markIndex, type Node } from '../../graph/graph';
import { pathsThrough } from '../../graph/numbering';
import { pathsOf } from '../../graph/paths';
import type { Unit } from '../../graph/unit';
import type { Profile } from '../../profile/profile';
import type { Side } from './align';
import { outcomeKey, pairUnit, type UnitPair } from './counterparts';
import type { Difference } from './difference';

export interface CarriedPath {
  path: string;
  unit: number;
  number: number;
}

export class PathCarrier {
  private readonly pairs = new Map<Unit, UnitPair | undefined>();
  private readonly carried = new Map<number, CarriedPath | undefined>();
  private readonly unchanged: boolean[] = [];
  private readonly profile: Profile;

  /** `unitsOf` gives the new units of a file whose text changed. */
  constructor(
    private readonly difference: Difference,
    private readonly unitsOf: (path: string) => Unit[],
  ) {
    this.profile = difference.profile;
  }

  /** Undefined if the new version has no such path. */
  carry(id: number): CarriedPath | undefined {
    if (!this.carried.has(id)) this.carried.set(id, this.find(id));
    return this.carried.get(id);
  }

  /** Undefined if the new version lacks the unit. */
  pairOf(file: number, unit: number): UnitPair | undefined {
    const { path, source, units } = this.profile.files[file];
    if (!this.pairs.has(units[unit])) {
      const aligned = this.difference.files.get(path);
      const isAligned = aligned?.files.before.text === source;
      const after = this.isUnchanged(file) ? units : isAligned ? this.unitsOf(path) : [];
      this.pairs.set(units[unit], pairUnit({ before: units, after }, unit, isAligned ? aligned : undefined));
    }
    return this.pairs.get(units[unit]);
  }

  private isUnchanged(file: number): boolean {
    const { path, source } = this.profile.files[file];
    return (this.unchanged[file] ??= source === this.difference.projects.after.version.textOf(path));
  }

  private find(id: number): CarriedPath | undefined {
    const { file, unit, number } = this.profile.paths[id];
    const { path } = this.profile.files[file];
    if (this.isUnchanged(file)) return { path, unit, number };
    const pair = number >= 0 ? this.pairOf(file, unit) : undefined;
    const found = pair && walkAgain(pair, number);
    return found === undefined ? undefined : { path, unit: pair!.index, number: found };
  }
}

/** What happens on an edge, in words that both versions share. What only one version has matches nothing. */
function eventsOf(pair: UnitPair, side: Side, from: Node | null, edge: Edge): string[] {
  const events: string[] = [];
  if (from?.kind === 'block' && edge === from.edges[0]) events.push(from.ending);
  if (from && edge.outcome >= 0) {
    events.push(
      `${pair.conditions[side][from.condition] ?? side} ${outcomeKey(pair.units[side], from.condition, edge.outcome)}`,
    );
  }
  for (const mark of edge.marks)
    if (isStatementMark(mark)) events.push(`${pair.statements[side][markIndex(mark)] ?? side}`);
  if (edge.to?.kind === 'end') events.push(`end ${edge.to.ending}`);
  return events;
}

/** Searches the new graph for a route with the old route's events, trying the old route's own turns first. */
function walkAgain(pair: UnitPair, number: number): number | undefined {
  const [before, after] = [pathsOf(pair.units.before), pathsOf(pair.units.after)];
  const { route, start } = before.decode(number);
  const wanted = route.flatMap(({ from, edge }) => eventsOf(pair, 'before', from, edge));
  const { pathsFrom } = after.numbering;
  const visited = new Set<string>();
  const pending: { from: Node | null; edge: Edge; done: number; depth: number; number: number }[] = [];
  const offer = (from: Node | null, edges: Edge[], done: number, depth: number, base: number): void => {
    const turn = route[depth]?.from?.edges.indexOf(route[depth].edge) ?? start;
    const steps = edges.map((edge) => ({
      from,
      edge,
      done,
      depth,
      number: (base += pathsThrough(edge, pathsFrom)) - pathsThrough(edge, pathsFrom),
    }));
    const isUsable = (index: number): boolean =>
      !!from || after.graph.starts[index].kind === before.graph.starts[start].kind;
    for (const index of [...steps.keys()]
      .filter(isUsable)
      .sort((a, b) => Number(a === turn) - Number(b === turn)))
      pending.push(steps[index]);
  };

  offer(
    null,
    after.graph.starts.map(({ edge }) => edge),
    0,
    0,
    0,
  );
  for (let step = pending.pop(); step; step = pending.pop()) {
    const events = eventsOf(pair, 'after', step.from, step.edge);
    if (!events.every((event, index) => event === wanted[step.done + index])) continue;
    const done = step.done + events.length;
    const node = step.edge.to;
    if (!node || node.kind === 'end') {
      if (done === wanted.length) return step.number;
    } else if (visited.size < visited.add(`${node.index} ${done}`).size) {
      offer(node, node.edges, done, step.depth + 1, step.number);
    }
  }
  return undefined;
}
