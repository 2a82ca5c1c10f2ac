// Times a command and watches the memory of all its processes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';

const SAMPLE_MS = 50;

/** Resident megabytes of a process and its descendants. Linux only: 0 elsewhere, or once it has ended. */
function treeMemory(pid) {
  try {
    const own = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'latin1'))[1]) / 1024;
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'latin1').match(/\d+/g) ?? [],
    );
    return children.reduce((sum, child) => sum + treeMemory(child), own);
  } catch {
    return 0;
  }
}

/** Runs commands one after another. Returns their `seconds` together, and the peak `megabytes`. */
export async function measure(commands, options) {
  const start = performance.now();
  let megabytes = 0;
  for (const [command, ...args] of commands) {
    const child = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
    const sampler = setInterval(() => (megabytes = Math.max(megabytes, treeMemory(child.pid))), SAMPLE_MS);
    const [status] = await once(child, 'close').finally(() => clearInterval(sampler));
    if (status !== 0)
      throw new Error(`${command} ${args.join(' ')} exited with ${status}:\n${output.slice(-3000)}`);
  }
  return { seconds: (performance.now() - start) / 1000, megabytes: Math.round(megabytes) };
}
