import { expect, test } from 'vitest';
import { cli } from '../../support';
import { everythingIn, profiled } from './support';

const allPassed = ({ verdicts }) => expect(new Set(Object.values(verdicts))).toEqual(new Set(['passed']));

test('judges results by strict deep equality, and errors by name, code or message', async () => {
  const { verdicts, inputs, result } = await profiled({
    'a.inputs.json': `{
      "function": "./a.js#f", // a comment
      "sets": {
        "2000": [
          { "name": "equal", "args": [{ "a": [1] }], "expect": { "a": [1] } },
          { "name": "loosely equal", "args": [1], "expect": "1" },
          { "name": "null", "args": [], "expect": null },
        ],
        "1999": [
          ["throw"],
          { "name": "any", "args": ["throw"], "throws": true },
          { "name": "by name", "args": ["throw"], "throws": "RangeError" },
          { "name": "by code", "args": ["throw"], "throws": "E_FAR" },
          { "name": "by message", "args": ["throw"], "throws": "too far" },
          { "name": "other error", "args": ["throw"], "throws": "TypeError" },
          { "name": "no error", "args": [1], "throws": true },
          ["throw"]
        ]
      }
    }`,
    'a.js': `exports.f = async (x) => {
      await null;
      if (x === 'throw') throw Object.assign(new RangeError('too far'), { code: 'E_FAR' });
      return x;
    };`,
  });
  expect(verdicts).toEqual({
    equal: 'passed',
    'loosely equal': `missed "expect": got 1, not '1'`,
    null: 'missed "expect": got undefined, not null',
    "f('throw')": 'threw RangeError at a.js:3: too far',
    any: 'passed',
    'by name': 'passed',
    'by code': 'passed',
    'by message': 'passed',
    'other error': `missed "throws": it threw RangeError at a.js:3: too far, not 'TypeError'`,
    'no error': 'missed "throws": it returned: 1',
    "f('throw') #2": 'threw RangeError at a.js:3: too far',
  });
  expect(result.sets).toEqual([
    { name: '2000', total: 3, failed: 2 },
    { name: '1999', total: 8, failed: 4 },
  ]);
  expect(inputs.slice(2, 4)).toMatchObject([
    { file: 'a.inputs.json', line: 7, sets: ['2000'] },
    { file: 'a.inputs.json', line: 10, sets: ['1999'] },
  ]);
});

test('an input that hangs, crashes or exits fails alone, and keeps what it ran', async () => {
  const hangs = ['spin', 'spin later', 'wait'];
  const kinds = [...hangs, 'exit', 'status', 'throw later', 'reject', 'kill', 'recurse'];
  const inputs = kinds.flatMap((kind) => [
    { name: kind, args: [kind], timeout: hangs.includes(kind) ? 400 : 60_000 },
    ['fine'],
  ]);
  const { verdicts, whoRan, result } = await profiled({
    'a.inputs.json': { function: './a.js#f', timeout: 60_000, sets: { all: inputs } },
    'a.js': `function spin() { for (let turns = 0; ; )
        turns++; }
      exports.f = async function f(kind) {
        if (kind === 'spin')
          spin();
        if (kind === 'spin later') { await new Promise(setImmediate); spin(); }
        if (kind === 'wait')
          await new Promise(() => {});
        if (kind === 'exit')
          process.exit(3);
        if (kind === 'status') process.exitCode = 4;
        if (kind === 'throw later') await new Promise(() => setTimeout(() => { throw new TypeError('late'); }));
        if (kind === 'reject') Promise.reject(new Error('unheard'));
        if (kind === 'kill') process.kill(process.pid, 'SIGKILL');
        if (kind === 'recurse') (function again() { again(); })();
      };`,
  });
  expect(verdicts).toMatchObject({
    spin: 'timed out after 400 ms',
    'spin later': 'timed out after 400 ms',
    wait: 'timed out after 400 ms',
    exit: 'exited with status 3',
    status: 'set the exit status to 4',
    'throw later': 'crashed on an uncaught TypeError at a.js:12: late',
    reject: 'crashed on an uncaught Error at a.js:13: unheard',
    kill: 'was ended by SIGKILL',
    recurse: expect.stringContaining('threw RangeError'),
  });
  expect(result.passed).toBe(kinds.length);
  expect(whoRan('a.js', 2)).toEqual(['spin', 'spin later']);
  expect(whoRan('a.js', 5)).toEqual(['spin']);
  expect(whoRan('a.js', 8)).toEqual(['wait']);
  expect(whoRan('a.js', 10)).toEqual(['exit']);
});

