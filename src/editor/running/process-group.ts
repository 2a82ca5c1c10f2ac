import { type ChildProcess, execFile } from 'node:child_process';

/** How long a command may take to end its own children and clean up. */
const GRACE = 5000;

/** Spawned with this, a child leads a group that can be ended as one. */
export const OWN_GROUP = { detached: process.platform !== 'win32' };

/** Asks a child and all that it started to end, and then makes sure. */
export function endGroup(child: ChildProcess, signal: NodeJS.Signals): void {
  const { pid } = child;
  if (pid === undefined) return;
  if (!OWN_GROUP.detached) return void execFile('taskkill', ['/pid', String(pid), '/t', '/f'], () => {});
  const send = (name: NodeJS.Signals): void => {
    try {
      process.kill(-pid, name);
    } catch {
      // The group has ended already.
    }
  };
  send(signal);
  const timer = setTimeout(() => send('SIGKILL'), GRACE);
  child.once('exit', () => {
    clearTimeout(timer);
    send('SIGKILL');
  });
}
