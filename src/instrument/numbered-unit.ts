import { cutPaths, MOST_PATHS } from '../graph/cut';
import type { FlowBuilder } from '../graph/flow';
import { assignIncrements, numberProbe } from '../graph/increments';
import { numberPaths } from '../graph/numbering';
import { packGraph } from '../graph/pack';
import type { NumberedProbe, ProbedGraph } from '../graph/probe';
import type { Aside, Site, UnitPlan, WalkedUnit } from '../syntax/plan';

/**
 * How a unit's own code is counted.
 * - `counter`: it has one path, counted on entry.
 * - `guarded`: a register, counted in a `finally`.
 * - `eager`: it can't sit in a `try`, so each probe moves a count along with the register.
 * - `none`: it is all asides, as a class's fields are.
 */
export type Mode = 'counter' | 'guarded' | 'eager' | 'none';

export interface NumberedAside {
  probes: NumberedProbe<Site>[];
  /** The number of its first path. That of the unit's own code is 0. */
  first: number;
  borrower: Site | null;
}

export interface NumberedUnit {
  plan: UnitPlan;
  mode: Mode;
  /** How many path numbers it has. */
  size: number;
  probes: NumberedProbe<Site>[];
  asides: NumberedAside[];
}

function modeOf(flow: FlowBuilder<Site>, { fitsInTry }: UnitPlan): Mode {
  if (flow.starts.length === 0) return 'none';
  if (flow.collapseIfStraight()) return 'counter';
  return fitsInTry ? 'guarded' : 'eager';
}

/** Packs the graph into the plan's unit. The result keeps no node or edge alive. */
export function numberUnit({ plan, ownFlows, asides }: WalkedUnit): NumberedUnit {
  const mode = modeOf(ownFlows, plan);
  const flows = asides.length === 0 ? [ownFlows] : [ownFlows, ...asides.map(({ flow }) => flow)];
  for (let limit = 2 ** 40; limit >= 1; limit /= 2 ** 8) {
    const graph = wholeGraph(flows);
    const numbering = numberPaths(graph);
    if (numbering.size <= MOST_PATHS) {
      if (graph.starts.length > 1) linkRestarts(graph, flows);
      plan.unit.graph = packGraph(graph);
      assignIncrements(graph, numbering);
      const probes = ownFlows.probes.map(numberProbe);
      return { plan, mode, size: numbering.size, probes, asides: asides.map(numberAside) };
    }
    for (const flow of flows) cutPaths(flow, limit, ({ start }) => start);
  }
  throw new Error(`${plan.unit.name} has too many paths to number, even in pieces`);
}

function numberAside({ flow, borrower }: Aside): NumberedAside {
  return { probes: flow.probes.map(numberProbe), first: flow.starts[0].edge.owed!, borrower };
}

function wholeGraph(flows: FlowBuilder<Site>[]): ProbedGraph {
  const starts = flows.length === 1 ? flows[0].starts : flows.flatMap((flow) => flow.starts);
  const nodes = flows.length === 1 ? flows[0].nodes : flows.flatMap((flow) => flow.nodes);
  for (let index = 0; index < nodes.length; index++) nodes[index].index = index;
  return { starts, nodes };
}

function linkRestarts({ starts }: ProbedGraph, flows: FlowBuilder<Site>[]): void {
  const indexes = new Map(starts.map((start, index) => [start, index]));
  for (const { probes } of flows) {
    for (const probe of probes) {
      if (probe.kind === 'restart' && probe.edge) probe.edge.to!.condition = indexes.get(probe.start)!;
    }
  }
}
