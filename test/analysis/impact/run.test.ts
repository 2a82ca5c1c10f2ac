import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runnerProject } from '../../hooks/runners/support';
import { project } from '../../support';
import { api, edit, essenceOf, names, spectra } from './support';

const LIBRARY = {
  'price.js': `function price(n, member) {
  if (member) return n - 1;
  for (const fee of [1, 2]) n += fee;
  if (n > 10) return n * 2;
  return n;
}
const label = (n) => 'no. ' + n;
module.exports = { price, label };
`,
  'other.js': 'exports.twice = (n) => 2 * n;\n',
};

const RUNNERS = {
  'node:test': { command: ['node', '--test'], header: "const { it } = require('node:test');" },
  mocha: { command: ['mocha', '*.test.js'] },
  jest: { command: ['jest', '-i'] },
  vitest: { command: ['vitest', 'run', '--globals'] },
};

function testFile(header, module, checks) {
  const tests = Object.entries(checks).map(
    ([name, check]) =>
      `it('${name}', () => { require('fs').appendFileSync('ran.log', '${name}\\n'); require('assert').ok(${check}); });`,
  );
  return [header, `const lib = require('./${module}');`, ...tests].join('\n');
}

function runAffected(dir) {
  rmSync(join(dir, 'ran.log'), { force: true });
  const { status, stdout, stderr } = spectra(dir, 'impact', '--run', '--json');
  expect(stdout, stderr).not.toBe('');
  return { ...JSON.parse(stdout), exit: status };
}

test.each(Object.entries(RUNNERS))(
  '%s runs only the affected tests, and the profile is as after a full run',
  (_, { command, header = '' }) => {
    const dir = runnerProject({
      ...LIBRARY,
      'price.test.js': testFile(header, 'price', {
        member: 'lib.price(5, true) === 4',
        small: 'lib.price(1) === 4',
        edge: 'lib.price(7) === 10',
        label: "lib.label(1) === 'no. 1'",
      }),
      'other.test.js': testFile(header, 'other', { twice: 'lib.twice(2) === 4' }),
    });
    expect(spectra(dir, 'run', '--', ...command).status).toBe(0);
    edit(dir, {
      'price.js': [
        'function price',
        '// Prices.\nconst SPARE = 1;\nfunction spare() {}\nfunction price',
        'if (n > 10)',
        'if (n < 0) return 0;\n  if (n >= 10)',
        "'no. ' + n",
        '`no. ${n}`',
      ],
      'new.test.js': testFile(header, 'other', { zero: 'lib.twice(0) === 0' }),
    });

    const result = runAffected(dir);
    expect(readFileSync(join(dir, 'ran.log'), 'utf8').trim().split('\n').sort()).toEqual([
      'edge',
      'label',
      'small',
      'zero',
    ]);
    expect(result.exit).toBe(1);
    const [failure] = result.failures;
    expect(names(result.failures)).toEqual(['edge']);
    expect(failure.changes.map(({ id }) => result.changes.find((change) => change.id === id).name)).toEqual([
      'price',
    ]);
    expect(failure.parting).toMatchObject({
      file: 'price.js',
      line: 8,
      function: 'price',
      before: ['false'],
    });
    expect(api.impact({ cwd: dir })).toMatchObject({ changes: [], affected: [{ name: 'edge' }], total: 6 });

    spectra(dir, 'run', '--profile', 'full', '--', ...command);
    expect(essenceOf(dir, 'run')).toEqual(essenceOf(dir, 'full'));
  },
);

test('drops deleted tests, moves to edited comments without running, and recovers from a file that did not load', () => {
  const { command, header } = RUNNERS['node:test'];
  const dir = project({
    ...LIBRARY,
    'price.test.js': testFile(header, 'price', { member: 'lib.price(5, true) === 4' }),
    'other.test.js': testFile(header, 'other', { twice: 'lib.twice(2) === 4' }),
  });
  spectra(dir, 'run', '--', ...command);
  edit(dir, { 'other.test.js': null, 'price.js': ['function', '/* Moved. */ function'] });
  expect(runAffected(dir)).toMatchObject({ exit: 0, ran: 0, affected: [] });
  spectra(dir, 'run', '--profile', 'full', '--', ...command);
  expect(essenceOf(dir, 'run')).toEqual(essenceOf(dir, 'full'));

  const undo = edit(dir, { 'price.js': ['module.exports', "throw new Error('no');\nmodule.exports"] });
  const broken = runAffected(dir);
  expect(broken.exit).toBe(1);
  expect(broken.failures[0].changes).toHaveLength(1);
  edit(dir, undo);
  expect(runAffected(dir)).toMatchObject({ exit: 0, ran: 1, failures: [] });
  expect(essenceOf(dir, 'full')).toEqual(essenceOf(dir, 'run'));
});

test('a cancelled run leaves the profile as it was', async () => {
  const { command, header } = RUNNERS['node:test'];
  const dir = project({
    ...LIBRARY,
    'other.test.js': testFile(header, 'other', { twice: 'lib.twice(2) === 4' }),
  });
  spectra(dir, 'run', '--', ...command);
  const stored = readFileSync(join(dir, '.path-spectra/run.profile'));
  edit(dir, { 'other.js': ['2 * n', 'n + n'] });
  const controller = new AbortController();
  const running = api.runAffected({ cwd: dir, signal: controller.signal, stdout: 'stderr' });
  controller.abort();
  await expect(running).rejects.toThrow(/abort/i);
  expect(readFileSync(join(dir, '.path-spectra/run.profile')).equals(stored)).toBe(true);
});

