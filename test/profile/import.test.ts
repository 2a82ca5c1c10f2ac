import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runInNewContext } from 'node:vm';
import { buildSync, transformSync } from 'esbuild';
import fc from 'fast-check';
import { createInstrumenter } from 'istanbul-lib-instrument';
import v8ToIstanbul from 'v8-to-istanbul';
import { expect, test } from 'vitest';
import { damaged } from '../damaged';
import { api } from '../inputs/file/support';
import { cli, cliJson, project, ROOT, writeFiles } from '../support';
import { countsOf, SHOP, succeed } from './sample';

function runUnderV8(dir, ...args) {
  const { status } = spawnSync(process.execPath, args, {
    cwd: dir,
    env: { ...process.env, NODE_V8_COVERAGE: 'v8' },
  });
  expect(status).toBe(0);
}

function v8Script(dir, name) {
  const { result } = JSON.parse(readFileSync(join(dir, 'v8', readdirSync(join(dir, 'v8'))[0]), 'utf8'));
  return result.find(({ url }) => url.endsWith(name));
}

function istanbulData(source, path, inputSourceMap?) {
  const context: any = {};
  runInNewContext(createInstrumenter().instrumentSync(source, path, inputSourceMap), context);
  return context.__coverage__;
}

/** The truth: what our own probes count. */
function recorded(files, ...args) {
  const dir = project(files);
  succeed(dir, ['run', '--', 'node', ...args]);
  return countsOf(dir);
}

test.each([
  ['CommonJS', 'shop.cjs', SHOP],
  ['CommonJS with a byte-order mark and CRLF', 'shop.cjs', `\uFEFF${SHOP.replaceAll('\n', '\r\n')}`],
  ['an ES module with a byte-order mark', 'shop.mjs', `\uFEFF${SHOP}`],
])('V8 coverage of %s gives the counts that probes give', (_, name, source) => {
  const dir = project({ [name]: source });
  runUnderV8(dir, name);
  succeed(dir, ['import', 'v8']);
  expect(countsOf(dir)).toEqual(recorded({ [name]: source }, name));
});

test("Istanbul's coverage from another machine gives the counts that probes give, but for `?.`", () => {
  const dir = project({
    'src/shop.js': SHOP,
    'browser.json': istanbulData(SHOP, 'C:\\ci\\app\\src\\shop.js'),
  });
  const { stderr } = succeed(dir, ['import', 'browser.json']);
  const truth = recorded({ 'src/shop.js': SHOP }, 'src/shop.js')['src/shop.js'];
  const branches = truth.branches.map((branch) => branch.replace(/^(optional-chain.*=).*/, '$1 0,0'));
  expect(countsOf(dir)).toEqual({ 'src/shop.js': { ...truth, branches } });
  expect(stderr).toContain('no counter for some branches');
});

test("c8's JSON gives the statements and functions that probes give", async () => {
  const dir = project({ 'shop.js': SHOP });
  runUnderV8(dir, 'shop.js');
  const converter = v8ToIstanbul(join(dir, 'shop.js'));
  await converter.load();
  converter.applyCoverage(v8Script(dir, 'shop.js').functions);
  writeFiles(dir, { 'coverage/coverage-final.json': converter.toIstanbul(), 'coverage/other.json': {} });
  succeed(dir, ['import', 'coverage']);
  const { statements, functions } = recorded({ 'shop.js': SHOP }, 'shop.js')['shop.js'];
  expect(countsOf(dir)['shop.js']).toMatchObject({ statements, functions });
});

test('our own JSON comes back unchanged, into a set that every view marks as pathless', () => {
  const dir = project({ 'shop.js': `${SHOP}(function (a = 1) { a ||= 2; })();\n` });
  succeed(dir, ['run', '--set', 'node', '--', 'node', 'shop.js']);
  const before = countsOf(dir);
  succeed(dir, ['import', 'counts/coverage-final.json', '--set', 'browser']);
  expect(countsOf(dir, '--set', 'browser')).toEqual(before);
  expect(countsOf(dir, '--set', 'node')).toEqual(before);
  expect(cliJson(dir, ['coverage', '--set', 'browser']).total.paths).toEqual({ covered: 0, total: 0 });
  expect(cliJson(dir, ['coverage', '--set', 'node']).total.paths.covered).toBeGreaterThan(0);
  for (const view of [['coverage'], ['coverage', '-r', 'text'], ['compare', 'node', 'browser']]) {
    const { stdout, stderr } = succeed(dir, view);
    expect(stdout + stderr).toContain('no paths');
  }
});

