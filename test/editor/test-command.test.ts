import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testNameOf } from '../../src/editor/analyst/test-name';
import { asScript, findTestCommand, narrowedTo } from '../../src/editor/running/test-command';
import { Store } from '../../src/profile/store';
import { cli, project, ROOT } from '../support';

const commandFor = (manifest, files = {}) => findTestCommand(project({ 'package.json': manifest, ...files }));

test.each([
  ['jest --watch', 'jest'],
  ['jest --watchAll=true --coverage', 'jest --coverage'],
  ['vitest watch src', 'vitest run src'],
  ['vitest -w', 'vitest'],
  ['mocha -w test && eslint .', 'mocha test && eslint .'],
  ['node --test --watch --watch-path=src', 'node --test'],
  ['react-scripts test', 'react-scripts test --watchAll=false'],
  ['npm run lint && npm run unit -- --bail', 'npm run lint && jest --bail'],
])('`%s` runs once, as `%s`', (script, once) => {
  const scripts = { test: script, lint: 'eslint .', unit: 'jest --watch' };
  expect(commandFor({ scripts })).toEqual(asScript(once));
});

test.each(['jest -w 2', 'jest --watchAll=false', 'mocha --watch-files src', 'vitest', 'npm run test'])(
  '`%s` is left to the package manager',
  (script) => {
    expect(commandFor({ scripts: { test: script } })).toEqual(['npm', 'test']);
  },
);

test('the lock file tells the package manager', () => {
  expect(commandFor({ scripts: { test: 'jest' } }, { 'pnpm-lock.yaml': '' })).toEqual(['pnpm', 'test']);
});

test('without a script, an installed runner will do', () => {
  const scripts = { test: 'echo "Error: no test specified" && exit 1' };
  expect(commandFor({ scripts, devDependencies: { vitest: '4' } })).toEqual(asScript('vitest run'));
  expect(commandFor({ scripts })).toBeUndefined();
});

test('a byte order mark is no obstacle, and a broken package.json is named', () => {
  expect(commandFor('\ufeff{ "scripts": { "test": "jest" } }')).toEqual(['npm', 'test']);
  expect(() => commandFor('{ "scripts": ')).toThrow(/package\.json: /);
});

const BODY = `const log = (name) => require('node:fs').appendFileSync('ran.txt', name + ';');
describe('sums', () => { for (const name of ['a + "$b"', 'a - "$b"', 'a + "$b" too']) it(name, () => log(name)); });`;
const MOCHA = join(ROOT, 'node_modules/mocha/bin/mocha.js');

test.each([
  ['node:test, directly', ['node', '--test', 'a.test.js'], "const { describe, it } = require('node:test');"],
  ['node:test, in a script', ['npm', 'test'], "const { describe, it } = require('node:test');"],
  ['node:test, without --test', ['node', 'a.test.js'], "const { describe, it } = require('node:test');"],
  [
    'node:test, in a script without --test',
    ['npm', 'run', 'bare'],
    "const { describe, it } = require('node:test');",
  ],
  ['Mocha', ['node', MOCHA, 'a.test.js'], ''],
])('one test is picked out for debugging under %s', (_, command, header) => {
  const scripts = { test: 'node --test a.test.js', bare: 'node a.test.js' };
  const cwd = project({
    'package.json': { scripts },
    'a.js': 'exports.a = 1;',
    'a.test.js': `require('./a');${header}${BODY}`,
  });
  expect(cli(cwd, ['run', '--', ...command]).status).toBe(0);
  const profile = new Store({ cwd }).read();
  const index = profile.inputs.findIndex(({ name }) => name.endsWith('a + "$b"'));
  rmSync(join(cwd, 'ran.txt'));

  const [program, ...args] = narrowedTo(testNameOf(profile, index), cwd, command);
  execFileSync(program, args, { cwd });
  expect(readFileSync(join(cwd, 'ran.txt'), 'utf8')).toBe('a + "$b";');
});
