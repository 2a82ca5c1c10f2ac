import { expect, test } from 'vitest';
import { compareSets } from '../../src/analysis/compare';
import { comparisonText } from '../../src/report/compare-text';
import { manyIfs, profiled, THREE_IFS } from '../analysis/profiled';
import { cli, cliJson, project } from '../support';

const textOf = (profile, a, b, options?) => comparisonText(profile, compareSets(profile, a, b), options);

test('compare shows the place, the decisions, the evidence and what the other set did', () => {
  const { cwd } = profiled(THREE_IFS, {
    old: [
      [1, 0, 0],
      [0, 1, 0],
    ],
    new: [[1, 0, 0], { name: 'both', args: [1, 1, 0] }],
    same: [[1, 0, 0]],
  });
  expect(cli(cwd, ['compare']).stdout).toContain(`Comparing "new" (2 inputs) against "old" (2 inputs)
  Only "new" ran: 0 statements, 0 branches, 1 path
  Only "old" ran: 0 statements, 1 branch, 1 path

1. f.js:3 in f
   1 of 2 "new" inputs and none of 2 "old" take \`b\` true after \`a\` true

     1 | function f(a, b, c) {
     2 |   if (a) globalThis.a = 1;
   > 3 |   if (b) globalThis.b = 1;
       |       ^
     4 |   if (c) globalThis.c = 1;
     5 |   return 0;

   Decisions, from the call:
     line 2  a  true  <- together with this
     line 3  b  true  <- parts here

   Evidence:  1 of 2 against 0 of 2 ("new" against "old")
   Inputs:    both
   Instead:   1 of 2 in "old" came the same way and took \`b\` false

Suspect lines
`);
  expect(cli(cwd, ['compare', 'old', 'same']).stdout).toMatch(/No divergence.*\nValues can still differ/);
  expect(cliJson(cwd, ['compare', 'same', 'old'])).toMatchObject({
    sets: ['same', 'old'],
    divergences: [{ line: 2 }],
  });

  for (const [args, message] of [
    [['old'], 'two sets or none'],
    [['old', 'old'], 'two different sets'],
    [['old', 'newer'], 'no set is named "newer"'],
    [['passed', 'failed'], 'the set "failed" is empty'],
    [['old', 'new', '--base', 'HEAD'], 'takes no set names'],
  ]) {
    expect(cli(cwd, ['compare', ...args])).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  }
});

test('the JSON is the whole comparison, however long', () => {
  const { cwd, profile } = profiled(manyIfs('f', 250), { a: [['0']], b: [['1']] });
  const printed = cliJson(cwd, ['compare']);
  expect(printed.suspects).toHaveLength(252);
  expect(printed).toEqual(compareSets(profile, 'a', 'b'));
});

test('a long prefix is told by the steps that matter', () => {
  const bits = (...set) => Array.from({ length: 16 }, (_, bit) => Number(set.includes(bit))).join('');
  const { profile } = profiled(manyIfs('f', 16), { a: [[bits(1)], [bits(13)]], b: [[bits(1, 13)]] });
  const text = textOf(profile, 'a', 'b');
  expect(text).toContain("take `bits[13] === '1'` true after `bits[1] === '1'` true and 12 other decisions");
  expect(text).toMatch(/line 4 +bits\[1\] === '1' +true +<- together with this\n +… 7 decisions\n/);
});

test("users' text can't reach the terminal as escapes, and notes are shown", () => {
  const escape = '\x1b]0;title\x07\x9b2J';
  const { cwd, profile } = profiled(`function f(a) {\n  if (a === '${escape}') throw new Error(a);\n}`, {
    [`a${escape}`]: [['']],
    [`b${escape}`]: [{ name: `two\nlines${escape}`, args: [escape] }],
  });
  profile.notes.push(`careful${escape}`);
  const text = textOf(profile, ...profile.sets);
  expect(text).toContain('Note: careful\\u001b]0;title');
  for (const output of [text, cli(cwd, ['inputs']).stdout, cli(cwd, ['inputs', '--at', 'f.js:2']).stdout]) {
    expect(output).toContain('\\u001b');
    expect(output.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  }
});

test('the suspects come first when the divergences are rates, or lie elsewhere and are shown by few', () => {
  const source = `function pad(n) {
  for (let left = n; left > 0; left--) globalThis.padding = left;
  if (n < 0) globalThis.negative = true;
}
function f(cents, n) {
  pad(n);
  if (cents % 2) return Math.floor(cents / 2);
  return cents / 2;
}`;
  const { profile } = profiled(source, {
    usual: [
      [2, 2],
      [4, 2],
      [6, 2],
      [8, 2],
      [1, 2],
    ],
    slow: [
      [3, 500],
      [5, 2],
      [7, 2],
    ],
    mixed: [
      [3, -1],
      [5, 2],
      [7, 2],
      [9, 2],
      [11, 2],
    ],
    negative: [
      [2, -1],
      [4, -1],
      [6, 2],
    ],
  });
  const headings = (set) => textOf(profile, 'usual', set).match(/^(Suspect lines|Di.*|1\. \S+)/gm);
  expect(headings('slow')).toEqual(['Suspect lines', 'Differences in rate', '1. f.js:2']);
  expect(headings('mixed')).toEqual(['Suspect lines', 'Divergences, which may be incidental', '1. f.js:2']);
  expect(headings('negative')).toEqual(['1. f.js:2', 'Suspect lines']);
  expect(compareSets(profile, 'usual', 'mixed')).toMatchObject({
    startWith: 'suspects',
    suspects: { 0: { line: 7 } },
  });
});

test('a profile that cannot answer says what to do instead', () => {
  const dir = project({
    'main.js': 'process.exitCode = 1;',
    'shop.js': 'let sold = 0;\nsetTimeout(() => sold++);',
  });
  cli(dir, ['run', '--', process.execPath, 'main.js']);
  expect(cli(dir, ['compare'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('compare --base'),
  });
  cli(dir, ['shared', 'shop.js']);
  for (const command of ['coverage', 'impact']) {
    expect(cli(dir, [command])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('holds no counts'),
    });
  }
});
