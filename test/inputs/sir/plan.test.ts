import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatMatrix, parseMatrix } from '../../../src/inputs/sir/matrix';
import { SirObject } from '../../../src/inputs/sir/object';
import { parsePlan } from '../../../src/inputs/sir/plan';
import { expandWord, literal, splitShellText } from '../../../src/inputs/sir/shell-words';
import { project } from '../../support';

const SEEDED = { seed: 19_970_922, numRuns: 500 };

const testsOf = (text, file = 'universe') =>
  parsePlan(text.split('\n'), file).tests.map((each) => ({
    ...each,
    args: each.args.map(literal),
    env: each.env(),
  }));

function placeOfFault(parse) {
  try {
    parse();
    return undefined;
  } catch (error: any) {
    if (error.name !== 'UsageError') throw error;
    return error.message;
  }
}

test.each([
  [` -t 'Level 2 <north>'  <night/late`, ['-t', 'Level 2 <north>'], 'night/late'],
  [`< a -x "q\\"\\n" '' b\\ c`, ['-x', 'q"\\n', '', 'b c'], 'a'],
  ['$(id) a;b', ['$(id)', 'a;b'], undefined],
  ['-P[-n  "a   b"] -I [in] -P[c\\]d \\\\e] -C[< not stdin]', ['-n', 'a b', 'c]d', '\\e'], 'in'],
  ['-P[]', [], undefined],
  ["-P['[a-z\\]' < in]", ['[a-z]'], 'in'],
])('the line %s has the words %j', (line, args, stdin) => {
  expect(testsOf(line)).toMatchObject([{ args, stdin }]);
});

test('assignments and blank lines are no tests, and outputs count from 1', () => {
  expect(
    testsOf('-P[a]\n\nsetenv MODE fast one\nCLASSPATH=x\n-B -O[named] -F[made|kept]\n-P[c]'),
  ).toMatchObject([
    { env: {}, output: 't1' },
    {
      env: { MODE: 'fast one', CLASSPATH: 'x' },
      output: 'named',
      background: true,
      moves: [{ from: 'made', to: 'kept' }],
    },
    { env: { MODE: 'fast one' }, output: 't3', place: { line: 6 } },
  ]);
});

test('the newer escapes are for plans that end in .esc', () => {
  expect(testsOf('-P[]\n-P[\\{QUOTE}t \\{TEST}\\{QUOTE} \\[\\]]', 'universe.esc')[1].args).toEqual([
    't 2',
    '[]',
  ]);
  expect(placeOfFault(() => testsOf('-P[[a]', 'u.esc'))).toBe('u.esc:1:4: brackets do not nest: write \\[.');
});

test('one plain line makes the whole plan plain', () => {
  expect(testsOf('-P[a]\n-v').map(({ args }) => args)).toEqual([['-P[a]'], ['-v']]);
});

test.each([
  ['-P[a]\n-P[b] -I[c', 'universe:2:7: the bracket of -I is never closed.'],
  ['-Q[a]', 'universe:1:1: there is no option -Q.'],
  ['-I[a] -I[b]', 'universe:1:7: -I may be given only once.'],
  ['-P[a] b', 'universe:1:7: an option such as -P[...] should come here.'],
  ['-O[../x]', 'universe:1: "../x" is not a file in outputs/.'],
  ['-F[../../object/x|y]', 'universe:1: "../../object/x" is not a file in the object.'],
  ['-F[a/../../../object/x|y]', 'universe:1: "a/../../../object/x" is not a file in the object.'],
  ['-F[a]', 'universe:1: -F takes two files, as in -F[made|kept].'],
  ["a\n\n-t 'b", "universe:3: a ' is never closed."],
  ['a <', 'universe:1: a < must be followed by the name of a file.'],
  ['\n', 'universe: this plan has no tests.'],
])('the plan %j is refused', (text, message) => {
  expect(placeOfFault(() => testsOf(text))).toBe(message);
});

test('a plan past a limit is refused at the line where it passes it', () => {
  const line = 'a'.repeat(100_000);
  expect(placeOfFault(() => testsOf(`a\n${line}a`))).toBe(
    'universe:2: a line may have at most 100,000 characters.',
  );
  expect(placeOfFault(() => testsOf(`${line}\n`.repeat(101)))).toBe(
    'universe:101: a plan may have at most 10,000,000 characters.',
  );
  const read = (text) => {
    const object = new SirObject('.', project({ 'versions/v0/main.cjs': '', 'testplans/universe': text }));
    return object.readLines(object.planFiles()[0]);
  };
  expect(read('a\r\n'.repeat(200_000))).toHaveLength(200_000);
  expect(() => read('a\n'.repeat(200_001))).toThrow(
    'testplans/universe:200001: this file may have at most 200,000 lines.',
  );
});

