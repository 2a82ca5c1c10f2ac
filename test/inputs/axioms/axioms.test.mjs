import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, cliJson, project, ROOT } from '../../support';

function copyOf(folder) {
  const dir = project();
  cpSync(folder, dir, { recursive: true, filter: (path) => !path.includes('.path-spectra') });
  return dir;
}

function run(dir, args = ['t.axioms']) {
  const { status, stdout, stderr } = cli(dir, ['axioms', '--json', ...args]);
  return { status, stderr, ...(stdout && JSON.parse(stdout)) };
}

const counts = ({ axioms }) =>
  Object.fromEntries(axioms.map(({ name, tests, failures }) => [name, { tests, failures }]));
const failing = ({ axioms, stderr }) =>
  axioms?.filter(({ failures }) => failures > 0).map(({ name }) => name) ?? stderr;
const numbers = (count) => Array.from({ length: count }, (_, index) => `n${index} ${index}`).join('\n');

test('the ring queue: exact counts, the faulty line, and a profile like any other', () => {
  const dir = copyOf(join(import.meta.dirname, 'fixtures/ring'));
  const truth = JSON.parse(readFileSync(join(dir, 'truth.json'), 'utf8'));
  const result = run(dir, ['adt.axioms', '--module', 'adt.cjs']);
  expect(result.status).toBe(1);
  expect(counts(result)).toEqual(truth.axioms);
  for (const { suspects } of [result, result.axioms[5], cliJson(dir, ['compare'])]) {
    expect(suspects.slice(0, 5).map(({ line }) => line)).toContain(truth.faultLine);
  }
  expect(result.axioms[4].examples[0]).toEqual({
    assignment: { q: 'wrapped', x: 'a' },
    left: '22',
    right: '11',
  });
  expect(result.unreached.find((each) => each.function === 'Ring.at').examples).toEqual([
    [{ line: 43, text: 'position < 0', outcome: 'true' }],
  ]);
  expect(cliJson(dir, ['inputs']).inputs).toHaveLength(226);
  expect(cliJson(dir, ['compare', 'push_two:passed', 'push_two:failed']).sizes).toEqual({
    'push_two:passed': 57,
    'push_two:failed': 6,
  });

  writeFileSync(
    join(dir, 'adt.cjs'),
    readFileSync(join(dir, 'adt.cjs'), 'utf8').replace('at = 0;', 'at -= this.slots.length;'),
  );
  expect(run(dir, ['adt.axioms']).status).toBe(0);
});

test('the TypeScript example prints the assignment, both sides, the faulty line and what is not reached', () => {
  const { status, stdout } = cli(copyOf(join(ROOT, 'examples/axioms')), ['axioms', 'sorted-set.axioms']);
  expect(status).toBe(1);
  expect(stdout).toMatch(/s = two, x = mid, y = mid\n +left: +true\n +right: +false/);
  expect(stdout).toMatch(/Suspect lines:\n(.*\n){0,4}.*sorted-set\.ts:22 /);
  expect(stdout).toContain('`this.items.length === 0` true (line 29)');
});

test('operators, names and fresh vectors mean what the format says', () => {
  const axioms = {
    binding: '1 + 2 * 3 == 7 && 10 - 4 - 3 == 3 && !false == true && -2 * -2 >= 4',
    division: '7 / 2 == 3 && -7 / 2 == -3 && 7.0 / 2 == 3.5 && 7 % 4 == 3 && double(7) / 2 == 3.5',
    no_minus_zero: 'put(makeBag(), -1 / 2) == put(makeBag(), 0)',
    lazy: '(true || fail()) && !(false && fail()) && (true ? true : fail())',
    text: '"a" + \'b\' + 1 == "ab1" && \'a\' < \'b\' && DASHES == "--"',
    deep: 'put(newBag(), 1) == put(makeBag(), 1) && put(newBag(), 1) != newBag()',
    afresh: 'size(put(Bag b, 1)) == size(b) + 1',
    not_shared: 'size(put(plain, 1)) + size(plain) == 1',
    shared_in_a_side: 'size(put(kept, 1)) + size(kept) == size(kept) + 2',
    receiver_second: 'size(into(5, plain)) == 1',
    export_wins: 'count(plain) == 99 && twice(2) == 4',
    constant_unchanged: 'size(put(EMPTY, 1)) + size(put(EMPTY, 2)) == 2 && size(EMPTY) == 0',
    exact_beats_wildcard: 'kind(1) + kind("x") == "numberstring" && int(Small(1)) == 1',
    wrong_throws: 'fail()',
    wrong_truthy: 'truthy()',
  };
  const dir = project({
    't.axioms': Object.entries(axioms)
      .map((entry) => entry.join(' '))
      .join('\n'),
    't.signatures': `Bag newBag ()\nBag makeBag ()\n{Bag} put ({Bag}, int)\n{Bag} into (int, {Bag})\nint size (Bag)\nint count ({Bag})
      int twice (int)\nboolean fail ()\nboolean truthy ()\nBag EMPTY\nString kind (*)\nString kind (int)`,
    't.aliases': 'makeBag new Bag\ninto put\ntwice maths.twice\nDASHES "--"\nSmall int',
    't.vectors': 'plain newBag()\n{kept} newBag()',
    't.mjs': `export default class Bag { items = []; put(x) { return this.items.push(x); } size() { return this.items.length; } count() { return 0; } }
      export const count = () => 99, truthy = () => 1, kind = (x) => typeof x, EMPTY = new Bag();
      export const maths = { factor: 2, twice(n) { return this.factor * n; } };
      export function fail() { console.log('not on our stdout'); throw new RangeError('no'); }`,
  });
  const result = run(dir);
  expect(failing(result)).toEqual(['wrong_throws', 'wrong_truthy']);
  expect(result.axioms.slice(-2).map(({ examples }) => examples)).toEqual([
    [{ assignment: {}, error: 'threw RangeError: no' }],
    [{ assignment: {}, value: '1' }],
  ]);
});

