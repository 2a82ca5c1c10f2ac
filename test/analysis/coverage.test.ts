import { expect, test } from 'vitest';
import { countFiles, countUnit } from '../../src/analysis/counts';
import { coverageOf } from '../../src/analysis/coverage';
import { cumulativeCoverage } from '../../src/analysis/cumulative';
import { MEASURES, percent } from '../../src/analysis/figures';
import { lineRuns } from '../../src/analysis/line-runs';
import { inputsForCoverage, inputsOfSet } from '../../src/analysis/sets';
import { manyIfs, profiled, THREE_IFS } from './profiled';

const percents = ({ statements, branches, paths }) => [statements, branches, paths].map(percent);

test('three ifs: statements are covered by one input, branches by two, and paths lag', () => {
  const { profile } = profiled(THREE_IFS, {
    first: [[true, true, true]],
    rest: [
      [false, false, false],
      [false, true, true],
    ],
  });
  expect(cumulativeCoverage(profile).map(percents)).toEqual([
    [100, 50, 12.5],
    [100, 100, 25],
    [100, 100, 37.5],
  ]);
  const { total, functions } = coverageOf(profile);
  expect(percents(total)).toEqual([100, 100, 37.5]);
  expect(functions.map(({ name }) => name)).toEqual(['(module)', 'f']);
  expect(functions[1]).toMatchObject({ line: 1, calls: 3, paths: { covered: 3, total: 8 } });
  expect(total.functions).toEqual({ covered: 1, total: 1 });
  expect(total.lines).toEqual({ covered: 5, total: 5 });

  expect(percents(coverageOf(profile, inputsForCoverage(profile, 'first')).total)).toEqual([100, 50, 12.5]);
  expect(() => inputsOfSet(profile, 'frist')).toThrow(/no set is named "frist".*first \(1\), rest \(2\)/);
  expect(() => inputsOfSet(profile, 'failed')).toThrow('the set "failed" is empty');

  const [{ unit, number }] = profile.paths.filter((path) => path.unit === 1);
  const takenBack = countUnit(profile.files[0].units[unit], [[number, -1]]);
  expect([takenBack.calls, ...takenBack.arms, ...takenBack.statements].every((count) => count === 0)).toBe(
    true,
  );
});

test("functions with 2^40 and 2^200 paths don't swamp the project's figure", () => {
  const source = `function f(a) { return a ? wide('101') : 0; }\n${manyIfs('wider', 200)}\n${manyIfs('wide', 40)}`;
  const { total, functions, notes } = coverageOf(profiled(source, { all: [[true], [false]] }).profile);
  expect(functions.find(({ name }) => name === 'wide').paths).toEqual({ covered: 1, total: 2 ** 40 });
  expect(total.paths).toEqual({ covered: 2 + 1, total: 2 + 32 + 32 });
  expect(notes).toEqual([expect.stringMatching(/^wider \(f.js:2\).*in pieces/)]);
});

test('each cumulative row equals the coverage of the inputs so far', () => {
  const source = `${manyIfs('wide', 6)}
function check(n) { if (n % 3 === 0) throw new Error('three'); }
function f(n) {
  try {
    if (n % 2) check(n);
    for (let i = 0; i < n % 4; i++) check(n + i + 1);
  } catch {
    return -1;
  } finally {
    wide(n.toString(2).padStart(6, '0'));
  }
  return n;
}`;
  const { profile } = profiled(
    source,
    { all: Array.from({ length: 70 }, (_, n) => [n % 64]) },
    { isolate: false },
  );
  const rows = cumulativeCoverage(profile);
  expect(rows).toHaveLength(70);
  for (const row of rows) {
    const soFar = profile.inputs.filter(({ kind }, index) => kind === 'background' || index <= row.input);
    const { total } = coverageOf(profile, soFar);
    for (const measure of MEASURES) expect(row[measure]).toEqual(total[measure]);
  }
});

test('counts are per call, per round and per line', () => {
  const source = `function f(n) {
  let sum = 0;
  // Adds up.
  for (let i = 0; i < n; i++) {
    sum += i % 2
      ? 10
      : Math.max(
          1,
        );
  }
  return sum;
}`;
  const { profile } = profiled(source, { few: [[0], [1]], many: [[5]] });
  const counts = countFiles(profile, profile.inputs)(0)[1];
  expect(counts.calls).toBe(3);
  expect(counts.statements).toEqual([3, 3, 3, 6, 3]);

  const runs = (line) => lineRuns(profile, { file: 'f.js', line });
  const countsAt = (line) => runs(line).inputs.map(({ count }) => count);
  expect([1, 5, 6, 7, 8].map(countsAt)).toEqual([[1, 1, 1], [1, 5], [2], [1, 3], [1, 3]]);
  expect(runs(3)).toMatchObject({ hasCode: false, inputs: [] });
  expect(runs(5).sets).toEqual([
    { name: 'few', inputs: 1, of: 2, count: 1 },
    { name: 'many', inputs: 1, of: 1, count: 5 },
    { name: 'passed', inputs: 2, of: 3, count: 6 },
  ]);
});
