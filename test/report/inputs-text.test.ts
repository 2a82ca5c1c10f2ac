import { join } from 'node:path';
import { expect, test } from 'vitest';
import { profiled } from '../analysis/profiled';
import { cli, cliJson } from '../support';

test('inputs lists every input, or those that ran a line', () => {
  const source = "function f(n) {\n  // Checks.\n  if (n < 0)\n    throw new Error('negative');\n}";
  const { cwd } = profiled(source, {
    numbers: [
      { name: 'one', args: [1] },
      { name: 'minus', args: [-1] },
    ],
  });
  expect(cliJson(cwd, ['inputs']).inputs).toMatchObject([
    { name: 'one', file: 'f.inputs.json', sets: ['numbers', 'passed'], outcome: 'passed' },
    { name: 'minus', sets: ['numbers', 'failed'], outcome: 'failed' },
  ]);
  expect(cli(cwd, ['inputs']).stdout).toMatch(
    /^failed +numbers +minus .*negative\n\n2 inputs: 1 passed, 1 failed\.$/m,
  );

  for (const place of ['./f.js:4', `${join(cwd, 'f.js')}:4:11`]) {
    expect(cliJson(cwd, ['inputs', '--at', place]).inputs).toMatchObject([{ name: 'minus', count: 1 }]);
  }
  expect(cli(cwd, ['inputs', '--at', 'f.js:2']).stdout).toBe('f.js:2 has no code that can run.\n');
  expect(cli(cwd, ['inputs', '--at', 'f.js:6']).stdout).toMatch(
    /^No input ran f.js:6.\nIt ran \d+ times? outside any input/,
  );

  for (const [place, message] of [
    ['f.js', 'takes FILE:LINE'],
    ['src/F.js:1', 'not in the profile "f". Did you mean f.js?'],
    ['f.js:0', 'no line 0'],
    ['f.js:7', 'its lines are 1 to 6'],
  ]) {
    expect(cli(cwd, ['inputs', '--at', place])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  }
});
