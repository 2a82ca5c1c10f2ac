// Times a command and watches the memory of all its processes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';

const SAMPLE_MS = 50;

/** For a process and each descendant, its resident megabytes `now` and at their `peak`. Linux only. */
function treeMemory(pid) {
  try {
    const status = readFileSync(`/proc/${pid}/status`, 'latin1');
    const [now, peak] = [/VmRSS:\s*(\d+)/, /VmHWM:\s*(\d+)/].map((line) => line.exec(status)[1] / 1024);
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'latin1').match(/\d+/g) ?? [],
    );
    return [{ now, peak }, ...children.flatMap(treeMemory)];
  } catch {
    return [];
  }
}

/** Processor seconds of the children that have ended. Linux only. */
function childrenSeconds() {
  if (!existsSync('/proc/self/stat')) return NaN;
  const [user, system] = readFileSync('/proc/self/stat', 'latin1').split(') ')[1].split(' ').slice(13, 15);
  return (Number(user) + Number(system)) / 100;
}

/**
 * Runs a command. Returns its `seconds`, its processor seconds as `cpu`, the peak `megabytes` of all its
 * processes together, and those of the `largest`.
 */
export async function measure([command, ...args], options) {
  const start = performance.now();
  const cpuBefore = childrenSeconds();
  const child = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  let megabytes = 0;
  let largest = 0;
  const sampler = setInterval(() => {
    const tree = treeMemory(child.pid);
    megabytes = Math.max(
      megabytes,
      tree.reduce((sum, { now }) => sum + now, 0),
    );
    largest = Math.max(largest, ...tree.map(({ peak }) => peak));
  }, SAMPLE_MS);
  const [status] = await once(child, 'close').finally(() => clearInterval(sampler));
  if (status !== 0)
    throw new Error(`${command} ${args.join(' ')} exited with ${status}:\n${output.slice(-3000)}`);
  return {
    seconds: (performance.now() - start) / 1000,
    cpu: childrenSeconds() - cpuBefore,
    megabytes: Math.round(megabytes),
    largest: Math.round(largest),
  };
}
