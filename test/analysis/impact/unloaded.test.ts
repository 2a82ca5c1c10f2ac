import { expect, test } from 'vitest';
import { runnerProject } from '../../hooks/runners/support';
import { impactOf, names, spectra } from './support';

const UNLOADED = [
  'benchmarks/run.js',
  'examples/lib.js',
  'scripts/release.js',
  'scripts/words.js',
  'docs/demo.js',
];
const FILES = {
  'package.json': { scripts: { bench: 'node benchmarks/run.js', release: 'node scripts/release.js' } },
  ...Object.fromEntries(
    UNLOADED.map((file) => [file, "require('../lib');\nrequire('../scripts/words');\nglobalThis.size = 1;"]),
  ),
  'scripts/used.js': 'exports.two = () => 2;',
  'lib.js': 'exports.one = () => 1;',
};
const TESTS = `const { one } = require('./lib');
const { two } = require('./scripts/used');
it('one', () => void one());
it('two', () => void two());`;
const selected = (dir, file, change) => names(impactOf(dir, { [file]: change }).affected);

test.each([
  ['node', ['--test'], "const { it } = require('node:test');\n"],
  ['mocha', ['a.test.js'], ''],
  ['jest', ['-i'], ''],
])('%s: a script or an example that no test loads selects nothing', (command, args, header) => {
  const dir = runnerProject({ ...FILES, 'a.test.js': header + TESTS });
  expect(spectra(dir, 'run', '--', command, ...args).status).toBe(0);
  for (const file of UNLOADED)
    for (const change of [['1', '2'], ['1', '('], null])
      expect.soft(selected(dir, file, change), `${file} ${change}`).toEqual([]);
  expect(selected(dir, 'scripts/used.js', ['2', '3'])).toEqual(['two']);
});

test('nor does it for an inputs file', () => {
  const inputs = { function: './lib.js#one', sets: { all: [{ name: 'one', args: [] }] } };
  const dir = runnerProject({ ...FILES, 'lib.inputs.json': inputs });
  expect(spectra(dir, 'profile', 'lib.inputs.json').status).toBe(0);
  for (const file of UNLOADED) expect.soft(selected(dir, file, ['1', '2']), file).toEqual([]);
});

test("what the runner's configuration loads selects all tests", () => {
  const dir = runnerProject({
    ...FILES,
    'a.test.js': TESTS,
    'vitest.config.mjs': `import { plugin } from './tools/plugin.mjs';
export default {
  plugins: [plugin],
  test: { globals: true, globalSetup: ['scripts/start.mjs'], coverage: { exclude: ['tools/spare.mjs'] } },
};`,
    'tools/plugin.mjs':
      "import { name } from '../scripts/name.mjs';\nexport const plugin = { name, size: 1 };",
    'tools/spare.mjs': 'export const size = 1;',
    'scripts/name.mjs': "export const name = 'no. 1';",
    'scripts/start.mjs':
      "import { port } from '../tools/port.mjs';\nexport default () => void (process.env.PORT = port() + 1);",
    'tools/port.mjs': 'export const port = () => 1;',
  });
  expect(spectra(dir, 'run', '--', 'vitest', 'run', '--pool=threads').status).toBe(0);
  for (const file of ['tools/plugin.mjs', 'scripts/name.mjs', 'scripts/start.mjs', 'tools/port.mjs'])
    expect.soft(selected(dir, file, ['1', '2']), file).toEqual(['one', 'two']);
  for (const file of ['tools/spare.mjs', ...UNLOADED])
    expect.soft(selected(dir, file, ['1', '2']), file).toEqual([]);
});
