import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cli, cliJson, project, ROOT } from '../../support';

const flagsOf = ({ variables }) =>
  Object.fromEntries(
    variables.map(({ name, accesses }) => [
      name,
      accesses.map(({ thread, kind }) => `${thread} ${kind}`).join(', '),
    ]),
  );

test('the example: flags, decisions, and the interleaving of each hazard', () => {
  const dir = project({ 'shop.mjs': readFileSync(join(ROOT, 'examples/shared/shop.mjs')) });
  const { stdout, stderr } = cli(dir, ['shared', '--json', '--', process.execPath, 'shop.mjs']);
  const state = JSON.parse(stdout);
  expect(stderr).toContain('3 orders, 30 in the till, -1 lamps left');
  expect(flagsOf(state)).toMatchObject({
    isOpen: 'main write, ship condition-only',
    shipments: 'order write, order#2 write, order#3 write, ship process',
    'till.orders': 'main read, order process, order#2 process, order#3 process',
  });
  expect(state.decisions.map(({ name, members }) => [name, members])).toEqual([
    ['shop.mjs:15-15', ['stock']],
    ['shop.mjs:25-28', ['isOpen', 'shipments']],
  ]);
  const story = ({ kind, variable, interleaving }) => [
    kind,
    variable,
    ...interleaving.map(({ thread, action, line }) => `${thread} ${action} ${line}`),
  ];
  expect(state.hazards.map(story)).toEqual([
    [
      'lost-update',
      'till.takings',
      'order#2 reads 16',
      'order#2 suspends 10',
      'order writes 16',
      'order#2 writes 16',
    ],
    [
      'check-then-act',
      'stock',
      'order#2 checks 15',
      'order#2 suspends 10',
      'order writes 17',
      'order#2 writes 17',
    ],
  ]);
});

test('a task is an async call or callback, with the calls that it awaits', () => {
  const dir = project({
    'state.mjs': 'export let level = 0;\nexport function raise() { level++; }',
    'main.mjs': `import { level, raise } from './state.mjs';
      const own = { count: 0 };
      const api = () => ({ async nested() { await null; raise(); } });
      const wrapper = () => api().nested();
      async function job() { const local = { n: 1 }; local.n++; await wrapper(); await api().nested().catch(() => {}); }
      await Promise.all([job(), job()]);
      await job();
      own.count++;
      setTimeout(function look() { const high = level > 1;
        if (high) process.exitCode = 3; });`,
  });
  const state = cliJson(dir, ['shared', 'main.mjs']);
  expect(flagsOf(state)).toEqual({ level: 'job process, job#2 process, look read, main process' });
  expect(state.variables[0].accesses[0].functions.map(({ name }) => name)).toEqual(['raise']);
  expect(state.decisions.map(({ name }) => name)).toEqual(['main.mjs:10-10']);
  expect(state.notes).toEqual(['The program exited with status 3.']);
});

test('an inputs file runs each input in fresh modules', () => {
  const dir = project({
    'bank.ts': `let balance: number = 0;
      async function deposit(amount: number) { const old = balance; await null; balance = old + amount; }
      export async function run(count: number) { await Promise.all(Array.from({ length: count }, () => deposit(1))); }`,
    'one.inputs.json': { function: './bank.ts#run', sets: { all: [[1], [1]] } },
    'two.inputs.json': { function: './bank.ts#run', sets: { all: [[1], [2]] } },
  });
  expect(cliJson(dir, ['shared', 'one.inputs.json']).hazards).toEqual([]);
  expect(cliJson(dir, ['shared', 'two.inputs.json']).hazards).toMatchObject([
    { variable: 'balance', read: { file: 'bank.ts', line: 2 } },
  ]);
});

