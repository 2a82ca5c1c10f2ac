import type { Edge, Start } from './graph';

/** An edge while probes are being placed. */
export interface ProbedEdge extends Edge {
  hasProbe: boolean;
  /** What the register lacks, at this edge's far end, of the sum of the values along the path. */
  owed: number;
  /** That sum, if only one path leads here; else NaN. */
  sum: number;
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
