import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const RETRY_MS = 20;
/** No holder needs this long; it covers a process id that has come round again. */
const STALE_MS = 120_000;

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Runs `action` while no other process holds the lock at `path`. */
export async function withLock<T>(path: string, action: () => T): Promise<T> {
  while (!tryLock(path)) await sleep(RETRY_MS);
  try {
    return action();
  } finally {
    rmSync(path, { force: true });
  }
}

function tryLock(path: string): boolean {
  try {
    writeFileSync(path, `${process.pid}`, { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
  try {
    const holder = Number(readFileSync(path, 'utf8'));
    if ((holder && !isRunning(holder)) || Date.now() - statSync(path).mtimeMs > STALE_MS) rmSync(path);
  } catch {
    // Its holder has just let go.
  }
  return false;
}
