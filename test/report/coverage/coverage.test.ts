import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { createCoverageMap } from 'istanbul-lib-coverage';
import { expect, test } from 'vitest';
import { settingsJsonSchema } from '../../../src/report/coverage/settings-schema';
import { cumulativeTable } from '../../../src/report/coverage/tables';
import { damaged } from '../../damaged';
import { api } from '../../inputs/file/support';
import { SHOP, succeed } from '../../profile/sample';
import { cli, cliJson, project, ROOT, writeFiles } from '../../support';

const FILES = {
  'shop.js': SHOP,
  'lib/whole.js': 'exports.a = 1;\n',
  'lib/unloaded.js': 'exports.b = () => 2;\n',
};
const COMMAND = ['--', 'node', '-r', './lib/whole.js', 'shop.js'];
const MEASURES = ['statements', 'branches', 'functions', 'lines'];

function recorded(files = {}) {
  const dir = project(FILES);
  succeed(dir, ['run', ...COMMAND]);
  writeFiles(dir, files);
  return dir;
}

test('every reporter gives the same figures, from the profile alone', () => {
  const dir = recorded();
  rmSync(join(dir, 'shop.js'));
  const { total } = cliJson(dir, ['coverage']);
  const reporters = 'overview,text,json,json-summary,lcov,cobertura,clover,html,markdown';
  const { stdout } = succeed(dir, ['coverage', '--reporter', reporters, '--out', 'out']);
  const read = (name) => readFileSync(join(dir, 'out', name), 'utf8');
  const summary = JSON.parse(read('coverage-summary.json')).total;
  delete summary.branchesTrue;

  expect(
    createCoverageMap(JSON.parse(read('coverage-final.json')))
      .getCoverageSummary()
      .toJSON(),
  ).toMatchObject(summary);
  for (const measure of MEASURES) {
    const { covered, total: all } = total[measure];
    expect(covered).toBeLessThan(all);
    expect(summary[measure]).toMatchObject({ covered, total: all });
    for (const text of [stdout, read('coverage-summary.md')])
      expect(text).toContain(`${summary[measure].pct}% (${covered}/${all})`);
    for (const page of ['index.html', 'lcov-report/index.html'])
      expect(read(page)).toContain(`>${covered}/${all}<`);
  }
  const row = stdout.split('\n').find((line) => /^All files +\|/.test(line))!;
  expect(row.split('|').slice(1, 5).map(Number)).toEqual(MEASURES.map((measure) => summary[measure].pct));
  const lcov = (key) =>
    [...read('lcov.info').matchAll(new RegExp(`^${key}:(\\d+)`, 'gm'))].reduce((sum, [, n]) => sum + +n, 0);
  expect(['BR', 'FN', 'L'].map((key) => ({ covered: lcov(`${key}H`), total: lcov(`${key}F`) }))).toEqual(
    MEASURES.slice(1).map((measure) => total[measure]),
  );
  expect(read('cobertura-coverage.xml')).toContain(
    `branches-valid="${total.branches.total}" branches-covered="${total.branches.covered}"`,
  );
  expect(read('clover.xml')).toContain(
    `methods="${total.functions.total}" coveredmethods="${total.functions.covered}"`,
  );

  const page = read(
    read('index.html')
      .match(/href="([^"]+\/index\.html)"/g)!
      .map((href) => href.slice(6, -1).replace('index', 'shop.js'))
      .find((name) => existsSync(join(dir, 'out', name)))!,
  );
  expect(page).toMatch(/title="statement not covered" > *throw new Error/);
  expect(read('base.css')).toContain('.cstat-no');
  const names = read('lcov.info')
    .split('end_of_record')
    .find((record) => record.includes('SF:shop.js'))!
    .match(/^FN:.*/gm)!
    .map((line) => line.split(',')[1]);
  expect(new Set(names).size).toBe(names.length);
});

