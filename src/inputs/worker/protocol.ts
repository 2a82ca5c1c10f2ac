/** What passes between the runner and the process that calls the user's function. */
import { deserialize, serialize } from 'node:v8';
import type { Call, CallInModule, FunctionTarget } from '../file/plan';
import type { Env } from '../file/schema';

/** Descriptors of their own, so that the program sees no `process.send` and keeps its standard streams. */
export const REQUEST_FD = 3;
export const REPLY_FD = 4;
export const WATCHDOG_FD = 5;

/** The watchdog emits this on the main thread's `process` to end an input that hangs. */
export const STOP_EVENT = 'path-spectra:stop';

export interface Failure {
  /** In our own words, and so safe to store. */
  summary: string;
  /** The program's words or values, which may hold secrets. */
  detail?: string;
  /** The file is absolute. */
  place?: { file: string; line?: number; column?: number };
}

export interface RunRequest {
  kind: 'run';
  owner: string;
  target: FunctionTarget;
  call: Call | CallInModule;
  env: Env;
  now?: string | number;
  isolate: boolean;
}

export type Request =
  { kind: 'describe'; module: string } | { kind: 'source'; target: FunctionTarget } | RunRequest;

/** An inputs module's exports, with what only the module can hold replaced by plain stand-ins. */
export interface Description {
  value: unknown;
  hasOwnTarget: boolean;
}

export type Reply =
  | ({ kind: 'described' } & Description)
  /** Of the function that inputs call. */
  | { kind: 'source'; text: string }
  /** `isCertain`: no other environment or date would help. */
  | { kind: 'unloadable'; failure: Failure; isCertain: boolean }
  /**
   * The target has loaded. `isJudged`: the input has `expect` or `throws`. `hasOtherArgs`: the inputs module
   * made other arguments than it did at first.
   */
  | { kind: 'started'; isJudged: boolean; hasOtherArgs: boolean }
  /** An error went uncaught, which ends the process unless the program has a handler. */
  | { kind: 'crashed'; failure: Failure }
  /** Work that an earlier input left running has thrown. */
  | { kind: 'failed-late'; owner: string; failure: Failure }
  | { kind: 'ended'; failure?: Failure; isReusable: boolean; wasCutShort: boolean };

export function encode(message: unknown): string {
  return `${serialize(message).toString('base64')}\n`;
}

export function decode<Message>(line: string): Message {
  return deserialize(Buffer.from(line, 'base64')) as Message;
}
