import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLI, cli, cliJson, project, writeFiles } from '../../support';
import { api } from '../file/support';

const SIGN = { 'sign.cjs': "if (process.argv[2] < 0) console.log('minus');\nelse console.log('plus');\n" };
const run = (dir, ...args) => cli(dir, ['run', ...args]);
const inputsOf = (dir, ...args) => cliJson(dir, ['inputs', ...args]).inputs;

function lineCounts(dir, file) {
  expect(cli(dir, ['coverage', '--reporter', 'json']).status).toBe(0);
  const { statementMap, s } = JSON.parse(readFileSync(join(dir, 'coverage/coverage-final.json'), 'utf8'))[
    join(dir, file)
  ];
  return Object.fromEntries(Object.keys(s).map((id) => [statementMap[id].start.line, s[id]]));
}

/** Starts `run` in a process group of its own, and waits for the command's first output. */
async function started(dir, ...args) {
  const child = spawn(process.execPath, [CLI, 'run', ...args], { cwd: dir, detached: true });
  onTestFinished(() => void (child.exitCode ?? child.signalCode ?? process.kill(-child.pid, 'SIGKILL')));
  const ended = Promise.all([once(child, 'exit'), text(child.stderr)]);
  const [first] = await once(child.stdout, 'data');
  return { child, first: String(first), ended };
}

describe('the command', () => {
  test('keeps its stdin, stdout and status, and is one input', () => {
    const dir = project({ 'echo.cjs': 'process.stdin.pipe(process.stdout);\nprocess.exitCode = 7;' });
    expect(cli(dir, ['run', '--', 'node', 'echo.cjs'], { input: 'canary' })).toMatchObject({
      stdout: 'canary',
      stderr: '',
      status: 7,
    });
    expect(inputsOf(dir)).toMatchObject([{ name: 'node echo.cjs', outcome: 'failed' }]);
  });

  test('may be an npm script', () => {
    const dir = project({
      ...SIGN,
      'package.json': { scripts: { go: 'NODE_OPTIONS=--no-warnings node sign.cjs 1 && node sign.cjs 1' } },
    });
    expect(run(dir, '--', 'npm', 'run', '-s', 'go').stdout).toBe('plus\nplus\n');
    expect(lineCounts(dir, 'sign.cjs')[2]).toBe(2);
  });

  test('that does not exist, or an include that matches nothing, leaves the profile as it was', () => {
    const dir = project(SIGN);
    run(dir, '--', 'node', 'sign.cjs');
    const before = readFileSync(join(dir, '.path-spectra/run.profile'));
    expect(run(dir, '--', 'no-such-command')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no-such-command'),
    });
    expect(run(dir, '--include', 'lib/**', '--', 'node', 'sign.cjs')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('lib/**'),
    });
    expect(readFileSync(join(dir, '.path-spectra/run.profile'))).toEqual(before);
  });

  test('that records nothing says so, and keeps its status', () => {
    expect(run(project(SIGN), '--', 'sh', '-c', 'exit 3')).toMatchObject({
      status: 3,
      stderr: expect.stringContaining('Nothing was recorded'),
    });
  });
});

