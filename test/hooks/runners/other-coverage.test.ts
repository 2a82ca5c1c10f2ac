import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { brief, record } from './recording';
import { runnerProject, userEnvironment } from './support';

const ALL = { statements: 100, branches: 100, functions: 100, lines: 100 };
// Its probes hold a function and branches that never run.
const LIBRARY = 'exports.pick = function pick(a) { return [() => 1][0]() && a ? 1 : 2; };';

test.for([
  ['nyc', 'nyc --reporter=json --check-coverage --functions=100 mocha && nyc check-coverage --branches=100'],
  ['c8', 'c8 --reporter=json --100 mocha && c8 report --reporter=json && c8 check-coverage --100'],
  ['Jest', 'jest --coverage --cacheDirectory=node_modules/.cache'],
  ['Vitest', 'vitest run --globals --coverage --coverage.thresholds.100'],
])('a test script with the coverage of %s passes, and leaves no wrong report', ([tool, script]) => {
  const dir = runnerProject({
    'package.json': { scripts: { test: script }, jest: { coverageThreshold: { global: ALL } } },
    'lib.js': LIBRARY,
    'test/a.test.js': `it('both', () => { [0, 1].map(require('../lib.js').pick); });`,
  });
  const report = join(dir, 'coverage/coverage-final.json');
  expect(spawnSync('npm', ['test'], { cwd: dir, env: userEnvironment(dir) }).status).toBe(0);
  rmSync(report);

  const { status, output, inputs } = record(dir);
  expect([status, existsSync(report)]).toEqual([0, false]);
  expect(output).toContain(`${tool}'s own coverage was off for this run`);
  expect(inputs.map(brief)).toEqual([['both', 'passed', '(anonymous) pick']]);
});