test('a command gets its arguments, stdin, env and options, and is judged by status and stdout', async () => {
  const { verdicts, whoRan } = await profiled({
    'sub/a.inputs.json': {
      command: ['node', 'cli.js'],
      timeout: 60_000,
      env: { GREETING: 'hello' },
      nodeArgs: ['--title=named'],
      sets: {
        all: [
          { name: 'args', args: ['echo', 1, 'a b'], expect: ['1', 'a b'] },
          { name: 'stdin', args: ['cat'], stdin: 'text\n', expect: 'text' },
          { name: 'env', args: ['env'], expect: 'hello named' },
          { name: 'refusal', args: ['fail'], throws: 'no good' },
          { args: ['fail'], env: { GREETING: null } },
          { name: 'hang', args: ['hang'], timeout: 300 },
        ],
      },
    },
    'sub/cli.js': `const [verb, ...rest] = process.argv.slice(2);
      if (verb === 'echo') console.log(JSON.stringify(rest));
      if (verb === 'cat')
        process.stdout.write(require('fs').readFileSync('/dev/stdin'));
      if (verb === 'env') console.log(process.env.GREETING, process.title);
      if (verb === 'fail') { console.error('no good'); process.exit(2); }
      if (verb === 'hang') for (;;);`,
  });
  expect(verdicts).toEqual({
    args: 'passed',
    stdin: 'passed',
    env: 'passed',
    refusal: 'passed',
    'cli.js fail': 'exited with status 2: no good',
    hang: 'timed out after 300 ms',
  });
  expect(whoRan('sub/cli.js', 4)).toEqual(['stdin']);
});

const CLOCK = `const loaded = new Date().getFullYear();
  const read = () => [loaded, new Date().toISOString(), new Date().getHours(), Date.now() === +new Date(), new Date() instanceof Date];
  exports.read = read;
  if (require.main === module) console.log(JSON.stringify(read()));`;

test.each([{ function: './a.js#read' }, { command: ['node', 'a.js'] }])(
  'now and TZ take effect for %o',
  async (target) => {
    const reading = (year, iso, hour) => [year, iso, hour, true, true];
    const all = [
      { expect: reading(1999, '1999-12-31T23:00:00.000Z', 23) },
      { env: { TZ: 'Asia/Tokyo' }, expect: reading(2000, '1999-12-31T23:00:00.000Z', 8) },
      {
        now: '2038-01-19 03:14',
        env: { TZ: 'America/New_York' },
        expect: reading(2038, '2038-01-19T08:14:00.000Z', 3),
      },
      { now: 0, expect: reading(1970, '1970-01-01T00:00:00.000Z', 0) },
    ];
    allPassed(
      await profiled({
        'a.inputs.json': {
          ...target,
          timeout: 60_000,
          now: '1999-12-31T23:00:00Z',
          env: { TZ: 'UTC' },
          sets: { all },
        },
        'a.js': CLOCK,
      }),
    );
  },
);

test('a set clock still moves for code that waits for it, and the next input has the real one', async () => {
  allPassed(
    await profiled({
      'a.inputs.json': {
        function: './a.js#f',
        sets: {
          all: [
            { now: '1999-06-01', expect: [true, '1999'] },
            { args: ['real'], expect: true },
          ],
        },
      },
      'a.js': `exports.f = async (real) => {
        if (real) return new Date().getFullYear() > 2020;
        const start = Date.now();
        while (Date.now() < start + 20);
        await new Promise((resolve) => setTimeout(resolve, 20));
        return [Date.now() >= start + 20, new Intl.DateTimeFormat('en', { year: 'numeric' }).format()];
      };`,
    }),
  );
});

