import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { CLI, cli, cliJson, project, ROOT } from '../../support';
import { api, isRunning, profiled } from './support';

const PATIENCE = { timeout: 60_000 };
const NOISY = {
  'a.inputs.json': { function: './a.js#f', sets: { low: [[1], [2], [3]], high: [[8], [9]] } },
  'a.js': `exports.f = (x) => { console.log('out'); console.error('err'); return x; };`,
};
const namesIn = ({ inputs }) => inputs.filter(({ kind }) => kind === 'input').map(({ name }) => name);

test("the target's output spoils neither --json nor the progress lines", () => {
  const cwd = project(NOISY);
  const quiet = cli(cwd, ['profile', 'a.inputs.json', '--json', '--progress', 'json']);
  expect(JSON.parse(quiet.stdout)).toMatchObject({ profile: 'a', total: 5, passed: 5 });
  const steps = quiet.stderr
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect([steps[0], steps.at(-1)]).toEqual([
    { done: 0, total: 5, name: 'f(1)' },
    { done: 5, total: 5 },
  ]);

  const shown = cli(cwd, [
    'profile',
    'a.inputs.json',
    '--json',
    '--show-output',
    '--only',
    'f(8)',
    '--profile',
    'one',
  ]);
  expect(JSON.parse(shown.stdout)).toMatchObject({ profile: 'one', total: 1 });
  expect(shown.stderr.trim().split('\n').sort()).toEqual(['err', 'out']);
  expect(api.listProfiles({ cwd }).sort()).toEqual(['a', 'one']);
});

test('shards share out the inputs, and merge back into the whole', async () => {
  const { cwd, profile } = await profiled(NOISY, { jobs: 3 });
  for (const index of [1, 2])
    cliJson(cwd, ['profile', 'a.inputs.json', '--shard', `${index}/2`, '--store', `shard${index}`]);
  expect(namesIn(api.openProfile({ cwd, store: 'shard2' }))).toEqual(['f(2)', 'f(8)']);
  cli(cwd, ['merge', 'shard2', 'shard1', '--store', 'whole']);
  expect(namesIn(api.openProfile({ cwd, store: 'whole' }))).toEqual(namesIn(profile));
});

test.each([
  [
    'a.inputs.json',
    JSON.stringify({ function: './a.js#f', sets: { all: [{ name: 'new', expect: 2 }, { name: 'other' }] } }),
  ],
  [
    'a.inputs.ts',
    `export { f as run } from './a'; export const sets = { all: [{ name: 'new', expect: 2 }, { name: 'other' }] };`,
  ],
])("today's %s runs against another root", async (name, text) => {
  const cwd = project({ [`sub/${name}`]: text, 'sub/a.js': 'exports.f = () => 2;' });
  const root = project({ 'sub/a.js': 'exports.f = () => 1;' });
  const profile = await api.recordInputs({
    cwd,
    root,
    file: `sub/${name}`,
    only: ({ name }) => name === 'new',
  });
  expect(profile.inputs[0]).toMatchObject({
    name: 'new',
    file: `sub/${name}`,
    failure: 'missed "expect": got 1, not 2',
  });
  expect(namesIn(profile)).toEqual(['new']);
  expect(profile.files.map(({ path }) => path)).toEqual(['sub/a.js']);
  expect(readdirSync(root, { recursive: true }).sort()).toEqual(['sub', 'sub/a.js']);
  expect(api.listProfiles({ cwd })).toEqual([]);
});

test('an inputs file outside the working directory profiles its own project', async () => {
  const file = join(project({ ...NOISY, 'package.json': {} }), 'a.inputs.json');
  const { files } = await api.recordInputs({ cwd: project({ 'other.js': '1;' }), file });
  expect(files.map(({ path }) => path)).toEqual([expect.stringMatching(/^\.\.\/.*\/a\.js$/)]);
});

function stuck(target) {
  const cwd = project({
    'a.inputs.json': { ...target, timeout: 600_000, sets: { all: [[]] } },
    'a.js': `exports.f = () => {
        const { pid } = require('child_process').spawn('sleep', ['600']);
        require('fs').writeFileSync('pids', JSON.stringify([process.pid, pid]));
        for (;;);
      };
      if (require.main === module) exports.f();`,
  });
  return {
    cwd,
    pids: () => vi.waitFor(() => JSON.parse(readFileSync(join(cwd, 'pids'), 'utf8')), PATIENCE),
    async expectGone(pids) {
      await vi.waitFor(() => expect(pids.filter(isRunning)).toEqual([]), PATIENCE);
      expect(existsSync(join(cwd, '.path-spectra/a.profile'))).toBe(false);
    },
  };
}

test.each([
  ['SIGINT', 130, { function: './a.js#f' }],
  ['SIGTERM', 143, { command: ['node', 'a.js'] }],
  ['SIGKILL', null, { function: './a.js#f' }],
  ['SIGKILL', null, { command: ['node', 'a.js'] }],
])('%s stores nothing and leaves no process behind', async (signal, status, target) => {
  const { cwd, pids, expectGone } = stuck(target);
  const child = spawn(process.execPath, [CLI, 'profile', 'a.inputs.json'], { cwd, stdio: 'ignore' });
  const started = await pids();
  child.kill(signal);
  expect((await once(child, 'exit'))[0]).toBe(status);
  await expectGone(started);
});

test('the inputs that had finished before a SIGKILL are recovered by the next command', async () => {
  const cwd = project({
    'a.inputs.json': { function: './a.js#f', timeout: 600_000, sets: { all: [[1], [2], [3]] } },
    'a.js': `exports.f = (x) => { if (x === 3) { process.kill(process.ppid, 'SIGKILL'); for (;;); } };`,
  });
  expect(cli(cwd, ['profile', 'a.inputs.json']).signal).toBe('SIGKILL');
  const { inputs } = cliJson(cwd, ['inputs', '--profile', 'a-interrupted']);
  expect(inputs.map(({ name }) => name)).toEqual(['f(1)', 'f(2)']);
});

test('an AbortSignal does the same for the library', async () => {
  const { cwd, pids, expectGone } = stuck({ function: './a.js#f' });
  const controller = new AbortController();
  const running = api.profile({ cwd, file: 'a.inputs.json', signal: controller.signal });
  const started = await pids();
  controller.abort();
  await expect(running).rejects.toMatchObject({ name: 'AbortError' });
  await expectGone(started);
});

test('one input can be debugged: without probes, and in the very process where it can', () => {
  const cwd = project({
    'a.inputs.json': {
      function: './a.ts#f',
      now: '1999-06-01',
      sets: { all: [{ name: 'here' }, { name: 'piped', stdin: 'text', expect: 1 }] },
    },
    'a.ts': `import { readFileSync } from 'fs';
      export const f = (): void => console.log(process.pid, new Date().getFullYear(), '__cov' in globalThis, readFileSync(0, 'utf8'));`,
  });
  const debug = (name) =>
    spawnSync(process.execPath, [join(ROOT, 'dist/debug-input.cjs'), join(cwd, 'a.inputs.json'), name], {
      encoding: 'utf8',
      env: { ...process.env, NO_COLOR: '1', FORCE_COLOR: undefined },
    });
  const here = debug('here');
  expect(here).toMatchObject({ status: 0, stdout: `${here.pid} 1999 false \n`, stderr: 'here: passed\n' });
  expect(debug('piped')).toMatchObject({ status: 1, stdout: expect.stringMatching(/ 1999 false text\n$/) });
  expect(debug('missing').status).toBe(2);
});
