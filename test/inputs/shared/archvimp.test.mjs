import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sharedStateOf } from '../../../src/analysis/shared/summary';
import { readArchvimp } from '../../../src/inputs/shared/archvimp';
import { cli, cliJson, project, writeFiles } from '../../support';

const fixture = (name) => readFileSync(join(import.meta.dirname, 'fixtures/greenhouse', name), 'utf8');
const FILES = { variables: 'shared.txt', trace: 'trace.txt', paths: 'paths.txt' };
const SAMPLE = Object.fromEntries(Object.values(FILES).map((name) => [name, fixture(name)]));
const ARGS = Object.entries(FILES).flatMap(([option, name]) => [`--${option}`, name]);

const read = async (changes = {}, files = FILES) =>
  sharedStateOf(await readArchvimp(project({ ...SAMPLE, ...changes }), files));
const flagsOf = ({ variables }) =>
  Object.fromEntries(
    variables.map(({ name, accesses }) => [
      name,
      Object.fromEntries(accesses.map(({ thread, kind }) => [thread, kind])),
    ]),
  );
const named = (items, name) => items.find((item) => item.name === name);

test('the command flags every access of the sample', () => {
  const dir = project(SAMPLE);
  const state = cliJson(dir, ['shared', ...ARGS]);
  expect(flagsOf(state)).toEqual(JSON.parse(fixture('truth.json')).variables);
  expect(state.hazards).toEqual([]);
  expect(cli(dir, ['shared', ...ARGS]).stdout).toMatch(
    /Condition Only +ventLoop \(9315586\) +in adjust +greenhouse\.c:48 +decides greenhouse\.c:47-52/,
  );
});

test('without a log nothing is condition-only', async () => {
  const flags = flagsOf(await read({}, { ...FILES, paths: undefined }));
  expect([flags.alarm[22751903], flags['climate.humidity'][9315586]]).toEqual(['write', 'read']);
});

test('threads and data are grouped as in ArchViMP', async () => {
  const { components, threads, elements, accessGroups, functionGroups, decisions, types } = await read();
  expect(named(components, 'sensorLoop').threads).toEqual(['18230441', '22751903']);
  expect(threads.filter(({ isMain }) => isMain).map(({ id }) => id)).toEqual(['4100217']);
  expect(named(elements, 'climate')).toMatchObject({
    members: ['climate.humidity', 'climate.temp'],
    accesses: [
      { component: 'sensorLoop', kind: 'write' },
      { component: 'ventLoop', kind: 'read' },
    ],
  });
  expect(Object.fromEntries(accessGroups.map(({ name, members }) => [name, members.join(' ')]))).toEqual({
    Input_ventLoop: '51200448 alarm climate target',
    Output_main: '51200448 target',
    Output_sensorLoop: '51200448 alarm climate',
    Process_main: 'alarm samples ventOpen',
    Process_sensorLoop: 'samples',
    Process_ventLoop: 'ventOpen',
  });
  expect(functionGroups.map(({ name, members }) => [name, members.length])).toEqual([
    ['adjust', 4],
    ['storeReading', 3],
  ]);
  expect(named(decisions, 'greenhouse.c:47-52')).toMatchObject({
    members: ['climate.humidity', 'climate.temp', 'ventOpen'],
    accesses: [{ component: 'ventLoop', kind: 'process' }],
  });
  expect(named(types, 'DOUBLE;CONSTANT;').members).toHaveLength(3);
});

test('components with equal sets share a group, and one name may have two addresses', async () => {
  const row = (thread, operation, name, address) => `0,${thread},${operation},${name},${address},,,,0`;
  const trace = [
    row(1, 'FUNCTIONCALL', 'worker', 0),
    row(2, 'FUNCTIONCALL', 'logger', 0),
    row(1, 'LOAD', '', 8),
    row(2, 'LOAD', '', 16),
  ];
  const state = await read(
    { 'shared.txt': 'level,8,INT;\nlevel,16,INT;\n,24,INT;', 'trace.txt': trace.join('\n') },
    { ...FILES, paths: undefined },
  );
  expect(flagsOf(state)).toEqual({ level: { 1: 'read', 2: 'read' }, 24: {} });
  expect(state.accessGroups.map(({ name }) => name)).toEqual(['Input_logger-worker']);
});