const INPUTS = {
  function: './price.js#price',
  sets: {
    members: [{ name: 'member', args: [5, true], expect: 4 }],
    guests: [
      { name: 'small', args: [1], expect: 4 },
      { name: 'edge', args: [7] },
      { name: 'large', args: [20], expect: 46 },
    ],
  },
};

test('runs the affected inputs of an inputs file', () => {
  const dir = project({ ...LIBRARY, 'price.inputs.json': INPUTS });
  spectra(dir, 'profile', 'price.inputs.json');
  edit(dir, {
    'price.js': ['return n * 2', '{ n++; return n * 2; }', 'const label', 'const SPARE = 1;\nconst label'],
  });
  const result = runAffected(dir);
  expect(result).toMatchObject({
    exit: 0,
    ran: 1,
    affected: [{ name: 'large' }],
    failures: [{ name: 'large', was: 'passed' }],
  });
  spectra(dir, 'profile', 'price.inputs.json', '--profile', 'full');
  expect(essenceOf(dir, 'price')).toEqual(essenceOf(dir, 'full'));
  const stored = api.openProfile({ cwd: dir, profile: 'price' });
  expect(stored.inputs.filter(({ kind }) => kind === 'input').map(({ name }) => name)).toEqual([
    'member',
    'small',
    'edge',
    'large',
  ]);
  expect(stored.sets).toEqual(['members', 'guests']);

  edit(dir, { 'price.js': ['{ price, label }', '{ price: label, label }'] });
  expect(api.impact({ cwd: dir }).affected).toHaveLength(4);
});

test('runs again the commands of a profile without tests', () => {
  const dir = project({
    ...LIBRARY,
    'main.js': "console.log(require('./price').price(5, process.argv[2] === 'member'));",
    'notes.txt': '',
  });
  for (const set of ['member', 'guest']) spectra(dir, 'run', '--set', set, '--', 'node', 'main.js', set);
  edit(dir, { 'price.js': ['n - 1', 'n - 2'] });
  const { stdout } = spectra(dir, 'impact', '--run');
  expect(stdout).toMatch(/^3\nRan 1 input/);
  expect(api.impact({ cwd: dir })).toMatchObject({ changes: [], total: 2 });
  edit(dir, { 'notes.txt': 'It may be read.' });
  expect(api.impact({ cwd: dir }).affected).toHaveLength(2);
});

test('finds a small subset, and the order that gains coverage fastest', () => {
  const dir = project({ ...LIBRARY, 'price.inputs.json': INPUTS });
  spectra(dir, 'profile', 'price.inputs.json');
  const listed = (...args) => JSON.parse(spectra(dir, 'impact', '--json', ...args).stdout);
  for (const criterion of ['statements', 'branches', 'paths']) {
    const subset = listed('--subset', criterion);
    expect(names(subset.inputs)).toEqual(['large', 'member', 'small']);
    expect(subset.covered).toBe(
      JSON.parse(spectra(dir, 'coverage', '--json').stdout).total[criterion].covered,
    );
  }
  expect(listed('--order', 'statements').inputs.map(({ gain }) => gain)).toEqual([5, 1, 1, 0]);
});

function committed(dir) {
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', ...args], {
      cwd: dir,
      encoding: 'utf8',
    });
  git('init', '--quiet');
  git('add', '*.js');
  git('commit', '--quiet', '--message', 'Start');
  return git;
}

test('compares with a revision, also for inputs that still pass', async () => {
  const dir = project({ ...LIBRARY, 'price.inputs.json': INPUTS });
  const git = committed(dir);
  spectra(dir, 'profile', 'price.inputs.json');
  edit(dir, { 'price.js': ['  if (member)', '  if (n < 0) return 0;\n  if (member)', 'n > 10', 'n >= 10'] });
  const status = git('status', '--short');
  const result = await api.compareBase({ cwd: dir, base: 'HEAD' });
  expect(result.inputs).toMatchObject([{ name: 'edge', before: 'passed', after: 'passed', divergence: 0 }]);
  expect(result.divergences).toMatchObject([
    { file: 'price.js', line: 5, function: 'price', inputs: ['edge'], before: ['false'] },
  ]);
  expect(git('status', '--short')).toBe(status);

  await expect(api.compareBase({ cwd: dir, base: 'nowhere' })).rejects.toThrow(
    '"nowhere" is no git revision',
  );
});

test("compares today's tests with a revision that lacks them", () => {
  const dir = runnerProject(LIBRARY);
  committed(dir);
  edit(dir, {
    'price.js': ['  for (', '  if (n === 1) n++;\n  for ('],
    'price.test.js': testFile('', 'price', {
      member: 'lib.price(5, true)',
      small: 'lib.price(1)',
      large: 'lib.price(20)',
    }),
  });
  spectra(dir, 'run', '--', 'node_modules/.bin/mocha', '*.test.js');
  const { stdout } = spectra(dir, 'compare', '--base', 'HEAD');
  expect(stdout).toContain('1 of 3 inputs went differently than at HEAD');
  expect(stdout).toMatch(/small +passed +price.js:3 in price: `n === 1` true/);
});