describe('files', () => {
  const filesOf = (dir) => [...new Set(cliJson(dir, ['coverage']).functions.map(({ file }) => file))].sort();
  const FILES = Object.fromEntries(
    [
      'main.js',
      'lib/[id].ts',
      'lib/a.test.js',
      'test/b.js',
      'dist/c.js',
      'node_modules/d/index.js',
      'e.inputs.js',
      'vite.config.js',
    ].map((name) => [name, 'void 0;']),
  );

  test.each([
    [[], ['lib/[id].ts', 'main.js']],
    [['--include', 'lib'], ['lib/[id].ts']],
    [['--include', './lib/[id].ts'], ['lib/[id].ts']],
    [['--include', '**/*.js', '--exclude', 'main.js', '--include', 'dist/*'], ['dist/c.js']],
    [
      ['--include', 'node_modules/d/**', '--include', '**/*.test.js'],
      ['lib/a.test.js', 'node_modules/d/index.js'],
    ],
  ])('%j counts %j, loaded or not', (flags, expected) => {
    const dir = project(FILES);
    run(dir, ...flags, '--', 'node', 'main.js');
    expect(filesOf(dir)).toEqual(expected);
  });

  test('one that cannot be parsed runs as it is, and is named', () => {
    const dir = project({ 'main.cjs': 'console.log(%IsSmi(1));', 'unused.js': '\nlet = = 1' });
    const { stdout, stderr } = run(dir, '--', 'node', '--allow-natives-syntax', 'main.cjs');
    expect(stdout).toBe('true\n');
    expect(stderr).toMatch(/unused\.js runs as it is and is not counted: line 2: syntax error/);
  });

  test('the scripts of an HTML coverage report are no source', () => {
    const dir = project(SIGN);
    run(dir, '--reporter', 'html', '--out', 'reports', '--', 'node', 'sign.cjs');
    run(dir, '--', 'node', 'sign.cjs');
    expect(filesOf(dir)).toEqual(['sign.cjs']);
  });

  test('an edit that keeps size and date is seen', () => {
    const dir = project({ 'main.cjs': 'console.log(1);' });
    run(dir, '--', 'node', 'main.cjs');
    writeFiles(dir, { 'main.cjs': 'console.log(2);' });
    expect(run(dir, '--', 'node', 'main.cjs').stdout).toBe('2\n');
  });

  test('instrumented ahead of time, they run without us and count for their originals with us', () => {
    const dir = project({
      'src/main.cjs': "const { n = 2 } = require('./data.json');\nconsole.log(n);",
      'src/data.json': {},
    });
    expect(cli(dir, ['instrument', 'src', 'out']).status).toBe(0);
    expect(spawnSync('node', ['out/main.cjs'], { cwd: dir, encoding: 'utf8' }).stdout).toBe('2\n');
    expect(run(dir, '--', 'node', 'out/main.cjs').stdout).toBe('2\n');
    expect(lineCounts(dir, 'src/main.cjs')).toEqual({ 1: 1, 2: 1 });
    expect(cli(dir, ['instrument', 'src', '.'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('overwrite'),
    });
  });
});

describe('sets', () => {
  const members = (dir) => inputsOf(dir).map(({ name, sets }) => `${sets[0]} ${name.split(' ').at(-1)}`);

  test('--set replaces that set alone, and --append adds', () => {
    const dir = project(SIGN);
    run(dir, '--set', 'good', '--', 'node', 'sign.cjs', '1');
    run(dir, '--set', 'bad', '--', 'node', 'sign.cjs', '-1');
    run(dir, '--set', 'good', '--', 'node', 'sign.cjs', '2');
    run(dir, '--set', 'bad', '--append', '--', 'node', 'sign.cjs', '-2');
    expect(members(dir)).toEqual(['bad -1', 'good 2', 'bad -2']);
    expect(cliJson(dir, ['compare'])).toMatchObject({
      sets: ['good', 'bad'],
      divergences: [{ file: 'sign.cjs', line: 1 }],
    });
  });

  test('changed source is refused by name, before the command runs', () => {
    const dir = project(SIGN);
    run(dir, '--set', 'good', '--', 'node', 'sign.cjs', '1');
    writeFiles(dir, { 'sign.cjs': 'console.log(0);' });
    expect(run(dir, '--append', '--', 'node', 'sign.cjs')).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining('sign.cjs'),
    });
  });

  test('runs at the same time all get in', async () => {
    const dir = project(SIGN);
    const runs = ['1', '2', '3', '4'].map((n) =>
      spawn(process.execPath, [CLI, 'run', '--set', n, '--', 'node', 'sign.cjs', n], { cwd: dir }),
    );
    await Promise.all(runs.map((child) => once(child, 'exit')));
    expect(members(dir).sort()).toEqual(['1 1', '2 2', '3 3', '4 4']);
  });
});

