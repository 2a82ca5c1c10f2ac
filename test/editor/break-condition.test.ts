import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { compareSets } from '../../src/analysis/compare';
import { breakCondition } from '../../src/editor/analyst/break-condition';
import { Store } from '../../src/profile/store';
import { cliJson, project } from '../support';

const HEADS = ['n > 2', 'n && n !== 1', 'Math.abs(n) > 2', 'n++ > 2', '(n as number) > 2', 'n! > 2'];

test('a breakpoint waits for the diverging outcome, where asking has no side effects', () => {
  const cwd = project({
    'a.ts': [
      ...HEADS.map((head, index) => `function f${index}(n) {\n  if (${head}) return 1;\n}`),
      `export const all = (n) => [${HEADS.map((_, index) => `f${index}(n)`)}];`,
    ].join('\n'),
    'a.inputs.json': { function: './a.ts#all', sets: { low: [[1]], high: [[5]] } },
  });
  cliJson(cwd, ['profile', 'a.inputs.json']);
  const profile = new Store({ cwd }).read();
  const { divergences } = compareSets(profile, 'low', 'high');
  const conditionsFor = (set) => {
    const input = profile.inputs.findIndex(({ sets }) => sets.includes(set));
    return HEADS.map((_, index) =>
      breakCondition(profile, divergences, { input, file: 0, line: 3 * index + 2 }),
    );
  };

  const stops = (condition) =>
    condition && [{ n: 1 }, { n: 5 }, {}].map((scope) => runInNewContext(condition, scope));
  const waits = [false, true, true];
  expect(conditionsFor('high').map(stops)).toEqual([
    waits,
    waits,
    undefined,
    undefined,
    undefined,
    undefined,
  ]);
  expect(conditionsFor('low').filter(Boolean)).toEqual([]);
});