test("a file's name stays text in pages, XML and Markdown", () => {
  const dir = project({ 'R&D/<img src=x>|.js': 'exports.a = 1;\n', 'main.js': '1;\n' });
  succeed(dir, ['run', '-r', 'html,cobertura,clover,markdown', '--', 'node', 'main.js']);
  const read = (name) => readFileSync(join(dir, 'coverage', name), 'utf8');
  const folder = existsSync(join(dir, 'coverage/R&D')) ? 'R&D' : `${dir.split('/').at(-1)}/R&D`;
  for (const name of [
    `${folder}/index.html`,
    `${folder}/<img src=x>|.js.html`,
    'cobertura-coverage.xml',
    'clover.xml',
  ]) {
    expect(read(name)).not.toMatch(/<img|R&D/);
  }
  expect(read('coverage-summary.md')).toContain('R\\&D/\\<img src=x\\>\\|.js');
});

test('--set counts one set, and --json keeps stdout for the document', () => {
  const dir = project(FILES);
  succeed(dir, ['run', '--set', 'small', '--', 'node', 'lib/whole.js']);
  succeed(dir, ['run', '--set', 'large', '--', 'node', 'shop.js']);
  const { total, cumulative } = cliJson(dir, ['coverage', '--set', 'small', '--reporter', 'text']);
  expect([total.statements.covered, cumulative.length]).toEqual([1, 1]);
  expect(cli(dir, ['coverage', '--set', 'tiny'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('small (1), large (1)'),
  });
});

test('a long cumulative table keeps the inputs that added most, and the last', () => {
  const rows = Array.from({ length: 5000 }, (_, index) => {
    const ratio = { covered: 1 + Number(index >= 70) + 5 * Number(index >= 4000), total: 10 };
    return { name: `input ${index}`, outcome: 'passed', statements: ratio, branches: ratio, paths: ratio };
  });
  const table = cumulativeTable(rows as any, 25);
  expect(table.rows.slice(1).map((row) => row.slice(0, 2))).toEqual([
    ['   1  input 0', '10%'],
    ['  71  input 70', '20%'],
    ['4001  input 4000', '70%'],
    ['5000  input 4999', '70%'],
  ]);
  expect(table.omitted).toContain('4,997 added nothing');
});

test('a missed threshold exits with 1 and says where', () => {
  const dir = recorded();
  const check = (...args) => cli(dir, ['coverage', ...args]);
  const { covered, total } = cliJson(dir, ['coverage']).total.paths;
  const exact = Math.floor((covered / total) * 10_000) / 100;
  expect(check('--paths', `${exact}`, '--lines', '50').status).toBe(0);
  expect(check('--paths', `${exact + 0.01}`)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`all files: ${exact}% of paths`),
  });
  expect(check('--lines', '50', '--per-file')).toMatchObject({
    status: 1,
    stderr: 'path-spectra: lib/unloaded.js: 0% of lines (0 of 1) is below the threshold of 50%.\n',
  });
  expect(check('--100', '--json').status).toBe(1);
  for (const bad of [
    ['--lines', '101'],
    ['--lines', '9,5'],
    ['--reporter', 'pdf'],
    ['-r', 'json', '--out', 'shop.js'],
  ]) {
    expect(check(...bad).status).toBe(2);
  }
});

test("run reports and checks in one go, and a command's own failure comes first", () => {
  const dir = project(FILES);
  expect(cli(dir, ['run', '--reporter', 'lcov', '--lines', '100', ...COMMAND]).status).toBe(1);
  expect(readFileSync(join(dir, 'coverage/lcov.info'), 'utf8')).toContain('SF:shop.js');
  expect(cli(dir, ['run', '--lines', '100', '--', 'node', '-e', 'process.exit(7)']).status).toBe(7);
});

