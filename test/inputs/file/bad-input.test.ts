import { readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cli, project, ROOT, writeFiles } from '../../support';
import { api, profiled } from './support';

const GOOD = { function: './a.js#f', sets: { all: [[1]] } };
const SOURCE = 'exports.f = (x) => x;';
const json = (changes) => ({ 'a.inputs.json': JSON.stringify({ ...GOOD, ...changes }, null, 1) });

test.each([
  [
    { 'a.inputs.json': '{\n "function": "./a.js#f"\n "sets": {} }' },
    'a.inputs.json:3:2: syntax error: comma expected.',
  ],
  [{ 'a.inputs.json': '' }, 'a.inputs.json:1:1: syntax error: value expected.'],
  [{ 'a.inputs.json': '['.repeat(100_000) }, 'a.inputs.json:1:201: values are nested more than 200 deep.'],
  [
    { 'a.inputs.json': Buffer.from('\uFEFF{}', 'utf16le') },
    "a.inputs.json: the inputs file can't be read: it is not UTF-8",
  ],
  [{ 'a.inputs.json': '{ "sets": { "a": [[]],\n"a": [[]] } }' }, 'a.inputs.json:2:1: "a" is given twice.'],
  [json({ timout: 1 }), 'a.inputs.json:10:2: "timout" is not known here. Use one of: function, command,'],
  [json({ timeout: '1' }), 'a.inputs.json:10:2: "timeout" must be a number.'],
  [json({ now: '01/02/2024' }), 'a.inputs.json:10:2: "now" must be a date with the year first'],
  [json({ now: '2023-02-30' }), '"now" must be a date'],
  [json({ now: 1999 }), '"now" must be a date'],
  [json({ sets: { all: [] } }), 'a.inputs.json:4:3: "all" is an empty set.'],
  [json({ sets: undefined }), 'a.inputs.json:1:1: there are no "sets". An inputs file has the shape'],
  [json({ sets: {} }), 'a.inputs.json:3:2: "sets" is empty.'],
  [json({ sets: { all: [1] } }), 'a.inputs.json:5:4: item 1 of "all" must be a list of arguments'],
  [json({ sets: { all: [{ args: 1 }] } }), 'a.inputs.json:6:5: "args" must be a list.'],
  [
    json({ sets: { all: [{ arg: [1] }] } }),
    'a.inputs.json:6:5: "arg" is not known here. Use one of: name, args,',
  ],
  [json({ sets: { failed: [[]] } }), 'the set "failed" always exists'],
  [
    json({ sets: { all: 'no.csv' } }),
    `a.inputs.json:4:3: no.csv, the set "all", can't be read: there is no such file.`,
  ],
  [json({ function: undefined }), 'a.inputs.json:1:1: there is nothing to run.'],
  [json({ command: ['node'] }), 'a.inputs.json:10:2: give either a function or a command'],
  [
    json({ include: ['lib/*.js'] }),
    'a.inputs.json:10:2: the include matches nothing: no JavaScript or TypeScript file fits "lib/*.js"',
  ],
  [json({ function: './no.js#f' }), `a.inputs.json:2:2: "./no.js" can't be loaded: there is no such file`],
  [json({ function: './a.js#g' }), 'a.inputs.json:2:2: a.js exports no function named "g". It exports: f.'],
  [json({ function: './a.js#toString' }), 'a.js exports no function named "toString".'],
  [
    json({ nodeArgs: ['--no-such-option'] }),
    /a\.inputs\.json:2:2: a\.js can't be loaded: it exited with status 9: .*--no-such-option/,
  ],
  [{ 'a.js': '\nexports.f = (x => x;' }, /^a\.js:2:\d+: a\.js can't be loaded: SyntaxError: Expected "\)"/],
  [
    { 'a.js': `export * from './b.mjs';`, 'b.mjs': '\n\nexport const = 1;' },
    /^b\.mjs:3:\d+: a\.js can't be loaded: SyntaxError/,
  ],
  [
    { 'a.js': `\nimport { no } from './b.mjs'; export const f = no;`, 'b.mjs': '' },
    /^a\.js:2.*does not provide an export named 'no'/,
  ],
  [
    { 'a.js': `require('./b');`, 'b.ts': '\nconst x: = 1;' },
    /^b\.ts:2:\d+: a\.js can't be loaded: SyntaxError/,
  ],
  [
    { 'a.js': `\nrequire('no-such-package');` },
    /^a\.js:2: a\.js can't be loaded: Error: Cannot find module 'no-such-package'/,
  ],
  [{ 'a.js': `\nthrow new Error('no database');` }, /^a\.js:2: a\.js can't be loaded: Error: no database/],
  [{ 'a.js': 'process.exit(0);' }, "a.inputs.json:2:2: a.js can't be loaded: it exited"],
  [
    { ...json({ function: './b.ts#f' }), 'b.ts': '', 'tsconfig.json': { extends: './no.json' } },
    /tsconfig can't be read.*no\.json/,
  ],
  [
    json({ function: undefined, command: ['no-such-program'] }),
    `"no-such-program" can't be started: there is no such program`,
  ],
  [
    json({ function: undefined, command: ['node', 'no.js'] }),
    `a.inputs.json:11:3: "no.js" can't be run: there is no such file`,
  ],
  [json({ function: undefined, command: ['node a.js'] }), '"command" takes one word an item'],
  [
    { ...json({ function: undefined, command: ['node', 'a.js'] }), 'a.js': '\nif (' },
    /^a\.js:2:\d+: syntax error/,
  ],
  [{ 'a.inputs.ts': '\nexport default {' }, /^a\.inputs\.ts:2:\d+: syntax error/],
  [{ 'a.inputs.ts': '\nnull!.x;' }, /^a\.inputs\.ts:2: a\.inputs\.ts can't be loaded: TypeError/],
  [
    { 'a.inputs.ts': 'export const run = () => 1;\nexport const sets = {\n all: [] };' },
    'a.inputs.ts:3:7: "all" is an empty set.',
  ],
])('case %# is refused with file, place and cause', async (files, message) => {
  const cwd = project({ ...json({}), 'a.js': SOURCE, ...files });
  const file = 'a.inputs.ts' in files ? 'a.inputs.ts' : 'a.inputs.json';
  const error = await api.profile({ cwd, file }).catch((error) => error);
  expect(error.name).toBe('UsageError');
  expect(error.message).toMatch(message);
  expect(api.listProfiles({ cwd })).toEqual([]);
});

test('a refusal exits with status 2 and leaves the previous profile as it was', async () => {
  const { cwd } = await profiled({ ...json({}), 'a.js': SOURCE });
  const stored = () => readFileSync(join(cwd, '.path-spectra/a.profile'));
  const before = stored();
  writeFiles(cwd, { 'a.js': 'exports.f = (' });
  for (const args of [
    ['a.inputs.json'],
    ['no.inputs.json'],
    ['a.inputs.json', '--shard', '3/2'],
    ['a.inputs.json', '--only', 'no'],
  ]) {
    expect(cli(cwd, ['profile', '--json', ...args])).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(/^path-spectra: .*\n$/),
    });
  }
  expect(stored()).toEqual(before);
});

test("a target that can't load in one input's environment fails that input alone", async () => {
  const { verdicts } = await profiled({
    ...json({ sets: { all: [{ name: 'without' }, { name: 'with', env: { NEEDED: '1' } }] } }),
    'a.js': `if (!process.env.NEEDED) throw new Error('set NEEDED');\n${SOURCE}`,
  });
  expect(verdicts).toEqual({ without: "can't be loaded: Error at a.js:1: set NEEDED", with: 'passed' });
});

test.each([
  [['profile', 'a.inputs.json', '--store', ''], "can't be empty"],
  [['profile', 'a.inputs.json', '--shard', '1/99999999999'], 'at most 99999 shards'],
  [['profile', 'a.inputs.json', '--only', 'f'], 'Names are like: f(1).'],
  [['profile', 'a.js'], 'there are no "sets"'],
  [['merge', 'a.js/store'], 'there is no such store'],
  [['import', 'a.js/v8'], 'there is no such file'],
  [['instrument', 'a.js', 'a.inputs.json/out'], "the copy can't be written"],
])('%j is bad usage', (args, cause) => {
  const { status, stderr } = cli(project({ ...json({}), 'a.js': SOURCE }), args);
  expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
});

test('files past the limits are refused in a small heap', () => {
  const listing = (inputs) => `{ "function": "./a.js#f", "sets": { "all": [${inputs}] } }`;
  const cwd = project({
    'a.js': SOURCE,
    'values.inputs.json': listing(`[${'1,'.repeat(5e6)}]`),
    'errors.inputs.json': listing('x,'.repeat(5e6)),
    'listed.inputs.json': listing('1,'.repeat(200_001)),
    'rows.inputs.json': { ...GOOD, sets: { all: 'rows.csv' } },
    'rows.csv': '1,2\n'.repeat(3e6),
    'bytes.inputs.json': '',
  });
  truncateSync(join(cwd, 'bytes.inputs.json'), 65 * 2 ** 20);
  const env = { ...process.env, NODE_OPTIONS: '--max-old-space-size=200' };
  for (const [name, cause] of Object.entries({
    values: 'more than 1,000,000 keys and values',
    errors: 'syntax error',
    listed: 'more than 200,000 inputs',
    rows: 'more than 200,000 inputs',
    bytes: 'larger than 64 MB',
  })) {
    const { status, stderr } = cli(cwd, ['profile', `${name}.inputs.json`], { env });
    expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
  }
});

test('checking a text gives every fault with its range, and the outline gives the names of a profile', () => {
  const text = '{ "function": "a#f", "isolate": 1,\n  "sets": { "all": [[1], 2] } }';
  expect(api.checkInputsText(text).map(({ line, start, end }) => [line, text.slice(start, end)])).toEqual([
    [1, '"isolate"'],
    [2, '2'],
  ]);
  expect(api.outlineInputsText(text)).toEqual([]);
  expect(api.outlineInputsText(JSON.stringify(GOOD))).toEqual([{ name: 'f(1)', set: 'all', line: 1 }]);
});

test('any damage to an inputs file gives faults inside its text, never an exception', () => {
  const text = readFileSync(join(ROOT, 'examples/year-2000/year-2000.inputs.json'), 'utf8');
  const edit = fc.tuple(
    fc.nat(text.length),
    fc.nat(20),
    fc.oneof(fc.json(), fc.string(), fc.constantFrom('"', '{', ']', '/*', '"__proto__"')),
  );
  fc.assert(
    fc.property(fc.array(edit, { maxLength: 3 }), (edits) => {
      const damaged = edits.reduce(
        (rest, [at, length, added]) => rest.slice(0, at) + added + rest.slice(at + length),
        text,
      );
      const problems = api.checkInputsText(damaged);
      for (const { start } of problems) expect(start).toBeLessThanOrEqual(damaged.length);
      expect(api.outlineInputsText(damaged).length > 0 && problems.length > 0).toBe(false);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('the JSON schema is current; `node scripts/inputs-schema.mjs` writes it', () => {
  expect(JSON.parse(readFileSync(join(ROOT, 'schemas/inputs.schema.json'), 'utf8'))).toEqual(
    api.inputsJsonSchema(),
  );
});
