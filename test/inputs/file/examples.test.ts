import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliJson, project, ROOT } from '../../support';

function example(name, extension) {
  const cwd = project();
  cpSync(join(ROOT, 'examples', name), cwd, {
    recursive: true,
    filter: (path) => !path.endsWith('.path-spectra'),
  });
  return { cwd, result: cliJson(cwd, ['profile', `${name}.inputs.${extension}`]) };
}

test('three ifs: statements are covered by one input, branches by two, and paths still not by three', () => {
  const { cwd } = example('three-ifs', 'json');
  const names = cliJson(cwd, ['inputs']).inputs.map(({ name }) => name);
  const figures = [1, 2, 3].map((count) => {
    cliJson(cwd, [
      'profile',
      'three-ifs.inputs.json',
      ...names.slice(0, count).flatMap((name) => ['--only', name]),
    ]);
    const { statements, branches, paths } = cliJson(cwd, ['coverage']).total;
    return [statements, branches, paths].map(({ covered, total }) => (100 * covered) / total);
  });
  expect(figures).toEqual([
    [100, 50, 12.5],
    [100, 100, 25],
    [100, 100, 37.5],
  ]);
});

test('year 2000: the same statements and branches, but a path that only later dates take', () => {
  const { only, divergences } = cliJson(example('year-2000', 'json').cwd, ['compare']);
  expect(only).toMatchObject({
    '1900s': { statements: 0, branches: 0 },
    '2000s': { statements: 0, branches: 0, paths: 2 },
  });
  expect(divergences).toMatchObject([
    {
      file: 'customer.js',
      line: 10,
      function: 'describe',
      counts: { '1900s': 0, '2000s': 2 },
      prefix: [
        { line: 5, outcome: 'true' },
        { line: 10, outcome: 'true' },
      ],
      inputs: ['doctor in 2001', 'teacher in 2001'],
    },
  ]);
});

test('an HTTP handler: every request gets its answer, and each bad one parts at its own check', () => {
  const { cwd, result } = example('http-handler', 'ts');
  expect(result).toMatchObject({ passed: 7, failed: 0 });
  const { divergences } = cliJson(cwd, ['compare']);
  expect(Object.fromEntries(divergences.map(({ inputs, line }) => [inputs, line]))).toEqual({
    'wrong method': 20,
    'broken body': 23,
    'unknown item': 28,
    'too much coffee': 29,
  });
});