test('words are split and expanded as by a shell', () => {
  const dir = project({ 'in/a.txt': '', 'in/b.txt': '', 'in/.c.txt': '', 'in/d*': '', 'in/sub/e.txt': '' });
  const pieces = ['a', 'd', '*', ' ', "'*'", '"a b"', '\\*', '.txt', 'sub/', '../in/', "''"];
  const lines = fc
    .sample(fc.array(fc.constantFrom(...pieces), { maxLength: 6 }), SEEDED)
    .map((list) => list.join(''))
    // Shells differ on whether `.*` matches `..`.
    .filter((line) => !/\.txt(\*|'')*\*/.test(line));
  const script = lines.map((line) => `for word in ${line}; do printf '[%s]' "$word"; done; echo`).join('\n');
  const printed = execFileSync('sh', {
    input: script,
    cwd: `${dir}/in`,
    encoding: 'utf8',
    env: { LC_ALL: 'C', PATH: process.env.PATH },
  });
  const ours = lines.map((line) =>
    splitShellText(line)
      .words.flatMap((word) => expandWord(word, `${dir}/in`))
      .map((word) => `[${word}]`)
      .join(''),
  );
  expect(ours).toEqual(printed.split('\n').slice(0, -1));
});

test('any text is a plan or is refused with its file', () => {
  const piece = fc.constantFrom(
    '-P[',
    '-I',
    '-F[',
    '-s[',
    '-B',
    ']',
    '[',
    '\\',
    '{TEST}',
    '|',
    '"',
    "'",
    '<',
    ' ',
    '\n',
    'a',
    '=',
    'setenv ',
  );
  fc.assert(
    fc.property(fc.array(piece), fc.constantFrom('u', 'u.esc'), (list, file) => {
      expect(placeOfFault(() => testsOf(list.join(''), file)) ?? `${file}:`).toMatch(/^u(\.esc)?:/);
    }),
    SEEDED,
  );
});

const MATRIX = [
  '\t2 listversions',
  '2 listtests',
  'unitest0:',
  'v1:',
  'unitest0:',
  'v10:',
  '\t1',
  'v2:',
  '0',
  'unitest1:',
  'v2:',
  '1',
  'v10:',
  '1',
  '',
];

test('a matrix is read by count and by label, and written back', () => {
  const matrix = parseMatrix(MATRIX, 'm');
  expect(matrix).toEqual({
    tests: ['unitest0:', 'v1:'],
    exposing: new Map([
      ['v10', [0, 1]],
      ['v2', [1]],
    ]),
  });
  expect(parseMatrix(formatMatrix(matrix).split('\n'), 'm')).toEqual(matrix);
});

test.each([
  [MATRIX.toSpliced(7, 2), 'm:8: a label such as "v1:" (test 0 has only 1 of its 2 cells)'],
  [MATRIX.with(6, '2'), 'm:7: 0 or 1 for v10 and test 0 should come here, not "2".'],
  [MATRIX.with(9, 'unitest0:'), 'm:10: test 0 is given twice.'],
  [MATRIX.with(10, 'v3:'), 'm:11: v3 is not among the versions'],
  [[...MATRIX, 'unitest2:'], 'm:16: the matrix should end before this'],
  [MATRIX.with(1, '99999999999 listtests'), 'm:15: the matrix ends where test 12'],
])('a malformed matrix is refused with its line (%#)', (lines, message) => {
  expect(placeOfFault(() => parseMatrix(lines, 'm'))).toContain(message);
});

test('a matrix with lines lost or swapped is read or refused with a line', () => {
  fc.assert(
    fc.property(
      fc.nat(14),
      fc.nat(3),
      fc.array(fc.constantFrom(...MATRIX), { maxLength: 3 }),
      (at, lost, added) => {
        expect(placeOfFault(() => parseMatrix(MATRIX.toSpliced(at, lost, ...added), 'm')) ?? 'm:1:').toMatch(
          /^m:\d+:/,
        );
      },
    ),
    SEEDED,
  );
});
