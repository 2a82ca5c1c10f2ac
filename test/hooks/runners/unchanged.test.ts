/** Features of Jest and Vitest that depend on the text of the source, or on what a cache holds. */
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { brief, record } from './recording';
import { runnerProject, userEnvironment } from './support';

const BABEL = {
  presets: [
    ['@babel/preset-env', { targets: { node: 'current' } }],
    ['@babel/preset-react', { runtime: 'automatic' }],
  ],
};

const SOURCE = {
  'src/price.js': `import { rate } from './rate.js';\nexport function price(net) { return net * rate(); }`,
  'src/rate.js': `export function rate() { return 2; }`,
  'src/auto.js': `export function auto() { return 'real'; }`,
  'src/delay.js': `export function delay(then) { setTimeout(function fire() { then(Date.now()); }, 1000); }`,
  'src/Counter.jsx': `import { useState } from 'react';
export function Counter() {
  const [count, setCount] = useState(0);
  function add() { setCount(count + 1); }
  return <button onClick={add}>{count > 0 ? <b>{count}</b> : 'none'}</button>;
}`,
};

const tests = (head, api, factory) => ({
  'test/features.test.js': `${head}
import { price } from '../src/price.js';
import { auto } from '../src/auto.js';
import { delay } from '../src/delay.js';
import { mocked } from '../src/mocks.js';
${api}.mock('../src/rate.js', () => ({ rate: () => 3 }));
${api}.mock('../src/auto.js');
test('hoisted mock', () => { expect(price(2)).toBe(6); });
test('automatic mock', () => { expect(auto()).toBeUndefined(); });
test('mock in the source', () => { expect(mocked()).toBe('factory'); });
test('fake timers', () => {
  ${api}.useFakeTimers({ now: 0 });
  const then = ${api}.fn();
  delay(then);
  ${api}.runAllTimers();
  expect(then).toHaveBeenCalledWith(1000);
});
test.each([1, 2])('each %i', (net) => { expect(price(net)).toBe(net * 3); });
test('snapshots', () => { expect(price(1)).toMatchSnapshot(); expect(price(5)).toMatchInlineSnapshot(); });
test('function text', () => { expect(String(delay)).not.toContain('__cov'); });
test.${api === 'jest' ? 'failing' : 'fails'}('expected to fail', () => { expect(price(1)).toBe(0); });
test.todo('some day');`,
  'src/mocks.js': `${head}\nimport { word } from './word.js';\n${factory}\nexport function mocked() { return word(); }`,
  'src/word.js': `export function word() { return 'real'; }`,
  'test/react.test.jsx': `/** @${api === 'jest' ? 'jest' : 'vitest'}-environment jsdom */ ${head}
import { fireEvent, render, screen } from '@testing-library/react';
import { Counter } from '../src/Counter.jsx';
test('clicks', () => {
  render(<Counter />);
  fireEvent.click(screen.getByRole('button'));
  expect(screen.getByRole('button').innerHTML).toBe('<b>1</b>');
});`,
});

const factory = (api) =>
  `${api}.mock('./word.js', () => ({ word: () => (Math.PI > 3 ? 'factory' : 'no') }));`;

const RUNNERS = [
  {
    runner: 'jest',
    command: ['jest', '-i', '--cacheDirectory=node_modules/.cache'],
    files: {
      ...tests('', 'jest', factory('jest')),
      'babel.config.json': BABEL,
    },
  },
  {
    runner: 'vitest',
    command: ['vitest', 'run', '--experimental.fsModuleCache'],
    files: tests(`import { expect, test, vi } from 'vitest';`, 'vi', factory('vi')),
  },
];

