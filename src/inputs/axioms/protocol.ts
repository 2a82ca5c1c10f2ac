import type { Failure } from '../worker/protocol';
import type { AxiomPlace } from './problems';
import type { Specification } from './specification';

/** What the process that runs the tests reads from its stdin. */
export interface Job {
  specification: Specification;
  module: string;
  cacheDir: string;
  timeout: number;
  /** An axiom with more tests than this has them folded into groups. */
  foldAbove: number;
  /** Where to start: after a crash, a new process goes on. */
  from: Position;
  /** How many tests to report one at a time, so that one which kills the process can be named. */
  careful: number;
  /** How many tests have hung or crashed. */
  stopped: number;
}

export interface Position {
  axiom: number;
  test: number;
}

/** Hangs and crashes are slow, so from this many on, each one ends its axiom's tests. */
export const MAX_STOPPED_TESTS = 20;

/** Why a test failed: it threw, hung or crashed, or else its two sides, or its value, were these. */
export interface Verdict {
  error?: string;
  left?: string;
  right?: string;
  value?: string;
}

/** Tests of one axiom with the same outcome and the same paths, named by the first of them. */
export interface GroupReport {
  first: number;
  /** How many more there are since the last report. */
  tests: number;
  verdict?: Verdict;
}

export type Report =
  | { kind: 'loaded' }
  | { kind: 'unloadable'; failure: Failure }
  | { kind: 'unresolved'; place: AxiomPlace; message: string }
  | { kind: 'tested'; axiom: number; groups: GroupReport[]; next: Position; stopped: number };

export const ownerOf = (axiom: number, first: number): string => `axiom ${axiom} ${first}`;
