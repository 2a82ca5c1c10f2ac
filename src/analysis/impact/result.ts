/** What change impact gives. All of it is plain JSON. */
import type { Outcome } from '../../profile/profile';

/**
 * Added, deleted and changed methods or functions; added and deleted classes and fields; lookup changes;
 * module-level changes. The rest are files that changed as a whole.
 */
export type ChangeKind =
  | 'AM'
  | 'DM'
  | 'CM'
  | 'AC'
  | 'DC'
  | 'AF'
  | 'DF'
  | 'LC'
  | 'ML'
  | 'TEST'
  | 'FILE'
  | 'DATA'
  | 'CONFIG'
  | 'DEPENDENCY';

export interface Excerpt {
  line: number;
  endLine: number;
}

export interface Change {
  /** Such as `c3`; unique within one result. */
  id: string;
  kind: ChangeKind;
  file: string;
  name?: string;
  /** Of its first edit, in the working tree. */
  line?: number;
  /** The lines of the function, class or statement in the profile's source, and in the working tree. */
  before?: Excerpt;
  after?: Excerpt;
  /** The changes without which this one makes no sense. */
  needs: string[];
}

export interface AffectedInput {
  name: string;
  file?: string;
  line?: number;
  /** Empty for an input that is selected whatever changed, such as one that was failing. */
  changes: string[];
  /** Why, in one line each. */
  reasons: string[];
}

export interface Impact {
  profile: string;
  changes: Change[];
  /** Likeliest to fail first. */
  affected: AffectedInput[];
  /** Inputs in the profile. */
  total: number;
  notes: string[];
  /** On request: by changed file, its text as profiled, where that was kept. A new file's is empty. */
  sources?: Record<string, string>;
}

/** Where an input's path leaves all that it took through the same function before. */
export interface Parting {
  file: string;
  line: number;
  function: string;
  /** The decisions from the path's start; the last is the one that is new. */
  prefix: { line: number; outcome: string; text: string }[];
  /** What the input did there before. Empty if it never came to this decision. */
  before: string[];
  /** How often the input took the prefix, now and before. */
  count: number;
  countBefore: number;
}

export interface Failure {
  name: string;
  file?: string;
  line?: number;
  failure?: string;
  /** Its outcome in the earlier profile, if it was there. */
  was?: Outcome;
  /** The changes that it ran, best suspect first, and then their prerequisites. */
  changes: { id: string; score: number; reason: string }[];
  parting?: Parting;
}

export interface ImpactRun extends Impact {
  /** The command's exit status; 0 for an inputs file, or if there was nothing to run. */
  status: number;
  /** How many inputs ran. */
  ran: number;
  failures: Failure[];
}
