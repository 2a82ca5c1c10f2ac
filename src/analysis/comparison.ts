/** What comparing two sets gives. All of it is plain JSON. */
import type { Span } from '../common/lines';
import type { StartKind } from '../graph/graph';
import type { Place } from './coverage';

export interface Comparison {
  /** A, then B. Findings and suspects are B's. */
  sets: [string, string];
  /** By set: how many inputs it has. */
  sizes: Record<string, number>;
  /** By set: how many only it ran. */
  only: Record<string, { statements: number; branches: number; paths: number }>;
  /** Some inputs were imported, so that only statements and branches were compared. */
  pathless: boolean;
  /** Which list to read first. `suspects` when there is no divergence, or the first one looks incidental. */
  startWith: 'divergences' | 'suspects';
  /** Best first. A finding that another one causes comes after all that have no known cause. */
  divergences: Divergence[];
  /** One entry for each line that B ran, best first. */
  suspects: Suspect[];
  notes: string[];
}

/**
 * - `path`: in a function that both sets ran, B took decisions that A never took.
 * - `call`: only B called the function. The prefix is empty.
 * - `rate`: both sets ran the path, but at very different rates per input.
 */
export type DivergenceKind = 'path' | 'call' | 'rate';

/** Its place is the decision where B's path leaves all of A's. */
export interface Divergence extends Place {
  kind: DivergenceKind;
  function: string;
  /** One line, such as "all 4 failing inputs and none of 31 passing take `end < start` false". */
  summary: string;
  /** By set: how often the prefix ran. */
  counts: Record<string, number>;
  /** By set: how many inputs ran it. `Comparison.sizes` says out of how many. */
  inputCounts: Record<string, number>;
  /** Where the prefix starts: at the call, or such as at the head of a loop that has come round. */
  start?: { kind: StartKind; line: number };
  /** The shortest run of decisions, from the path's start, that A never took. */
  prefix: PrefixStep[];
  /** The names of B's inputs that ran it; at most 1,000. */
  inputs: string[];
  /** What A did at the prefix's last decision, having come the same way; of more than 10 outcomes, the commonest. */
  instead: (PrefixStep & { inputs: number; count: number })[];
  /** Index in `divergences` of the finding that leads to this one, where that is known. */
  causedBy?: number;
  /** The function is `profile.files[fileIndex].units[unitIndex]`. */
  fileIndex: number;
  unitIndex: number;
  /** Offsets of the decision, or else of the function's name. */
  span: Span;
  /** Ids of B's paths that share the prefix, the one that most inputs ran first. */
  pathIds: number[];
  /** Id of A's path in this function that is most like the first of them. */
  nearestPathId?: number;
}

export interface PrefixStep {
  line: number;
  /** Index in the unit's conditions; -1 where the step is no condition's outcome. */
  condition: number;
  /** Such as `true`, `case 'x'`, `done`, or `interrupted` where something threw or never resumed. */
  outcome: string;
  /** The condition, or the interrupted statement, in the source's words, on one line. */
  text: string;
  span: Span;
  /** One of the few steps that A never took together on any path. Set in the first 100 findings. */
  key?: true;
}

export interface Suspect extends Place {
  /** From 0 to 1. Lines with equal scores are tied. */
  score: number;
  /** Why, in one line. */
  reason: string;
}
