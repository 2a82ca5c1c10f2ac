/** What a soak run observes. All of it is plain JSON. */

export type SoakFindingKind = 'heap-leak' | 'handle-leak' | 'failure' | 'hang' | 'crash' | 'drift';

/** Taken after an iteration and its garbage collection. A command's samples have no memory or handles. */
export interface SoakSample {
  /** Counts from 1. */
  iteration: number;
  /** Bytes in use on the JavaScript heap, less compiled code. */
  heap?: number;
  /** Bytes outside the heap that its objects hold, such as buffers. */
  external?: number;
  /** Open file descriptors, timers, child processes and threads that the program made. */
  handles?: number;
  /** How many distinct paths the input has run so far. */
  paths: number;
}

export interface SoakSeries {
  input: string;
  iterations: number;
  /** Iterations that failed, hung or crashed. */
  failures: number;
  /** At most 300, spread over the run. */
  samples: SoakSample[];
}

export interface SoakObservation {
  kind: SoakFindingKind;
  input: string;
  /** Where the input is defined. */
  file?: string;
  line?: number;
  /** One line. */
  message: string;
  /** When it first happened; for a leak, the last iteration that was measured. */
  iteration: number;
  /** For failures, hangs and crashes: in how many iterations. */
  count?: number;
  /** For leaks: bytes or handles per iteration. */
  perIteration?: number;
}
