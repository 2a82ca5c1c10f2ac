import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { compareSets } from '../../src/analysis/compare';
import { breakpointsFor } from '../../src/editor/analyst/breakpoints';
import { Store } from '../../src/profile/store';
import { cliJson, project } from '../support';

/** Each body runs for `n` of 1, 2, 3, 4 in one set, and with 5 or 6 among those in the other. */
const LOOP_BODIES = {
  plain: 'if (n > 4) out.push(n);',
  call: 'if (Math.abs(n) > 4)\nout.push(n);',
  sideEffect: 'let m = n;\nif (m++ > 4)\nout.push(n);',
  noElse: 'if (Math.abs(n) < 5)\nout.push(n);\nout.push(0);',
  secondOperand: 'if (n &&\nn > 4)\nout.push(n);',
  ternary: 'out.length = n > 4 ? 1 : 0;',
  switched: 'switch (n) {\ncase 6:\nout.push(n);\nbreak;\ndefault:\nout.push(0);\n}',
  combination: 'if (Math.abs(n) > 2)\nout.push(n);\nif (n % 4 === 2)\nout.push(0);',
  combinedCalls: 'if (Math.abs(n) > 2) {\nout.push(n);\n}\nif (Math.abs(n % 4) === 2) {\nout.push(0);\n}',
  earlierTernary: 'const size = n > 2 ? 1 : 0;\nif (n % 4 === 2)\nout.push(size);',
  innerLoop: 'let left = n;\nwhile (left > 4)\nleft -= 9;',
};
const FUNCTIONS = {
  ...Object.fromEntries(
    Object.entries(LOOP_BODIES).map(([name, body]) => [
      name,
      `const out = [];\nfor (const n of list) {\n${body}\n}`,
    ]),
  ),
  recursive: `const [n, ...rest] = list;
    let size = 0;
    if (Math.abs(n) > 2) size++;
    if (rest.length > 0) exports.recursive(rest);
    if (n % 4 === 2) size++;`,
  laterRound: `let seen = 0;
    for (const n of list) {
      if (n % 5 === 1) seen++;
    }`,
};

/** Sets the breakpoints in V8, and prints the line and `n` of each function's first stop. */
const DEBUGGER = `const session = new (require('node:inspector').Session)();
session.connect();
session.post('Debugger.enable');
const stops = {};
let current;
session.on('Debugger.paused', ({ params: { callFrames: [{ callFrameId, location }] } }) =>
  session.post('Debugger.evaluateOnCallFrame', { callFrameId, expression: 'n' }, (_, { result }) => {
    stops[current] ??= { n: result.value, line: location.lineNumber };
  }));
for (const each of JSON.parse(process.argv[2])) session.post('Debugger.setBreakpointByUrl', { urlRegex: 'all.js$', ...each });
const { all, ...functions } = require('./all.js');
for (current in functions) functions[current](JSON.parse(process.argv[3]));
console.log(JSON.stringify(stops));`;

test('the debugger first stops on the pass that diverges', () => {
  const source = [
    ...Object.entries(FUNCTIONS).map(([name, body]) => `exports.${name} = (list) => {\n${body}\n};`),
    `exports.all = (list) => [${Object.keys(FUNCTIONS).map((name) => `exports.${name}(list)`)}];`,
  ].join('\n');
  const list = [1, 2, 3, 6, 2, 4];
  const cwd = project({
    'all.js': source,
    'debug.js': DEBUGGER,
    'all.inputs.json': { function: './all.js#all', sets: { low: [[[1, 2, 3, 2, 4]]], high: [[list]] } },
  });
  cliJson(cwd, ['profile', 'all.inputs.json']);
  const profile = new Store({ cwd }).read();
  const input = profile.inputs.findIndex(({ sets }) => sets.includes('high'));
  const { divergences } = compareSets(profile, 'low', 'high');
  const firsts = Object.keys(FUNCTIONS).map((name) =>
    divergences.find((each) => each.function.endsWith(name)),
  );
  const breakpoints = firsts.flatMap(({ pathIds, span, fileIndex }) =>
    breakpointsFor(profile, input, profile.paths[pathIds[0]], span).map(({ offset, condition }) => {
      const { line, column } = profile.files[fileIndex].lines.positionAt(offset);
      return { lineNumber: line - 1, columnNumber: column, condition };
    }),
  );

  const args = ['debug.js', JSON.stringify(breakpoints), JSON.stringify(list)];
  const stops = JSON.parse(execFileSync(process.execPath, args, { cwd, encoding: 'utf8' }));
  const lines = source.split('\n');
  const seen = Object.entries(stops).map(([name, { n, line }]) => [name, `${n}: ${lines[line].trim()}`]);
  expect(Object.fromEntries(seen)).toEqual({
    plain: '6: if (n > 4) out.push(n);',
    call: '6: out.push(n);',
    sideEffect: '6: out.push(n);',
    noElse: '6: out.push(0);',
    secondOperand: '6: if (n &&',
    ternary: '6: out.length = n > 4 ? 1 : 0;',
    switched: '6: out.push(n);',
    combination: '6: if (n % 4 === 2)',
    combinedCalls: '6: out.push(0);',
    earlierTernary: '6: if (n % 4 === 2)',
    innerLoop: '6: while (left > 4)',
    recursive: '6: if (n % 4 === 2) size++;',
    laterRound: '6: if (n % 5 === 1) seen++;',
  });
});