test('a hang, an exit or a crash fails its own test and no other', () => {
  const dir = project({
    't.axioms': 'first ok(int n)\nsecond n >= 0',
    't.signatures': 'boolean ok (int)',
    't.vectors': numbers(6),
    't.cjs': `exports.ok = (n) => {
      while (n === 1);
      if (n === 2) process.exit(0);
      if (n === 3) process.kill(process.pid, 'SIGKILL');
      if (n === 4) Promise.reject(new Error('left behind'));
      return true;
    };`,
  });
  const result = run(dir, ['t.axioms', '--timeout', '1000']);
  expect(counts(result)).toEqual({ first: { tests: 6, failures: 3 }, second: { tests: 6, failures: 0 } });
  expect(result.axioms[0].examples.map(({ assignment, error }) => [assignment.n, error])).toEqual([
    ['n1', 'timed out after 1000 ms'],
    ['n2', 'threw Error: process.exit(0) was called'],
    ['n3', 'was ended by SIGKILL'],
  ]);
});

test('a value from the environment is not stored', () => {
  const dir = project({
    't.axioms': 'a key() == "x"',
    't.signatures': 'String key ()',
    't.cjs': 'exports.key = () => process.env.API_KEY;',
  });
  cli(dir, ['axioms', 't.axioms'], { env: { ...process.env, API_KEY: 'open-sesame' } });
  const stored = readFileSync(join(dir, '.path-spectra/t.profile'), 'utf8');
  expect(stored).toContain("left '$API_KEY'");
  expect(stored).not.toContain('open-sesame');
});

test('when everything hangs, the run still ends, and says what it left out', () => {
  const dir = project({
    't.axioms': 'first spin(int n)\nsecond spin(n)',
    't.signatures': 'boolean spin (int)',
    't.vectors': numbers(100),
    't.cjs': 'exports.spin = () => { for (;;); };',
  });
  const { axioms } = run(dir, ['t.axioms', '--timeout', '1']);
  expect(axioms.map(({ failures, untried }) => [failures, untried])).toEqual([
    [20, 80],
    [1, 99],
  ]);
});

test('a million tests run in a small heap, with progress, and their counts add up', () => {
  const dir = project({
    't.axioms': 'commutes add(add(int a, int b), int c) == add(c, add(b, a))',
    't.signatures': 'int add (int, int)',
    't.vectors': numbers(100),
    't.cjs': 'exports.add = (a, b) => {\n  if (a === 99 && b === 0)\n    return 0;\n  return a + b;\n};',
  });
  const env = { ...process.env, NODE_OPTIONS: '--max-old-space-size=48' };
  const { stdout, stderr } = cli(dir, ['axioms', 't.axioms', '--json', '--progress', 'json'], { env });
  const add = (a, b) => (a === 99 && b === 0 ? 0 : a + b);
  let failures = 0;
  for (let n = 0; n < 1e6; n++) {
    const [a, b, c] = [Math.floor(n / 1e4), Math.floor(n / 100) % 100, n % 100];
    if (add(add(a, b), c) !== add(c, add(b, a))) failures++;
  }
  expect(counts(JSON.parse(stdout))).toEqual({ commutes: { tests: 1e6, failures } });
  expect(JSON.parse(stderr.trim().split('\n').at(-1))).toEqual({ done: 1e6, total: 1e6 });
  expect(cliJson(dir, ['inputs']).inputs.length).toBeLessThan(20);
  cli(dir, ['coverage', '--reporter', 'json']);
  const [file] = Object.values(JSON.parse(readFileSync(join(dir, 'coverage/coverage-final.json'), 'utf8')));
  expect(file.f[0]).toBe(4e6);
});

test.each([
  [{ 't.axioms': 'a ok(q)\na true' }, /t\.axioms:1:6: undeclared variable.*\nt\.axioms:2:1: duplicate axiom/],
  [
    { 't.axioms': 'a int a + int b + int c + int d == 0' },
    /t\.axioms:1: there are 100000000 tests, more than the limit of 10000000/,
  ],
  [
    { 't.cjs': '' },
    /t\.signatures:1:9: the module exports no function "ok", and its receiver has no such method/,
  ],
  [{ 't.cjs': '\nthrow new Error("broken")' }, /t\.cjs:2: loading the module threw Error.*broken/],
  [{ 't.cjs': 'process.exit(3)' }, /t\.cjs: loading the module exited with status 3/],
])('bad input is refused, and stores nothing: %#', (files, message) => {
  const dir = project({
    't.axioms': 'a ok(1)',
    't.signatures': 'boolean ok (int)',
    't.vectors': numbers(100),
    't.cjs': 'exports.ok = () => true;',
    ...files,
  });
  const { status, stderr } = run(dir);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(existsSync(join(dir, '.path-spectra/t.profile'))).toBe(false);
});
