import { expect, test } from 'vitest';
import { cli, project } from '../support';
import { Store } from '../../src/profile/store';

const PRODUCT = ['bin/cli.js', 'main.js', 'packages/docs/index.js', 'src/bench.js', 'src/examples/a.js'];
const BESIDE_IT = [
  'benchmark.js',
  'benchmarks/a.js',
  'examples/a/index.js',
  'gulpfile.js',
  'packages/docs/bench/a.js',
  'scripts/release.js',
  'src/a.bench.ts',
  'src/a.stories.tsx',
  'website/page.js',
];

function counted(flags, script = 'main.js') {
  const dir = project({
    'package.json': {},
    'packages/docs/package.json': {},
    ...Object.fromEntries([...PRODUCT, ...BESIDE_IT].map((name) => [name, 'void 0;'])),
  });
  expect(cli(dir, ['run', ...flags, '--', 'node', script]).status).toBe(0);
  return new Store({ cwd: dir })
    .read()
    .files.map(({ path }) => path)
    .sort();
}

test('benchmarks, examples and the like are not counted as uncovered', () => {
  expect(counted([])).toEqual(PRODUCT);
});

test('they count once they load', () => {
  expect(counted([], 'benchmarks/a.js')).toEqual(['benchmarks/a.js', ...PRODUCT]);
});

test.each([
  ['examples', 'examples/a/index.js'],
  ['benchmark.js', 'benchmark.js'],
  ['**/bench/*', 'packages/docs/bench/a.js'],
  ['**/*.stories.*', 'src/a.stories.tsx'],
])('--include %s finds %s', (glob, file) => {
  expect(counted(['--include', glob])).toEqual([file]);
});