test('settings come from package.json or their own file, and the command line wins', () => {
  const settings = {
    extends: './base.json',
    include: ['lib'],
    reporters: ['text'],
    thresholds: { lines: 60 },
  };
  const dir = project({
    ...FILES,
    'package.json': { devDependencies: { 'path-spectra': '1' }, 'path-spectra': settings },
    'base.json':
      '\uFEFF// Shared\r\n{ "thresholds": { "lines": 1, "groups": { "lib/whole.js": { "lines": 100 } }, }, }',
  });
  const run = cli(dir, ['run', ...COMMAND]);
  expect(run).toMatchObject({ status: 1, stdout: '' });
  expect(run.stderr).toMatch(/% Stmts[^]*all files: 50% of lines/);
  expect(cli(dir, ['coverage', '--lines', '50']).status).toBe(0);
  expect(cli(dir, ['coverage', '--no-thresholds']).status).toBe(0);
  writeFiles(dir, { 'path-spectra.json': { thresholds: { groups: { 'lib/un*': { functions: 1 } } } } });
  expect(cli(dir, ['coverage'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('lib/un*: 0% of functions'),
  });
});

test('bad settings are refused with their place', () => {
  const dir = recorded();
  for (const [text, message] of [
    ['{\n  "thresholds": { "line": 1 }\n}', 'path-spectra.json:2:19: "line" is not known here'],
    ['{ "thresholds": { "lines": 101 } }', 'a percentage from 0 to 100'],
    ['{ "include": "src" }', '"include" must be a list'],
    ['{ "out": "a"\n  "include": [] }', 'path-spectra.json:2:3: syntax error'],
    ['{ "extends": "path-spectra.json" }', 'extend themselves'],
    ['{ "extends": "gone.json" }', "gone.json: the settings can't be read"],
    ['{ "thresholds": { "groups": { "renamed": { "lines": 1 } } } }', '"renamed" matches no profiled file'],
  ]) {
    writeFiles(dir, { 'path-spectra.json': text });
    expect(cli(dir, ['coverage'])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  }
});

test('any value in the settings is used or refused, never a crash', () => {
  const cwd = recorded();
  const limits = { lines: 50, perFile: true };
  const whole = {
    extends: 'base.json',
    reporters: ['text'],
    thresholds: { ...limits, groups: { lib: limits } },
  };
  writeFiles(cwd, { 'base.json': { thresholds: { paths: 1 } } });
  fc.assert(
    fc.property(damaged(whole), fc.boolean(), (settings, isInManifest) => {
      const file = isInManifest ? 'package.json' : 'path-spectra.json';
      writeFiles(cwd, { [file]: JSON.stringify(isInManifest ? { 'path-spectra': settings } : settings) });
      try {
        expect(api.coverage({ cwd, ...api.readSettings({ cwd, file }) }).files).toHaveLength(3);
      } catch (error) {
        expect(error).toMatchObject({ name: 'UsageError' });
      }
    }),
    { seed: 4, numRuns: 300 },
  );
});

test('the committed schema is that of the reader', async () => {
  const committed = JSON.parse(readFileSync(join(ROOT, 'schemas/settings.schema.json'), 'utf8'));
  expect(committed).toEqual(settingsJsonSchema());
});

test('long tables keep the functions with the most left to cover', () => {
  const files = Array.from({ length: 30 }, (_, size) => [
    `f${size + 10}.js`,
    'exports.a++;\n'.repeat(size + 1),
  ]);
  const dir = project(Object.fromEntries(files));
  succeed(dir, ['run', '--', 'node', 'f39.js']);
  const named = (...args) => [...new Set(cli(dir, ['coverage', ...args]).stdout.match(/f\d+(?=\.js:\d)/g))];
  expect(named()).toEqual(Array.from({ length: 25 }, (_, row) => `f${row + 14}`));
  expect(named('--full')).toHaveLength(30);
});

test('a report made while the command ran equals one made from the stored profile', () => {
  const dir = project({ ...FILES, 'wait.cjs': 'setTimeout(() => require("./lib/unloaded.js").b(), 400);' });
  const reporters = ['-r', 'json', '-r', 'lcovonly'];
  succeed(dir, ['run', ...reporters, '--out', 'early', '--', 'node', '-r', './wait.cjs', 'shop.js']);
  succeed(dir, ['coverage', ...reporters, '--out', 'late']);
  for (const name of ['coverage-final.json', 'lcov.info'])
    expect(readFileSync(join(dir, 'early', name), 'utf8')).toBe(
      readFileSync(join(dir, 'late', name), 'utf8'),
    );
});
