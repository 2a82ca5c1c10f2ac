// Jest and Vitest load code by themselves, and some of their pools run it in a context of its own.
import { expect, test } from 'vitest';
import { runnerProject, userEnvironment } from '../../hooks/runners/support';
import { cli } from '../../support';

const bank = (exported, type = '') => `let balance${type} = 0;
async function deposit(amount${type}) {
  const old = balance;
  await null;
  balance = old + amount;
  return balance;
}
let visits = 0;
async function visit() { await null; return ++visits; }
const twice = (box) => box.n * 2;
${exported} { deposit, visit, twice };
`;
const TESTS = `
test('together', async () => { expect(await Promise.all([deposit(1), deposit(2)])).toEqual([1, 2]); });
test('no wait within', async () => { expect(await Promise.all([visit(), visit()])).toEqual([1, 2]); });
test('its text runs elsewhere', () => expect(new Function('return ' + twice)()({ n: 2 })).toBe(4));
`;

function sharedUnder(dir, ...command) {
  const { status, stdout, stderr } = cli(dir, ['shared', '--json', '--', ...command], {
    env: userEnvironment(dir),
  });
  expect(status, stderr).toBe(0);
  const { hazards, variables, notes } = JSON.parse(stdout);
  return {
    hazards: hazards.map(
      ({ variable, read, write }) => `${variable} ${read.file}:${read.line}-${write.line}`,
    ),
    variables: variables.map(({ name }) => name).sort(),
    notes,
  };
}

const found = (file) => ({ hazards: [`balance ${file}:3-5`], variables: ['balance', 'visits'], notes: [] });

test('Jest, in its own process and in workers', () => {
  const tests = `const { deposit, visit, twice } = require('./bank');${TESTS}`;
  const dir = runnerProject({ 'bank.js': bank('module.exports ='), 'a.test.js': tests, 'b.test.js': tests });
  expect(sharedUnder(dir, 'jest', '--no-cache', '--maxWorkers=2')).toEqual(found('bank.js'));
  expect(sharedUnder(dir, 'jest', '--runInBand')).toEqual(found('bank.js'));
});

test.each(['forks', 'threads', 'vmThreads'])('Vitest with %s', (pool) => {
  const dir = runnerProject({
    'bank.ts': bank('export', ': number'),
    'bank.test.ts': `import { expect, test } from 'vitest'; import { deposit, visit, twice } from './bank';${TESTS}`,
  });
  expect(sharedUnder(dir, 'vitest', 'run', `--pool=${pool}`, 'bank.test.ts')).toEqual(found('bank.ts'));
});

test('a test file whose mocks are hoisted keeps them', () => {
  const dir = runnerProject({
    'bank.js': bank('export'),
    'rate.js': 'export const rate = 1;',
    'bank.test.js': `import { expect, test, vi } from 'vitest';
      import { deposit, visit, twice } from './bank';
      import { rate } from './rate';
      vi.mock('./rate', () => ({ rate: 2 }));
      test('mocked', () => expect(rate).toBe(2));${TESTS}`,
  });
  expect(sharedUnder(dir, 'vitest', 'run', 'bank.test.js')).toEqual({
    ...found('bank.js'),
    notes: ['bank.test.js ran without probes: they would keep its mocks from being hoisted.'],
  });
});

test("Atomics in Jest's sandbox order it with a worker", () => {
  const dir = runnerProject({
    'sum.js': `const { Worker, isMainThread, workerData } = require('node:worker_threads');
      if (!isMainThread) { workerData[1] = 42; Atomics.store(workerData, 0, 1); }
      module.exports = async () => {
        const cells = new Int32Array(new SharedArrayBuffer(8));
        new Worker(__filename, { workerData: cells });
        while (Atomics.load(cells, 0) === 0);
        return cells[1];
      };`,
    'sum.test.js': `test('sum', async () => expect(await require('./sum')()).toBe(42));`,
  });
  expect(sharedUnder(dir, 'jest')).toEqual({ hazards: [], variables: ['cells'], notes: [] });
});
