import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { CLI, cli, cliJson, project, ROOT } from '../../support';
import { api } from '../file/support';
import { PROGRAMS, soakProgram } from './programs.mjs';

// Every run is bounded by iterations, not by time, so that a slow machine sees the same.
const SAMPLE = [
  'descriptor-leak',
  'timer-leak',
  'rare-failure',
  'passed-on-failure',
  'passed-down-failure',
  'lost-wake-up',
  'late-crash',
  'slow-path-drift',
  'lru-cache',
  'tidy-server',
];

test.each(PROGRAMS.filter(({ name }) => SAMPLE.includes(name)))('$name gives $kinds', async (program) => {
  const { kinds, rank, passed } = await soakProgram(api, program, { iterations: 150 });
  expect(kinds).toEqual(program.kinds);
  expect(rank).toBe(program.suspect ? 1 : 0);
  expect(passed).toBe(kinds.every((kind) => kind === 'drift'));
});

test('the example has a failure and a leak, and its profile works with other commands', () => {
  const cwd = project();
  cpSync(join(ROOT, 'examples/soak'), cwd, {
    recursive: true,
    filter: (path) => !path.endsWith('.path-spectra'),
  });
  const { status, stdout } = cli(cwd, [
    'soak',
    'tickets.inputs.js',
    '--json',
    '--seconds',
    '600',
    '--iterations',
    '100',
    '--jobs',
    '2',
  ]);
  const { iterations, findings, series } = JSON.parse(stdout);
  expect({ status, iterations }).toEqual({ status: 1, iterations: 300 });
  expect(
    findings.map(({ kind, input, iteration, suspects }) => [kind, input, iteration, suspects[0].line]),
  ).toEqual([
    ['failure', 'next ticket', 50, 11],
    ['heap-leak', 'complaint', 100, 16],
  ]);
  expect(series.map(({ failures, samples }) => [failures, samples.length])).toEqual([
    [0, 100],
    [2, 100],
    [0, 100],
  ]);
  expect(cliJson(cwd, ['compare']).divergences[0]).toMatchObject({ file: 'tickets.js', line: 11 });
});

const FLAKY = {
  'a.inputs.json': {
    function: './a.js#f',
    timeout: 60_000,
    sets: {
      all: [
        { args: [[3]], stdin: 'text', expect: 'text 3' },
        { name: 'next', args: [[1]] },
      ],
    },
  },
  'a.js': `const fs = require('fs');
    fs.appendFileSync('loads', '.');
    let calls = 0;
    exports.f = (list) => {
      if (++calls === 5) process.exit(7);
      return fs.readFileSync(0, 'utf8') + ' ' + list.pop();
    };`,
};

test('it stops at the first failure unless told to keep going, and then starts a new process', async () => {
  const cwd = project(FLAKY);
  const stopped = await api.soak({ cwd, file: 'a.inputs.json' });
  expect(stopped).toMatchObject({
    iterations: 5,
    findings: [{ kind: 'crash', message: 'iteration 5 exited with status 7' }],
  });
  expect(readFileSync(join(cwd, 'loads'), 'utf8')).toBe('.');

  const kept = await api.soak({ cwd, file: 'a.inputs.json', keepGoing: true, iterations: 10 });
  expect(kept).toMatchObject({
    iterations: 20,
    findings: [
      { kind: 'crash', count: 2 },
      { input: 'next', count: 2 },
    ],
  });
});

test('concurrent calls show a race that single ones do not', async () => {
  const cwd = project({
    'a.inputs.json': { function: './a.mjs#f', soak: { iterations: 3 }, sets: { all: [{ expect: 1 }] } },
    'a.mjs':
      'let users = 0; export async function f() { const seen = ++users; await null; users--; return seen; }',
  });
  expect(await api.soak({ cwd, file: 'a.inputs.json' })).toMatchObject({ passed: true, iterations: 3 });
  expect(await api.soak({ cwd, file: 'a.inputs.json', concurrency: 2 })).toMatchObject({
    passed: false,
    iterations: 1,
  });
});

test('Ctrl-C keeps what was found so far', async () => {
  const cwd = project({
    'a.inputs.json': { function: './a.js#f', timeout: 60_000, sets: { all: [[]] } },
    'a.js': `let calls = 0;
      exports.f = () => {
        if (++calls === 3) throw new Error('third');
        if (calls === 6) require('fs').writeFileSync('ready', '');
      };`,
  });
  const child = spawn(process.execPath, [CLI, 'soak', 'a.inputs.json', '--keep-going', '--json'], { cwd });
  await vi.waitFor(() => expect(existsSync(join(cwd, 'ready'))).toBe(true), { timeout: 60_000 });
  child.kill('SIGINT');
  const [stdout, [status]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    interrupted: true,
    findings: [{ kind: 'failure', iteration: 3 }],
  });
  expect(api.soakOf(api.openProfile({ cwd }))).toEqual(JSON.parse(stdout));
});