describe('signals and crashes', () => {
  const SERVER = `const server = require('node:http').createServer((_, response) => {
  response.end('hello');
});
server.listen(0, '127.0.0.1', () => console.log(server.address().port));`;

  test('an idle server keeps its counts after Ctrl-C', async () => {
    const dir = project({ 'server.cjs': SERVER });
    const { child, first, ended } = await started(dir, '--', 'node', 'server.cjs');
    for (let request = 0; request < 3; request++)
      await (await fetch(`http://127.0.0.1:${first.trim()}`)).text();
    await sleep(1000);
    process.kill(-child.pid, 'SIGINT');
    const [[, signal], stderr] = await ended;
    expect(signal).toBe('SIGINT');
    expect(stderr).toContain('may be missing');
    expect(lineCounts(dir, 'server.cjs')[2]).toBe(3);
  });

  test.each(['group', 'us alone'])('a signal to the %s reaches the command once', async (target) => {
    const main =
      "let heard = 0; setInterval(() => {}, 1e5);\nprocess.on('SIGINT', () => { heard++; setTimeout(() => process.exit(heard), 700); });\nconsole.log('ready');";
    const { child, ended } = await started(project({ 'main.cjs': main }), '--', 'node', 'main.cjs');
    process.kill(target === 'group' ? -child.pid : child.pid, 'SIGINT');
    expect((await ended)[0]).toEqual([1, null]);
  });

  test('SIGKILL to us alone ends the command', async () => {
    const main = "console.log('ready'); setInterval(() => {}, 1e5);";
    const dir = project({ 'main.cjs': main });
    const { child, ended } = await started(dir, '--', 'node', 'main.cjs');
    process.kill(child.pid, 'SIGKILL');
    // Our stderr ends only when the command, which shares it, has.
    expect((await ended)[0]).toEqual([null, 'SIGKILL']);
  });

  test('a recording that has killed two readers is given up', () => {
    const { pid } = spawnSync('true');
    const dir = project({ ...SIGN, [`.path-spectra/recordings/${pid}-${pid}-${pid}-a/settings.json`]: '{}' });
    expect(run(dir, '--', 'node', 'sign.cjs').stderr).toContain('two attempts to read it were killed too');
    expect(run(dir, '--', 'node', 'sign.cjs').stderr).toBe('');
  });

  test("a test's failure is stored without environment values", () => {
    const failing =
      "require('node:test')('x', () => { require('./sign.cjs'); throw new Error(process.env.KEY); });";
    const dir = project({ ...SIGN, 'a.test.cjs': failing });
    cli(dir, ['run', '--', 'node', '--test'], { env: { ...process.env, KEY: 'made-up-value' } });
    expect(inputsOf(dir)).toMatchObject([{ name: 'x', failure: '$KEY' }]);
    expect(readFileSync(join(dir, '.path-spectra/run.profile'), 'utf8')).not.toContain('made-up-value');
  });

  test('when we are killed, the profile stays, and the next command saves the finished tests', async () => {
    const tests = `const { test } = require('node:test');
test('first', () => require('./sign.cjs'));
test('second', () => { require('node:fs').writeFileSync('in-flight', ''); return new Promise(() => setInterval(() => {}, 1e5)); });`;
    const dir = project({ ...SIGN, 'a.test.cjs': tests });
    run(dir, '--', 'node', 'sign.cjs');
    const { child, ended } = await started(dir, '--', 'node', 'a.test.cjs');
    while (!existsSync(join(dir, 'in-flight'))) await sleep(20);
    process.kill(-child.pid, 'SIGKILL');
    await ended;

    const next = cli(dir, ['inputs', '--json']);
    expect(next.stderr).toContain('--profile run-interrupted');
    expect(JSON.parse(next.stdout).inputs).toMatchObject([{ name: 'node sign.cjs' }]);
    expect(inputsOf(dir, '--profile', 'run-interrupted')[0]).toMatchObject({
      name: 'first',
      outcome: 'passed',
    });
  });

  test('when nothing more can be written, the program runs, the profile stays, and we say so', () => {
    const dir = project({
      'main.cjs': `console.log('ran'); process.exitCode = 4; // ${'long '.repeat(2000)}`,
    });
    run(dir, '--', 'node', 'main.cjs');
    const { ino } = statSync(join(dir, '.path-spectra/run.profile'));
    const limited = `trap '' XFSZ; ulimit -f 8; exec "$0" "$1" run -- node main.cjs`;
    const result = spawnSync('sh', ['-c', limited, process.execPath, CLI], { cwd: dir, encoding: 'utf8' });
    expect(result).toMatchObject({
      stdout: 'ran\n',
      status: 4,
      stderr: expect.stringContaining('could not be saved'),
    });
    expect(statSync(join(dir, '.path-spectra/run.profile')).ino).toBe(ino);
    expect(inputsOf(dir)).toHaveLength(1);
  });
});

test('--json sums the run up on stdout, and leaves stderr to the command', () => {
  const { stdout, stderr } = run(project(SIGN), '--json', '--', 'node', 'sign.cjs');
  expect(JSON.parse(stdout)).toEqual({
    profile: 'run',
    inputs: 1,
    status: 0,
    signal: null,
    messages: [],
    isStored: true,
  });
  expect(stderr).toBe('plus\n');
});

test("the library's run stores its profile, and recordCommand does not", async () => {
  const cwd = project({ 'main.cjs': 'process.exitCode = Number(process.env.STATUS);' });
  const options = { cwd, command: ['node', 'main.cjs'], env: { STATUS: '3' } };
  expect(await api.recordCommand(options)).toMatchObject({ status: 3, ranAnyFile: true });
  expect(existsSync(join(cwd, '.path-spectra/run.profile'))).toBe(false);
  expect(await api.run(options)).toMatchObject({ status: 3, isStored: true });
  expect(inputsOf(cwd)).toMatchObject([{ name: 'node main.cjs', outcome: 'failed' }]);
});
