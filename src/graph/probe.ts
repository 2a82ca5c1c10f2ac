import type { Edge, Node, NodeKind, Start } from './graph';

// The amounts are null until `assignIncrements`. As plain numbers, V8 would box them all once one was large.

/** An edge while probes are being placed. */
export interface ProbedEdge extends Edge {
  to: ProbedNode | null;
  hasProbe: boolean;
  /** What the register lacks, at this edge's far end, of the sum of the values along the path. */
  owed: number | null;
  /** That sum, if only one path leads here. */
  sum: number | null;
}

export interface ProbedNode extends Node {
  edges: ProbedEdge[];
  /** What edges without probes bring here; null if none does. */
  owed: number | null;
  /** An edge that leads here. */
  arrival: ProbedEdge | null;
  hasManyArrivals: boolean;
}

export interface ProbedGraph {
  starts: ProbedStart[];
  nodes: ProbedNode[];
}

export interface ProbedStart extends Start {
  edge: ProbedEdge;
}

/** What has to happen at a site in the source. What a site is, the graph neither knows nor asks. */
export type Probe<Site> =
  /** Brings the register up to date. With `holds`, also counts the path so far, to be taken back later. */
  | { kind: 'step'; site: Site; edge: ProbedEdge; holds: boolean; afterJoin: boolean }
  /** Counts the path, which ends by `edge` or else where it stands, and begins another. */
  | { kind: 'restart'; site: Site; edge: ProbedEdge | null; start: ProbedStart }
  /** Sets the path aside, counted as it stands, while a finally block runs a path of its own. */
  | { kind: 'enter-finally'; site: Site; start: ProbedStart }
  | { kind: 'leave-finally'; site: Site; edge: ProbedEdge }
  /** Counts a path whose number is known beforehand: the `nth` from its start. */
  | { kind: 'tally'; site: Site; start: ProbedStart; nth: number; by: 1 | -1 };

/** A probe with numbers in place of its edge and start, so that it outlives its graph. */
export interface NumberedProbe<Site> {
  kind: Probe<Site>['kind'];
  site: Site;
  /** What its edge adds to the register; null if it has none. */
  increment: number | null;
  /** The number of the path that it begins or tallies. For a step, the one that it leads to, if that is known. */
  path: number | null;
  holds: boolean;
  by: 1 | -1;
}

/** Shared by all edges and nodes that have none, so it must never grow. */
const NONE: never[] = [];

export function newEdge(to: ProbedNode | null, outcome: number): ProbedEdge {
  return { to, outcome, marks: NONE, hasProbe: false, owed: null, sum: null };
}

export function newNode(kind: NodeKind, condition: number): ProbedNode {
  return {
    kind,
    index: -1,
    edges: NONE,
    condition,
    ending: 'interrupted',
    opensTry: false,
    owed: null,
    arrival: null,
    hasManyArrivals: false,
  };
}

/** Nearly all lists of marks and edges stay short, and a first `push` would make room for 17. */
export function added<T>(list: T[], item: T): T[] {
  if (list.length < 2) return list.length === 0 ? [item] : [list[0], item];
  list.push(item);
  return list;
}
