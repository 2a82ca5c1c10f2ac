/** What passes between a soak run and its worker. */
import type { Frame } from '../worker/failures';
import type { Failure, Reply, RunRequest } from '../worker/protocol';

export type HandleKind = 'descriptors' | 'timers' | 'processes' | 'threads';

export interface Measure {
  /** Less `code`. */
  heap: number;
  code: number;
  external: number;
  handles: Record<HandleKind, number>;
}

export type SoakRequest =
  | ({ kind: 'load'; concurrency: number; stdin?: string } & Pick<
      RunRequest,
      'owner' | 'target' | 'call' | 'env' | 'now'
    >)
  | { kind: 'iterate' }
  /** Calls as fast as it can, without judging or collecting in between, until one of the limits is reached. */
  | { kind: 'press'; calls: number; milliseconds: number; bytes: number }
  | { kind: 'rest'; milliseconds: number }
  /** Calls for a time, and finds where what stays alive was made. */
  | { kind: 'trace'; milliseconds: number; what: 'heap' | 'handles' };

export interface Origin extends Frame {
  /** Bytes or handles for each call. */
  perCall: number;
}

export type SoakReply =
  | Extract<Reply, { kind: 'unloadable' }>
  | { kind: 'loaded' }
  /** An iteration's calls are over, and its time limit with them; `measured` follows. */
  | { kind: 'called'; failure?: Failure }
  | { kind: 'measured'; calls: number; milliseconds?: number; measure: Measure }
  | { kind: 'traced'; origins: Origin[] };
