/** SIGKILL gives us no chance to end our children, so a shell that outlives us by a moment does. */
import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';

/** Each line replaces the one before, and the input ends when we do. */
const SCRIPT = 'while read -r line; do groups=$line; done; [ -z "$groups" ] || kill -s KILL -- $groups';

let reaper: Socket | undefined;

function startReaper(): Socket {
  const shell = spawn('/bin/sh', ['-c', SCRIPT], {
    cwd: '/',
    env: {},
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // A container may have no shell; the inputs run all the same.
  shell.on('error', () => {}).unref();
  return (shell.stdin as Socket).on('error', () => {}).unref();
}

/** Names all the process groups that must not outlive this process. */
export function killWithUs(groups: number[]): void {
  (reaper ??= startReaper()).write(`${groups.map((group) => -group).join(' ')}\n`);
}
