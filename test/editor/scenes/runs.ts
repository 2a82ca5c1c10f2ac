import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../support';
import { eventually, stage } from '../stage';

function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // In a container, nothing may be there to reap a process whose parent has ended.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

export function runs() {
  test('cancelling leaves no process and no profile behind', async () => {
    const { code, project } = stage;
    const pidFile = join(project, 'pids.json');
    writeFiles(project, {
      'hang.js': `exports.hang = () => {
        const child = require('node:child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)']);
        require('node:fs').writeFileSync(${JSON.stringify(pidFile)}, JSON.stringify([process.ppid, process.pid, child.pid]));
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
      };`,
      'hang.inputs.json': {
        function: './hang.js#hang',
        include: ['hang.js'],
        timeout: 600_000,
        sets: { a: [[]] },
      },
    });
    await code.open(join(project, 'hang.inputs.json'));
    await code.command('Path Spectra: Profile with Inputs');
    await eventually(() => readFileSync(pidFile, 'utf8')).toMatch(/]$/);
    const pids = JSON.parse(readFileSync(pidFile, 'utf8'));
    expect(pids.filter(isRunning)).toEqual(pids);

    await code.toast('Profiling hang.inputs.json').getByRole('button', { name: 'Cancel' }).click();
    await eventually(() => pids.filter(isRunning)).toEqual([]);
    expect(existsSync(join(project, '.path-spectra/hang.profile'))).toBe(false);
  });

  test('a missing Node gets a clear message', async () => {
    const { code, nodeless } = stage;
    writeFiles(nodeless, { 'any.inputs.json': {} });
    await code.open(join(nodeless, 'any.inputs.json'));
    await code.command('Path Spectra: Profile with Inputs');
    await code.toast('needs Node.js 20.19 or later').getByRole('button', { name: 'Open Settings' }).waitFor();
  });
}
