import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import { bundlePath } from '../../common/files';
import {
  decode,
  encode,
  type Failure,
  type Reply,
  REPLY_FD,
  REQUEST_FD,
  WATCHDOG_FD,
} from '../worker/protocol';
import { Child, failureOfEnding } from './child';
import { Output, STDERR_LIMIT } from './output';

export interface WorkerOptions {
  bundle?: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  nodeArgs?: string[];
  stdin?: string;
  cacheDir?: string;
  showOutput?: boolean;
  signal?: AbortSignal;
}

/** What the runner learns when no reply comes. Either way the process is gone. */
export type Silence = { kind: 'timeout' } | { kind: 'exit'; failure?: Failure };

/** Loading may have megabytes to instrument and compile, so it doesn't count against an input's limit. */
export const LOAD_MILLISECONDS = 30_000;
/** For a process to save its counts and exit. */
const EXIT_MILLISECONDS = 3000;

/** The runner's end of the line to a worker. */
export class WorkerProcess<Request, Answer extends { kind: string }> {
  private readonly child: Child;
  private readonly replies: Answer[] = [];
  private crash: Failure | undefined;
  private exit: Silence | undefined;
  private wake = (): void => {};

  constructor(private readonly options: WorkerOptions) {
    const { bundle = 'input-worker.cjs', nodeArgs = [], cacheDir, showOutput } = options;
    const words = [process.execPath, ...nodeArgs, bundlePath(bundle), ...(cacheDir ? [cacheDir] : [])];
    this.child = new Child(words, {
      ...options,
      stdio: [showOutput ? 2 : 'ignore', 'pipe', 'pipe', 'pipe', 'pipe'],
    });
    const stderr = new Output(this.child.process.stderr, STDERR_LIMIT, showOutput);
    for (const fd of [REQUEST_FD, REPLY_FD, WATCHDOG_FD])
      this.pipe(fd)
        .on('error', () => {})
        .resume();
    createInterface({ input: this.pipe(REPLY_FD) })
      .on('line', (line) => this.take(line))
      .on('error', () => {});
    void this.child.ended.then((ending) => {
      const failure = failureOfEnding(ending, stderr.cause);
      this.exit = { kind: 'exit', failure: failure && (this.crash ?? failure) };
      this.wake();
    });
  }

  send(request: Request): void {
    this.crash = undefined;
    this.pipe(REQUEST_FD).write(encode(request));
  }

  /** The next reply. A worker that stays silent past the limit is stopped. */
  async next(milliseconds: number): Promise<Answer | Silence> {
    if (this.replies.length === 0 && !this.exit) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        // One more turn reads a reply that came in time while we were busy.
        timer = setTimeout(() => setImmediate(resolve), Math.min(milliseconds, 2 ** 31 - 1));
      });
      clearTimeout(timer);
    }
    this.options.signal?.throwIfAborted();
    const reply = this.replies.shift() ?? this.exit;
    if (reply) return reply;
    this.pipe(WATCHDOG_FD).write('stop');
    await this.close();
    return { kind: 'timeout' };
  }

  async close(): Promise<void> {
    this.pipe(REQUEST_FD).end();
    await this.child.endWithin(EXIT_MILLISECONDS);
  }

  private take(line: string): void {
    let reply: Answer | Reply;
    try {
      reply = decode(line);
    } catch {
      // Cut short by the end of the process, which `next` reports.
      return;
    }
    if (reply.kind === 'crashed') this.crash = (reply as Extract<Reply, { kind: 'crashed' }>).failure;
    else if (this.replies.push(reply as Answer)) this.wake();
  }

  private pipe(fd: number): Duplex {
    return this.child.process.stdio[fd] as Duplex;
  }
}