test('a set is replaced, or added to with --append, and never joined with other source', () => {
  const dir = project({ 'shop.js': SHOP, 'a.json': istanbulData(SHOP, 'shop.js') });
  const inputs = (...args) => (
    succeed(dir, ['import', 'a.json', ...args]),
    cliJson(dir, ['inputs']).inputs.length
  );
  expect([inputs(), inputs(), inputs('--append'), inputs('--set', 'b')]).toEqual([1, 1, 2, 3]);
  writeFiles(dir, { 'shop.js': `${SHOP}// edited\n` });
  expect(cli(dir, ['import', 'a.json'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('recorded: shop.js'),
  });
  expect(cliJson(dir, ['inputs']).inputs).toHaveLength(3);
});

const LIBRARY = `export function used(n: number): number {
  if (n > 1) {
    return 1;
  }
  return 2;
}
export function shaken(): number {
  return 3;
}
`;
const TYPED = {
  'src/library.ts': LIBRARY,
  'src/main.ts': "import { used } from './library';\nconsole.log(used(1));\n",
};
const LIBRARY_COUNTS = {
  statements: ['2:2 = 1', '3:4 = 0', '5:2 = 1', '8:2 = 0'],
  functions: ['1 = 1', '7 = 0'],
  branches: ['if 2:2 = 0,1'],
};

test("a browser's coverage of a bundle is mapped to its sources, and what the bundler dropped has not run", () => {
  const dir = project(TYPED);
  buildSync({
    absWorkingDir: dir,
    entryPoints: ['src/main.ts'],
    bundle: true,
    minify: true,
    sourcemap: true,
    outfile: 'public/app.js',
  });
  runUnderV8(dir, 'public/app.js');
  const source = readFileSync(join(dir, 'public/app.js'), 'utf8');
  writeFiles(dir, {
    'page.json': [{ ...v8Script(dir, 'app.js'), url: 'http://localhost:8080/app.js?v=2', source }],
  });
  succeed(dir, ['import', 'page.json', '--root', 'public']);
  const counts = countsOf(dir);
  expect(Object.keys(counts)).toEqual(['src/library.ts', 'src/main.ts']);
  expect(counts['src/library.ts']).toEqual(LIBRARY_COUNTS);
});

test('coverage of code that a loader compiled is mapped through the map that Node saw', () => {
  const dir = project(TYPED);
  runUnderV8(
    dir,
    '--import',
    pathToFileURL(join(ROOT, 'node_modules/tsx/dist/loader.mjs')).href,
    'src/main.ts',
  );
  succeed(dir, ['import', 'v8']);
  expect(countsOf(dir)['src/library.ts']).toEqual(LIBRARY_COUNTS);
});

test("Istanbul's coverage of compiled code is mapped through its inputSourceMap", () => {
  const dir = project(TYPED);
  const { code, map } = transformSync(LIBRARY, {
    loader: 'ts',
    format: 'iife',
    globalName: 'library',
    sourcemap: true,
    sourcefile: 'library.ts',
  });
  writeFiles(dir, {
    'raw.json': istanbulData(`${code}library.used(1);`, '/app/src/library.ts', JSON.parse(map)),
  });
  succeed(dir, ['import', 'raw.json']);
  expect(countsOf(dir)['src/library.ts']).toEqual(LIBRARY_COUNTS);
});

test.each([
  ['nothing.json', 'no such file'],
  ['cut.json', "can't be read as JSON"],
  ['package.json', 'not V8 or Istanbul coverage'],
  ['ranges.json', 'result.0.functions.0.ranges'],
  ['elsewhere.json', 'gone.js (not found here)'],
  ['stale.json', 'shop.js (the report is of another text'],
])('%s is refused with its cause', (file, cause) => {
  const dir = project({
    'shop.js': SHOP,
    'cut.json': '{"result": [',
    'package.json': { name: 'shop' },
    'ranges.json': { result: [{ url: 'shop.js', functions: [{ ranges: 1 }] }] },
    'elsewhere.json': istanbulData('1;', '/app/gone.js'),
    'stale.json': istanbulData('\n\n1;', 'shop.js'),
  });
  const { status, stderr } = cli(dir, ['import', file]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
  expect(stderr).toContain(file);
});

test('a damaged report is refused, or gives counts that every reporter takes', async () => {
  const cwd = project({ 'shop.js': SHOP });
  runUnderV8(cwd, 'shop.js');
  const reports = [{ result: [v8Script(cwd, 'shop.js')] }, istanbulData(SHOP, 'shop.js')];
  await fc.assert(
    fc.asyncProperty(fc.oneof(...reports.map(damaged)), async (report) => {
      writeFiles(cwd, { 'report.json': JSON.stringify(report) });
      await api.importCoverage({ cwd, path: 'report.json' }).then(
        () => expect(api.coverage({ cwd, reporters: ['text-lcov'] }).text).not.toMatch(/NaN|Infinity|,-\d/),
        (error) => expect(error).toMatchObject({ name: 'UsageError', place: { file: 'report.json' } }),
      );
    }),
    { seed: 4, numRuns: 200 },
  );
});
