import type { ChildProcess } from 'node:child_process';
import { constants } from 'node:os';
// On Windows, Node's own can't start npm, nor any other `.cmd` file.
import spawn from 'cross-spawn';
import { UsageError } from '../../common/usage-error';

export interface Ended {
  /** As a shell gives it: 128 plus the signal's number, if a signal ended the command. */
  status: number;
  signal: NodeJS.Signals | null;
}

export interface ForegroundOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Sends the command's stdout to our stderr, when ours is for JSON. */
  stdout?: 'stderr';
  /** Passes the signals that we get on to the command. */
  relaySignals?: boolean;
  /** Ends the command. */
  signal?: AbortSignal;
}

const RELAYED: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR2'];
const WITNESS_WAIT_MS = 50;
/** Its input ends only if we are killed. Some shells would ignore SIGQUIT. */
const WITNESS = 'trap "kill -s KILL $$" QUIT; read -r _; kill -s KILL "$0"';

/** Runs a command on our own stdin, stdout and stderr. */
export function runInForeground([file, ...args]: string[], options: ForegroundOptions): Promise<Ended> {
  const { cwd, env, stdout, relaySignals, signal } = options;
  const child = spawn(file, args, { cwd, env, stdio: ['inherit', stdout ? 2 : 'inherit', 'inherit'] });
  const stopRelay = relaySignals ? relay(child) : undefined;
  const abort = (): void => void child.kill();
  signal?.addEventListener('abort', abort);
  return new Promise<Ended>((resolve, reject) => {
    child.on('exit', (code, signal) => resolve({ status: code ?? 128 + constants.signals[signal!], signal }));
    child.on('error', (error: NodeJS.ErrnoException) => {
      const cause = error.code === 'ENOENT' ? 'there is no such command' : error.message;
      reject(new UsageError(`can't run "${file}": ${cause}.`));
    });
  }).finally(() => {
    stopRelay?.();
    signal?.removeEventListener('abort', abort);
  });
}

/**
 * A signal to the whole process group, such as Ctrl-C, reaches the command by itself, and a second one may
 * mean "quit at once" to it. A witness in the same group tells: if it survives, the signal was for us alone.
 * It also passes on SIGKILL, which we can't.
 */
function relay(child: ChildProcess): () => void {
  const newWitness = (): ChildProcess =>
    spawn('/bin/sh', ['-c', WITNESS, `${child.pid}`], { env: {}, stdio: ['pipe', 'ignore', 'ignore'] }).on(
      'error',
      () => {},
    );
  // On Windows, every process of the console gets Ctrl-C.
  let witness = process.platform === 'win32' ? undefined : newWitness();
  let timer: NodeJS.Timeout | undefined;
  const onSignal = (signal: NodeJS.Signals): void => {
    timer = setTimeout(() => {
      if (witness?.signalCode) witness = newWitness();
      else if (witness) child.kill(signal);
    }, WITNESS_WAIT_MS);
  };
  for (const signal of RELAYED) process.on(signal, onSignal);
  return () => {
    for (const signal of RELAYED) process.off(signal, onSignal);
    clearTimeout(timer);
    witness?.kill('SIGKILL');
  };
}
