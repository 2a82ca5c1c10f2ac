import { cutPaths, MOST_PATHS } from '../graph/cut';
import type { Graph } from '../graph/graph';
import { assignIncrements } from '../graph/increments';
import { numberPaths } from '../graph/numbering';
import { packGraph } from '../graph/pack';
import type { ProbedEdge } from '../graph/probe';
import type { Unit } from '../graph/unit';
import type { UnitPlan } from '../syntax/plan';

/**
 * How a unit's own code is counted.
 * - `counter`: it has one path, counted on entry.
 * - `guarded`: a register, counted in a `finally`.
 * - `eager`: it can't sit in a `try`, so each probe moves a count along with the register.
 * - `none`: it is all asides, as a class's fields are.
 */
export type Mode = 'counter' | 'guarded' | 'eager' | 'none';

export interface NumberedUnit {
  plan: UnitPlan;
  unit: Unit;
  mode: Mode;
  /** How many path numbers it has. */
  size: number;
  increment: (edge: ProbedEdge) => number;
}

function modeOf({ flow, fitsInTry }: UnitPlan): Mode {
  if (flow.starts.length === 0) return 'none';
  if (flow.collapseIfStraight()) return 'counter';
  return fitsInTry ? 'guarded' : 'eager';
}

export function numberUnit(plan: UnitPlan): NumberedUnit {
  const mode = modeOf(plan);
  const flows = [plan.flow, ...plan.asides.map(({ flow }) => flow)];
  for (let limit = 2 ** 40; limit >= 1; limit /= 2 ** 8) {
    const graph: Graph =
      flows.length === 1
        ? plan.flow
        : { starts: flows.flatMap(({ starts }) => starts), nodes: flows.flatMap(({ nodes }) => nodes) };
    graph.nodes.forEach((node, index) => (node.index = index));
    const numbering = numberPaths(graph);
    if (numbering.size <= MOST_PATHS) {
      linkRestarts(graph, flows);
      const unit = Object.assign(plan.unit, { graph: packGraph(graph) });
      return { plan, unit, mode, size: numbering.size, increment: assignIncrements(graph, numbering) };
    }
    for (const flow of flows) cutPaths(flow, limit, ({ start }) => start);
  }
  throw new Error(`${plan.unit.name} has too many paths to number, even in pieces`);
}

function linkRestarts({ starts }: Graph, flows: UnitPlan['flow'][]): void {
  if (starts.length === 1) return;
  const indexes = new Map(starts.map((start, index) => [start, index]));
  for (const { probes } of flows) {
    for (const probe of probes) {
      if (probe.kind === 'restart' && probe.edge) probe.edge.to!.condition = indexes.get(probe.start)!;
    }
  }
}
