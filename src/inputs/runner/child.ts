import { type ChildProcess, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { closeSync, openSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import spawn from 'cross-spawn';
import type { Failure } from '../worker/protocol';
import { killWithUs } from './reaper';

export interface ChildOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Text, or an open file descriptor that the caller closes. */
  stdin?: string | number;
  /** From stdout on. */
  stdio: ('pipe' | 'ignore' | number)[];
  signal?: AbortSignal;
}

export type Ending =
  { code: number | null; signal: NodeJS.Signals | null } | { error: NodeJS.ErrnoException };

/** How long the pipes may stay open after the exit, held by a process that has left the group. */
const DRAIN_MILLISECONDS = 1000;
/** For a process that is idle to save its counts. */
const STOP_MILLISECONDS = 1000;
const IS_WINDOWS = process.platform === 'win32';

const running = new Set<Child>();
const killAll = (): void => running.forEach((child) => child.kill());
const guardRunning = (): void => {
  // On Windows, Node's children end with it.
  if (!IS_WINDOWS) killWithUs([...running].flatMap((child) => child.process.pid ?? []));
};

/** A process in a group of its own, so that whatever it starts ends with it. */
export class Child {
  readonly process: ChildProcess;
  /** Settles once the group is gone and its output has been read. */
  readonly ended: Promise<Ending>;

  constructor([program, ...args]: string[], { cwd, env, stdin, stdio, signal }: ChildOptions) {
    signal?.throwIfAborted();
    const own = typeof stdin === 'string' ? namelessFile(stdin) : undefined;
    const input = own ?? (stdin as number | undefined) ?? 'ignore';
    try {
      this.process = spawn(program, args, {
        cwd,
        env,
        stdio: [input, ...stdio],
        detached: !IS_WINDOWS,
        windowsHide: true,
      });
    } finally {
      if (own !== undefined) closeSync(own);
    }
    const abort = (): void => this.kill();
    signal?.addEventListener('abort', abort);
    if (running.add(this).size === 1) process.on('exit', killAll);
    guardRunning();
    this.ended = new Promise<Ending>((resolve) => {
      let drain: NodeJS.Timeout | undefined;
      this.process.on('error', (error) => resolve({ error }));
      this.process.on('exit', () => {
        this.kill();
        drain = setTimeout(
          () => this.process.stdio.forEach((stream) => stream?.destroy()),
          DRAIN_MILLISECONDS,
        );
      });
      this.process.on('close', (code, signal) => {
        clearTimeout(drain);
        resolve({ code, signal });
      });
    }).finally(() => {
      signal?.removeEventListener('abort', abort);
      running.delete(this);
      guardRunning();
      if (running.size === 0) process.off('exit', killAll);
    });
  }

  kill(signal: NodeJS.Signals = 'SIGKILL'): void {
    const { pid, exitCode } = this.process;
    if (pid === undefined || !running.has(this)) return;
    try {
      if (!IS_WINDOWS) process.kill(-pid, signal);
      else if (exitCode === null) spawnSync('taskkill', ['/pid', `${pid}`, '/t', '/f']);
    } catch {
      // The group has ended by itself.
    }
  }

  /** Waits for the end. Past the time limit, it asks the group to stop, and then makes it. */
  async endOrStop(milliseconds: number): Promise<{ ending: Ending; hung: boolean }> {
    let hung = false;
    const timer = setTimeout(() => {
      hung = true;
      this.kill('SIGTERM');
      void this.endWithin(STOP_MILLISECONDS);
    }, milliseconds);
    this.process.on('exit', () => clearTimeout(timer));
    const ending = await this.ended;
    clearTimeout(timer);
    return { ending, hung };
  }

  /** Waits for the end, and forces it after a while. */
  async endWithin(milliseconds: number): Promise<Ending> {
    const timer = setTimeout(() => this.kill(), milliseconds);
    return this.ended.finally(() => clearTimeout(timer));
  }
}

/** Node's pipes are sockets, on which a program can't open /dev/stdin. Unlinked first, the text is never on disk by name. */
export function namelessFile(text: string): number {
  const path = join(tmpdir(), `path-spectra-${randomUUID()}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  writeSync(descriptor, text, 0);
  return descriptor;
}

/** Undefined for status 0. */
export function failureOfEnding(ending: Ending, detail?: string): Failure | undefined {
  if ('error' in ending) return { summary: `could not be started (${ending.error.code})` };
  if (ending.signal) return { summary: `was ended by ${ending.signal}`, detail };
  return ending.code === 0 ? undefined : { summary: `exited with status ${ending.code}`, detail };
}

export const timedOut = (milliseconds: number): Failure => ({
  summary: `timed out after ${milliseconds} ms`,
});