test.each([
  ['CRLF', (text) => text.replace(/\r?\n/g, '\r\n')],
  ['LF with no last newline', (text) => text.replace(/\r?\n/g, '\n').trimEnd()],
  ['blank rows and no braces', (text) => text.replace(/\r?\n/g, '\n\n,,,\n').replace(/[{}]/g, '')],
  [
    'a byte order mark and a header',
    (text, name) =>
      `\uFEFF${name === 'shared.txt' ? 'variable name,address,type' : 'Timestamp,Thread'}\r\n${text}`,
  ],
])('%s changes nothing', async (_, change) => {
  expect(
    await read(Object.fromEntries(Object.entries(SAMPLE).map(([name, text]) => [name, change(text, name)]))),
  ).toEqual(await read());
});

test.each([
  ['shared.txt', 'level,{0x10},INT;', 'the address "{0x10}" is not a decimal number'],
  ['trace.txt', '09:41,1,LOAD,x,8', 'expected 9 fields'],
  ['trace.txt', '09:41,1,FETCH,x,8,,,a.c,1', 'the operation "FETCH"'],
  ['trace.txt', '09:41,1,LOAD,x,8,,,a.c,ten', 'the line "ten"'],
  ['trace.txt', 'x'.repeat(200_000), 'a row may have 65536 characters at most'],
  ['paths.txt', 'Function,main', 'this row must come under a "Thread" row'],
  ['paths.txt', 'Thread,main,7', 'the thread "7" is not in the trace'],
  ['paths.txt', 'logicalDecision,START(a);,END(4)', 'expected logicalDecision'],
])('a malformed row of %s is named by its line: %#', async (name, row, reason) => {
  const [first, ...rest] = SAMPLE[name].split('\n');
  await expect(read({ [name]: [first, '', row, ...rest].join('\n') })).rejects.toThrow(
    `${name}:3: ${reason}`,
  );
});

test('a damaged file is read, or refused by name', async () => {
  const dir = project();
  const damage = fc.tuple(
    fc.constantFrom(...Object.values(FILES)),
    fc.nat(9000),
    fc.nat(60),
    fc.constantFrom('', ',', '\n', '{', 'Thread,', '0x', '\r'),
  );
  await fc.assert(
    fc.asyncProperty(damage, async ([name, place, length, text]) => {
      const at = place % SAMPLE[name].length;
      writeFiles(dir, {
        ...SAMPLE,
        [name]: SAMPLE[name].slice(0, at) + text + SAMPLE[name].slice(at + length),
      });
      await readArchvimp(dir, FILES).then(sharedStateOf, (error) =>
        expect(error.place.line).toBeGreaterThan(0),
      );
    }),
    { seed: 9, numRuns: 150 },
  );
});

test.each([
  ['shared.txt', 'the list has no variables'],
  ['trace.txt', 'the trace has no rows'],
])('an empty %s is refused', async (name, reason) => {
  await expect(read({ [name]: '' })).rejects.toThrow(`${name}: ${reason}`);
});

test('a trace that names too much is refused at that row', async () => {
  const list = Array.from({ length: 200_001 }, (_, address) => `cell,${address},INT;\n`).join('');
  await expect(read({ 'shared.txt': list })).rejects.toThrow(
    'shared.txt:200001: there are more than 200,000 distinct',
  );
});

test('a million rows are read in a small heap', () => {
  const rows = Array.from(
    { length: 1000 },
    (_, index) =>
      `09:41:17:647,${index % 2},${index % 2 ? 'LOAD' : 'STORE'},,51200064,DOUBLE;,${index},greenhouse.c,${index % 50}\r\n`,
  );
  const dir = project({ ...SAMPLE, 'trace.txt': rows.join('').repeat(1000) });
  const { stdout } = cli(dir, ['shared', '--json', ...ARGS.slice(0, 4)], {
    env: { ...process.env, NODE_OPTIONS: '--max-old-space-size=32' },
  });
  expect(flagsOf(JSON.parse(stdout)).target).toEqual({ 0: 'write', 1: 'read' });
});