const COUNTED = `const fs = require('fs');
  exports.pick = () => {
    fs.appendFileSync('runs', '.');
    let answer = 'right';
    if (fs.readFileSync('runs').length === 3)
      answer = 'wrong';
    return answer;
  };`;

test('a command is repeated until a test flakes, which is compared with its own passing runs', () => {
  const cwd = project({
    'pick.js': COUNTED,
    'pick.test.js': `const { test } = require('node:test');
      test('steady', () => {});
      test('flaky', () => require('assert').equal(require('./pick').pick(), 'right'));`,
  });
  const { status, stdout, stderr } = cli(cwd, ['soak', '--json', '--', 'node', 'pick.test.js']);
  const { iterations, findings } = JSON.parse(stdout);
  expect({ status, iterations }).toEqual({ status: 1, iterations: 3 });
  expect(findings).toMatchObject([{ kind: 'failure', input: 'flaky', iteration: 3 }]);
  expect(findings[0].suspects[0]).toMatchObject({ file: 'pick.js', line: 5 });
  expect(stderr).toContain('steady');
});

test.each([
  ['failure', 'process.exit(1)'],
  ['crash', `process.kill(process.pid, 'SIGTERM')`],
])('a %s is found in the command of an inputs file, and in a plain command', async (kind, ending) => {
  const files = { 'pick.js': COUNTED, 'main.js': `if (require('./pick').pick() === 'wrong') ${ending};` };
  const inputs = { 'a.inputs.json': { command: ['node', 'main.js'], timeout: 60_000, sets: { all: [[]] } } };
  for (const subject of [{ file: 'a.inputs.json' }, { command: ['node', 'main.js'], timeout: 60_000 }]) {
    const { findings } = await api.soak({ cwd: project({ ...files, ...inputs }), ...subject });
    expect(findings).toMatchObject([{ kind, iteration: 3 }]);
  }
});

test('a command that outlasts its limit hangs', async () => {
  const { findings } = await api.soak({
    cwd: project(),
    command: ['node', '-e', 'setInterval(() => {}, 9)'],
    timeout: 200,
  });
  expect(findings).toMatchObject([{ kind: 'hang', message: 'iteration 1 timed out after 200 ms' }]);
});

test('a command that is killed in a loop, or that runs no profiled file, has a note', async () => {
  const command = ['node', 'loop.js'];
  const cwd = project({
    'loop.js': `process.kill(process.pid, 'SIGKILL'); for (;;);`,
    'a.inputs.json': { command, timeout: 60_000, sets: { all: [[]] } },
  });
  for (const subject of [{ file: 'a.inputs.json' }, { command }]) {
    const { notes } = await api.soak({ cwd, ...subject });
    expect(notes).toEqual([expect.stringContaining('Counts may be missing')]);
  }
  const { notes } = await api.soak({ cwd, command: ['node', '-e', '0'], iterations: 1 });
  expect(notes).toEqual([expect.stringContaining('Nothing was recorded')]);
});

test("a command's files are those of the settings, unless the command line names others", () => {
  const cwd = project({ 'a.js': '1;', 'b.js': '2;', 'path-spectra.json': { include: ['a.js'] } });
  const filesUnder = (...flags) => {
    cliJson(cwd, ['soak', '--iterations', '1', ...flags, '--', 'node', 'a.js']);
    return api.openProfile({ cwd }).files.map(({ path }) => path);
  };
  expect([filesUnder(), filesUnder('--include', 'b.js')]).toEqual([['a.js'], ['b.js']]);
});

test('bad usage exits with status 2', () => {
  const cwd = project({ ...FLAKY, 'a.js': 'exports.g = () => {};' });
  for (const args of [
    [],
    ['a.inputs.json'],
    ['a.inputs.json', '--seconds', '0'],
    ['--', 'no-such-command'],
  ]) {
    expect(cli(cwd, ['soak', ...args])).toMatchObject({ status: 2, stdout: '' });
  }
  expect(api.listProfiles({ cwd })).toEqual([]);
});

test.each([
  [['a.inputs.json', '--include', 'src'], '--include is for a command'],
  [['--shard', '1/2', '--', 'node', '-e', '0'], '--shard is for an inputs file'],
])('an option of the other kind of run is refused: %j', (args, message) => {
  const { status, stderr } = cli(project(), ['soak', '--iterations', '1', ...args]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});
