import { closeSync, fstatSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { Child } from '../runner/child';
import { Output, STDERR_LIMIT } from '../runner/output';

const MAX_OUTPUT_MEGABYTES = 64;
/** For a process that is idle to save its counts. */
const STOP_MILLISECONDS = 1000;

export interface ProcessOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Files, as a shell would redirect them. */
  stdin?: string;
  stdout?: string;
  /** Cancels the whole run. */
  signal: AbortSignal;
  /** Gives the signal that says that this process has had its time. */
  deadline(): AbortSignal;
}

export interface Ending {
  /** Such as `exit status 0`, or `TIMED_OUT`. */
  status: string;
  stderr: string;
}

export const TIMED_OUT = 'no end within the time limit';

/** Runs a command without a shell. Rejects only if it can't be started. */
export async function runProcess(words: string[], options: ProcessOptions): Promise<Ending> {
  const { cwd, env, stdin, stdout, signal } = options;
  if (stdout) mkdirSync(dirname(stdout), { recursive: true });
  const input = stdin === undefined ? undefined : openSync(stdin, 'r');
  const output = stdout === undefined ? undefined : openSync(stdout, 'w');
  const deadline = options.deadline();
  let child: Child;
  let cause: string | undefined;
  const stop = (why: string): void => {
    cause ??= why;
    child.kill('SIGTERM');
    void child.endWithin(STOP_MILLISECONDS);
  };
  const onDeadline = (): void => stop(TIMED_OUT);
  const watcher = setInterval(() => {
    const isFlood = output !== undefined && fstatSync(output).size > MAX_OUTPUT_MEGABYTES * 2 ** 20;
    if (!isFlood) return;
    cause ??= `more than ${MAX_OUTPUT_MEGABYTES} MB of output`;
    child.kill();
  }, 100);
  try {
    child = new Child(words, { cwd, env, stdin: input, stdio: [output ?? 'ignore', 'pipe'], signal });
    deadline.addEventListener('abort', onDeadline);
    const stderr = new Output(child.process.stderr, STDERR_LIMIT);
    const ending = await child.ended;
    if ('error' in ending) throw ending.error;
    const status = cause ?? (ending.signal ? `the signal ${ending.signal}` : `exit status ${ending.code}`);
    return { status, stderr: stderr.text };
  } finally {
    clearInterval(watcher);
    deadline.removeEventListener('abort', onDeadline);
    for (const file of [input, output]) if (file !== undefined) closeSync(file);
  }
}
