import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import typescript from 'typescript';
import { expect, test } from 'vitest';
import { cliJson, project, writeFiles } from '../support';
import { countsOf, SHOP, succeed } from './sample';

const SOURCES = {
  'src/shop.ts': `interface Unused {\n  a: 1;\n}\n${SHOP}export const shop = [unused];\n`,
  'src/main.ts': "import { shop } from './shop';\n\nif (shop.length > 5) {\n  console.log('many');\n}\n",
};

function built(options, files = SOURCES) {
  const dir = project(files);
  buildSync({
    absWorkingDir: dir,
    entryPoints: ['src/main.ts'],
    bundle: true,
    platform: 'node',
    outfile: 'dist/main.js',
    ...options,
  });
  return dir;
}

/** The counts of the same code, run with probes in its own text. */
function unbuiltCounts() {
  const dir = project({ 'shop.js': `\n\n\n${SHOP}const shop = [unused];\n` });
  succeed(dir, ['run', '--', 'node', 'shop.js']);
  return countsOf(dir)['shop.js'];
}

/** The bundler writes `var Cart = class`, which is a statement. */
const CLASS_AS_VARIABLE = '35:0 = 1';

const byLine = (counts) => counts.map((entry) => entry.replace(/:\d+/, '')).sort();

test.each([
  ['an inline map', { sourcemap: 'inline' }],
  ['a map beside it, without the sources', { sourcemap: true, sourcesContent: false }],
  [
    'a wrapper and short names',
    { sourcemap: true, format: 'iife', minifyIdentifiers: true, minifyWhitespace: true },
  ],
])('a bundle with %s is shown as its sources', (_, options) => {
  const dir = built(options);
  succeed(dir, ['run', '--', 'node', 'dist/main.js']);
  const counts = countsOf(dir);
  const truth = unbuiltCounts();
  expect(Object.keys(counts)).toEqual(['src/main.ts', 'src/shop.ts']);
  expect(counts['src/main.ts']).toEqual({
    statements: ['3:0 = 1', '4:2 = 0'],
    functions: [],
    branches: ['if 3:0 = 0,1'],
  });
  expect(byLine(counts['src/shop.ts'].statements)).toEqual(byLine([...truth.statements, CLASS_AS_VARIABLE]));
  expect(byLine(counts['src/shop.ts'].branches)).toEqual(byLine(truth.branches));
  expect(counts['src/shop.ts'].functions).toEqual(truth.functions);
  const price = cliJson(dir, ['coverage']).functions.find(({ name }) => name === 'price');
  expect(price).toMatchObject({ file: 'src/shop.ts', line: 4 });
  expect(price.paths.covered).toBeGreaterThan(1);
});

test("what tsc adds counts for nothing, and a finding quotes the source's own words", () => {
  const source =
    'export function sign(n: number): string {\n  if ((n as number) < 0) return "minus";\n  return "plus";\n}\n';
  const compilerOptions = {
    module: typescript.ModuleKind.CommonJS,
    inlineSourceMap: true,
    inlineSources: true,
  };
  const { outputText } = typescript.transpileModule(source, { compilerOptions, fileName: 'sign.ts' });
  const dir = project({ 'sign.js': outputText, 'sign.ts': source });
  for (const n of ['1', '-1'])
    succeed(dir, ['run', `--set=${n}`, '--', 'node', '-e', `require('./sign').sign(${n})`]);
  expect(countsOf(dir)['sign.ts'].statements.filter((entry) => !entry.startsWith('1:'))).toEqual([
    '2:2 = 2',
    '2:25 = 1',
    '3:2 = 1',
  ]);
  expect(cliJson(dir, ['compare']).divergences[0]).toMatchObject({ file: 'sign.ts', line: 2 });
  expect(succeed(dir, ['compare']).stdout).toContain('(n as number) < 0');
});

test.each([
  ['is missing', (dir) => rmSync(join(dir, 'dist/main.js.map'))],
  ['is not JSON', (dir) => writeFiles(dir, { 'dist/main.js.map': '{' })],
  ['names a source that is gone', (dir) => rmSync(join(dir, 'src/shop.ts'))],
])('a file whose map %s stays as it is', (_, spoil) => {
  const dir = built({ sourcemap: true, sourcesContent: false });
  spoil(dir);
  succeed(dir, ['run', '--include', 'dist', '--', 'node', 'dist/main.js']);
  expect(Object.keys(countsOf(dir))).toEqual(['dist/main.js']);
});

test('a source that runs in two builds counts once, and no count is lost', () => {
  const dir = built({ sourcemap: 'inline' });
  buildSync({
    absWorkingDir: dir,
    entryPoints: ['src/main.ts'],
    bundle: true,
    minify: true,
    sourcemap: 'inline',
    outfile: 'dist/small.js',
  });
  const { stderr } = succeed(dir, ['run', '--', 'node', '-r', './dist/main.js', 'dist/small.js']);
  expect(Object.keys(countsOf(dir))).toHaveLength(3);
  expect(stderr).toContain('is shown as built');
});

test('a map comment in a string is no map', () => {
  const dir = built({ sourcemap: true });
  const text = `const comment = \`\n${readFileSync(join(dir, 'dist/main.js'), 'utf8').split('\n').at(-2)}\n\`;\n`;
  writeFiles(dir, { 'dist/main.js': text });
  succeed(dir, ['run', '--include', 'dist', '--', 'node', 'dist/main.js']);
  expect(Object.keys(countsOf(dir))).toEqual(['dist/main.js']);
});