test('a function reads its own stdin and environment', async () => {
  allPassed(
    await profiled({
      'a.inputs.json': {
        function: './a.mjs#f',
        sets: {
          all: [
            { stdin: 'one', env: { SPEED: 'x' }, expect: ['one', 'x', 'undefined'] },
            { stdin: 'two', nodeArgs: ['--expose-gc'], expect: ['two', 'none', 'function'] },
            { env: { SPEED: 'y' }, expect: ['', 'y', 'undefined'] },
            { expect: ['', 'none', 'undefined'] },
          ],
        },
      },
      'a.mjs': `import { readFileSync } from 'node:fs';
        const { SPEED = 'none' } = process.env;
        export const f = () => [readFileSync(0, 'utf8'), SPEED, typeof gc];`,
    }),
  );
});

const LEAKY = `const fs = require('fs');
  const secrets = () => [process.env.GIVEN, process.env.INHERITED, fs.readFileSync(0, 'utf8')].join(' ');
  exports.f = (how) => {
    if (how === 'return') return secrets();
    if (how === 'parse') return JSON.parse(secrets());
    throw new Error(secrets());
  };
  if (require.main === module) console.log(exports.f(process.argv[2]));`;

test.each([
  ['a.inputs.json', { function: './a.js#f' }],
  ['a.inputs.json', { command: ['node', 'a.js'] }],
  ['a.inputs.ts', { function: './a.js#f', include: ['*'] }],
])(
  'environment values and stdin are stored nowhere, even when failures quote them: %s %o',
  async (file, target) => {
    const secrets = { env: { GIVEN: 'canary-in-env' }, stdin: 'canary-in-stdin' };
    const all = [
      { args: ['return'], expect: '', ...secrets },
      { args: ['parse'], ...secrets },
      { args: ['throw'], ...secrets },
      ['throw'],
    ];
    const json = JSON.stringify({ ...target, timeout: 60_000, sets: { all } });
    const { cwd } = await profiled(
      { [file]: file.endsWith('.ts') ? `export default ${json};` : json, 'a.js': LEAKY },
      { only: () => false },
    );
    const run = cli(cwd, ['profile', file, '--json'], {
      env: { ...process.env, INHERITED: 'canary-inherited' },
    });
    const { failures } = JSON.parse(run.stdout);
    expect(failures).toHaveLength(4);
    expect(failures[3].failure).toContain('$INHERITED');
    expect(run.stdout + run.stderr + everythingIn(`${cwd}/.path-spectra`)).not.toMatch(/canary-/);
  },
);

test('a module gives values that JSON cannot, and setup, run and teardown belong to their input', async () => {
  const { verdicts, inputs, whoRan } = await profiled({
    'a.inputs.ts': `import { Counter } from './counter';
      export const setup = () => new Counter();
      export function run(this: Counter, step: bigint) { return this.add(step); }
      export const teardown = (counter: Counter) => counter.close();
      export default {
        sets: {
          all: [
            { args: [2n], expect: new Set([2n]) },
            { args: [3n], expect: (result: Set<bigint>) => result.has(3n) },
            { args: [4n], expect: undefined },
            { args: [NaN], throws: TypeError },
            { args: [undefined], throws: /mix/ },
            [13n],
          ],
        },
      };`,
    'counter.ts': `export class Counter {
        total = 0n;
        add(step: bigint) { return new Set([(this.total += step)]); }
        close() {
          if (this.total === 13n) throw new Error('unlucky');
        }
      }`,
  });
  expect(verdicts).toEqual({
    'run(2n)': 'passed',
    'run(3n)': 'passed',
    'run(4n)': 'missed "expect": got Set(1) { 4n }, not undefined',
    'run(NaN)': 'passed',
    'run(undefined)': 'passed',
    'run(13n)': 'failed in "teardown", which threw Error at counter.ts:5: unlucky',
  });
  expect(inputs.map(({ line }) => line)).toEqual([8, 9, 10, 11, 12, 13]);
  expect(whoRan('counter.ts', 5)).toEqual(Object.keys(verdicts));
});