test('an imported variable is that of the module named, whatever others are called', () => {
  const counter = 'export let count = 0;\nexport function set(value) { count = value; }';
  const dir = project({
    'a/index.mjs': counter,
    'b/index.mjs': counter,
    'main.mjs': `import { count, set } from './a/index.mjs';
      import './b/index.mjs';
      async function add() { const old = count; await null; set(old + 1); }
      await Promise.all([add(), add()]);`,
  });
  expect(cliJson(dir, ['shared', 'main.mjs']).hazards).toMatchObject([
    { read: { file: 'main.mjs', line: 3 }, write: { file: 'a/index.mjs', line: 2 } },
  ]);
});

test('many tasks, keys and callbacks need no more than a small heap', () => {
  const dir = project({
    'main.cjs': `const cache = new Map();
      let done = 0;
      async function job(key) { if (!cache.has(-key)) cache.set(key, {}); await null; cache.delete(key); done++; }
      function loop() { Promise.all([job(done + 1), job(done + 2)]).then(() => { if (done < 300000) loop(); }); }
      loop();`,
  });
  const state = cliJson(dir, ['shared', '--', process.execPath, '--max-old-space-size=48', 'main.cjs']);
  expect([state.notes, state.hazards]).toEqual([[], []]);
  expect(state.components.find(({ name }) => name === 'job').threads).toHaveLength(33);
});

test('a killed program keeps its hazards, and one that loads nothing says so', () => {
  const racy = readFileSync(join(import.meta.dirname, 'fixtures/racy/counter.cjs'), 'utf8');
  const dir = project({
    'main.cjs': racy.replace('console.log(count)', "process.kill(process.pid, 'SIGKILL')"),
  });
  expect(cliJson(dir, ['shared', 'main.cjs']).hazards).toHaveLength(1);
  expect(cliJson(dir, ['shared', '--', process.execPath, '-e', '0']).notes[0]).toContain(
    'Nothing was recorded',
  );
});

test('a test file that the command names is watched, in the process that the runner starts', () => {
  const dir = project({
    'counter.test.cjs': readFileSync(join(import.meta.dirname, 'fixtures/racy/counter.cjs')),
  });
  expect(cliJson(dir, ['shared', '--', process.execPath, '--test', 'counter.test.cjs']).hazards).toHaveLength(
    1,
  );
});

test.each([[[]], [['missing.js']], [['--trace', 'a.txt']], [['--variables', 'a.txt', '--trace', 'b.txt']]])(
  'bad usage exits with 2: %j',
  (args) => {
    expect(cli(project(), ['shared', ...args])).toMatchObject({ status: 2, stdout: '' });
  },
);

test('tricky syntax does and prints the same as without probes', () => {
  const dir = project({ 'main.cjs': readFileSync(join(import.meta.dirname, 'fixtures/tricky.cjs')) });
  const plain = spawnSync(process.execPath, ['main.cjs'], { cwd: dir, encoding: 'utf8' });
  const { stdout, stderr } = cli(dir, ['shared', '--json', 'main.cjs']);
  expect([JSON.parse(stdout).notes, stderr]).toEqual([[], plain.stdout]);
});

describe('the programs that trip coverage tools behave the same', () => {
  const cases = join(ROOT, 'test/programs/cases');
  test.each(readdirSync(cases))('%s', (name) => {
    const dir = join(cases, name);
    const main = readdirSync(dir).find((file) => file.startsWith('main.'));
    const loader = main.endsWith('ts') ? ['--import', 'tsx'] : [];
    const { stdout, stderr } = cli(dir, [
      'shared',
      '--store',
      join(project(), 'store'),
      '--',
      process.execPath,
      ...loader,
      main,
    ]);
    const [, printed, summary] = /^([^]*?)(\d+ shared variables?, [^]*)/.exec(stdout);
    expect(printed, stderr).toBe(readFileSync(join(dir, 'expected.txt'), 'utf8'));
    const exitFile = join(dir, 'expected.exit');
    const notes = existsSync(exitFile)
      ? [`Note: The program exited with status ${Number(readFileSync(exitFile, 'utf8'))}.`]
      : null;
    expect(summary.match(/^Note: .*/gm)).toEqual(notes);
  });
});
