/**
 * A unit's control flow with its loops opened, so that it has no cycles: a back edge leads to an
 * `end` node, and a start of kind `loop` takes over from there.
 */
export interface Graph {
  starts: Start[];
  /** Every edge leads to a later node, or out of the unit. */
  nodes: Node[];
}

export const START_KINDS = ['entry', 'loop', 'finally', 'catch', 'cut', 'aside'] as const;

/**
 * - `entry`: the unit is called; `loop`: a loop comes round again; `finally`: a finally block begins.
 * - `catch`: a catch block whose path can't go on from the point that threw.
 * - `cut`: the unit has too many paths to number whole, so they are recorded in pieces.
 * - `aside`: one decision in code that can't hold a register, such as a parameter default.
 */
export type StartKind = (typeof START_KINDS)[number];

export interface Start {
  kind: StartKind;
  /** Offset in the source. */
  at: number;
  edge: Edge;
}

export const ENDINGS = ['return', 'throw', 'loop', 'finally', 'cut', 'aside', 'interrupted'] as const;

/** `interrupted`: something threw, or the call never resumed, or the process ended there. */
export type Ending = (typeof ENDINGS)[number];

export const NODE_KINDS = ['block', 'fork', 'join', 'handler', 'end'] as const;

/**
 * - `block`: code that may throw. Edge 0 is the throw; edge 1, if any, goes on.
 * - `fork`: one edge for each outcome of a condition.
 * - `handler`: a `catch`. Edge 0 passes it by; edge 1, if any, enters it.
 * - `join` has one edge, and `end` none.
 */
export type NodeKind = (typeof NODE_KINDS)[number];

export interface Node {
  kind: NodeKind;
  /** Position in `Graph.nodes`. */
  index: number;
  edges: Edge[];
  /**
   * For forks and handlers, an index into the unit's conditions. For the end of a path that loops or is
   * cut, the index of the start that takes over. Otherwise -1.
   */
  condition: number;
  /** What it means for a path to finish here, or by this block's edge 0. */
  ending: Ending;
  /** True for the block that opens a `try`; its edge 0 leads to that try's handler. */
  opensTry: boolean;
}

export interface Edge {
  /** Null leaves the unit. */
  to: Node | null;
  /** Index into the condition's outcomes; -1 where the edge is no outcome. */
  outcome: number;
  /** The statements that start and the arms that are taken on this edge, in order. */
  marks: number[];
}

export const statementMark = (statement: number): number => statement * 2;
export const armMark = (arm: number): number => arm * 2 + 1;
export const isStatementMark = (mark: number): boolean => mark % 2 === 0;
export const isArmMark = (mark: number): boolean => mark % 2 === 1;
export const markIndex = (mark: number): number => mark >> 1;
/** An arm under an ignore hint: paths through it are left out of path coverage. */
export const IGNORED_ARM = -1;