describe.for(RUNNERS)('$runner', ({ command, files }) => {
  test('mocks, timers, snapshots and React work, and its cache never mixes plain and probed code', () => {
    const dir = runnerProject({ ...SOURCE, ...files });
    const check = () => {
      const { status, output, inputs } = record(dir, command);
      expect(status, output).toBe(0);
      expect(
        inputs.map(brief).map(([name, outcome, calls]) => [name, outcome, calls.replace(/ word$/, '')]),
      ).toEqual([
        ['hoisted mock', 'passed', 'price'],
        ['automatic mock', 'passed', ''],
        ['mock in the source', 'passed', 'mocked'],
        ['fake timers', 'passed', 'delay fire'],
        ['each 1', 'passed', 'price'],
        ['each 2', 'passed', 'price'],
        ['snapshots', 'passed', 'price'],
        ['function text', 'passed', ''],
        ['expected to fail', 'passed', 'price'],
        ['some day', 'skipped', ''],
        ['clicks', 'passed', 'Counter add'],
      ]);
    };
    check();
    expect(readFileSync(join(dir, 'test/features.test.js'), 'utf8')).toContain('toMatchInlineSnapshot(`15`)');
    // Probes would throw here, having no recorder.
    const plain = spawnSync(command[0], command.slice(1), {
      cwd: dir,
      env: userEnvironment(dir),
      encoding: 'utf8',
    });
    expect(plain.status, plain.stdout + plain.stderr).toBe(0);
    check();
  });
});

test('Jest records files that no transformer takes', () => {
  const dir = runnerProject({
    'package.json': { jest: { transform: {}, cacheDirectory: 'node_modules/.cache' } },
    'lib.js': `exports.one = function one() { return 1; };`,
    'lib.test.js': `test('one', () => { require('./lib.js').one(); });`,
  });
  expect(record(dir, ['jest']).inputs.map(brief)).toEqual([['one', 'passed', 'one']]);
});

test('Jest records ES modules', () => {
  const dir = runnerProject({
    'package.json': {
      type: 'module',
      jest: { transform: {}, cacheDirectory: 'node_modules/.cache' },
      scripts: { test: 'NODE_OPTIONS=--experimental-vm-modules jest' },
    },
    'lib.js': `export function one() { return 1; }`,
    'lib.test.js': `import { one } from './lib.js'; test('one', () => { one(); });`,
  });
  expect(record(dir).inputs.map(brief)).toEqual([['one', 'passed', 'one']]);
});

test("Vitest's projects keep their own runner, and raw imports their text", () => {
  const source = `export function one() { return 1; }`;
  const dir = runnerProject({
    'vitest.config.mjs': `export default { test: { projects: [{ test: { name: 'a' } }, { test: { name: 'b', runner: './test/runner.mjs' } }] } };`,
    'test/runner.mjs': `import { TestRunner } from 'vitest';
      export default class extends TestRunner { onBeforeRunTask(task) { console.log('own runner'); return super.onBeforeRunTask(task); } }`,
    'lib.js': source,
    'lib.test.js': `import { expect, test } from 'vitest'; import { one } from './lib.js'; import text from './lib.js?raw';
      test('one', () => { one(); expect(text).toBe(${JSON.stringify(source)}); });`,
  });
  const { status, output, inputs } = record(dir, ['vitest', 'run', '--reporter=default']);
  expect(status, output).toBe(0);
  expect(output).toContain('own runner');
  expect(inputs.map(brief)).toEqual([
    ['a > one', 'passed', 'one'],
    ['b > one', 'passed', 'one'],
  ]);
});

test('React Compiler still memoizes, and what it takes is named as not recorded', () => {
  const dir = runnerProject({
    'package.json': { jest: { testEnvironment: 'jsdom', cacheDirectory: 'node_modules/.cache' } },
    'babel.config.json': { ...BABEL, plugins: ['babel-plugin-react-compiler'] },
    'src/total.js': `export function total(count) { return [count]; }`,
    'src/Total.jsx': `import { total } from './total.js';\nexport function Total({ count }) { return <b>{total(count)}</b>; }`,
    'src/Free.jsx': `'use no memo';\nexport function Free() { return <i />; }`,
    'total.test.jsx': `import { render } from '@testing-library/react';
      import { Free } from './src/Free.jsx'; import { Total } from './src/Total.jsx';
      test('twice', () => { render(<Free />); render(<Total count={1} />).rerender(<Total count={1} />); });`,
  });
  const { status, output, calls, profile } = record(dir, ['jest']);
  expect(status, output).toBe(0);
  // Without the compiler, the second rendering calls it again.
  expect(calls).toEqual({ total: 1, Free: 1 });
  expect(profile.notes).toEqual([
    expect.stringMatching(/^src\/Total.jsx ran without probes.*React Compiler/),
  ]);
});
