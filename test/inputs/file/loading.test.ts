import { readdirSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { project, ROOT } from '../../support';
import { api, profiled } from './support';

const twice = (target, expected) => ({
  function: target,
  sets: { all: [{ expect: expected }, { expect: expected }] },
});

async function passes(files) {
  const run = await profiled(files);
  expect(run.result.failures).toEqual([]);
  return run;
}

describe.each(['commonjs', 'module'])('in a %s package', (type) => {
  test('TypeScript loads with its tsconfig and the imports that compilers allow', async () => {
    const { whoRan } = await passes({
      'app/a.inputs.json': twice('./src/main#f', [
        'plain',
        'index',
        'js for ts',
        'alias',
        'base',
        'data',
        'imports',
        'sub',
        'F',
        1,
        true,
      ]),
      'app/package.json': { type, imports: { '#own/*': './src/*.js' } },
      'tsconfig.base.json': '{ "compilerOptions": { "experimentalDecorators": true, /* comment */ } }',
      'app/tsconfig.json': {
        extends: '../tsconfig.base.json',
        compilerOptions: { baseUrl: '.', paths: { '@/*': ['src/lib/*'] } },
      },
      'app/src/main.ts': `import { plain } from './plain';
        import { index } from './folder';
        import { named } from './named.js';
        import { alias } from '@/alias';
        import { base } from 'src/base';
        import data from './data.json';
        import { own } from '#own/own';
        import sub from 'dependency/sub';
        import { Shape } from './types';
        enum Level { Low, High }
        const names: string[] = [];
        const note = (_: object, key: string) => void names.push(key.toUpperCase());
        class Service { @note f(): Shape { return 1; } }
        const __dirname = import.meta.url;
        export function f(): unknown[] {
          return [plain, index, named, alias, base, data.data, own, sub, names[0], Level.High, __dirname.includes('main.ts')];
        }`,
      'app/src/plain.ts': `export const plain: string = 'plain';`,
      'app/src/folder/index.ts': `export const index = 'index';`,
      'app/src/named.ts': `export const named = 'js for ts';`,
      'app/src/lib/alias.ts': `export const alias = 'alias';`,
      'app/src/base.ts': `export const base = 'base';`,
      'app/src/own.ts': `export const own = 'imports';`,
      'app/src/types.ts': 'export type Shape = number;',
      'app/src/data.json': { data: 'data' },
      'app/node_modules/dependency/package.json': {},
      'app/node_modules/dependency/sub.js': `module.exports = 'sub';`,
    });
    expect(whoRan('app/src/main.ts', 16)).toEqual(['f()', 'f() #2']);
  });

  test.each([
    ['view.tsx', { 'tsconfig.json': { compilerOptions: { jsx: 'react', jsxFactory: 'h' } } }, 'classic b'],
    [
      'view.tsx',
      {
        'tsconfig.json': { files: [], references: [{ path: 'app.json' }] },
        'app.json': { compilerOptions: { jsx: 'react', jsxFactory: 'h' } },
      },
      'classic b',
    ],
    ['view.tsx', { 'tsconfig.json': { compilerOptions: { jsx: 'preserve' } } }, 'automatic b'],
    ['view.jsx', {}, 'automatic b'],
    ['view.js', {}, 'automatic b'],
  ])('JSX in %s with %j', async (file, config, expected) => {
    const { whoRan } = await passes({
      'a.inputs.json': twice(`./${file}`, expected),
      'package.json': type === 'module' ? { type } : {},
      [file]: `const h = (tag) => 'classic ' + tag;
        export default function () {
          return <b />;
        }`,
      'node_modules/react/package.json': { exports: { './jsx-runtime': './runtime.js' } },
      'node_modules/react/runtime.js': `exports.jsx = (tag) => 'automatic ' + tag;`,
      ...config,
    });
    expect(whoRan(file, 3)).toHaveLength(2);
  });

  test('an inputs module may await at its top level, and mix module kinds', async () => {
    await passes({
      'a.inputs.ts': `import { one } from './one.cjs';
        import { two } from './two.mjs';
        const three: number = await Promise.resolve(3);
        export const run = () => one + two;
        export const sets = { all: [{ expect: three }, { expect: three }] };`,
      'package.json': { type },
      'one.cts': `export * from './inner.cjs';`,
      'inner.cts': 'export const one: number = 1;',
      'two.mts': 'export const two: number = 2;',
    });
  });
});

test.each([
  ['./a.js', 'module.exports = () => 1;'],
  ['./a.js#default', 'module.exports = () => 1;'],
  ['a.js#Box.make', 'exports.Box = class { static one = 1; static make() { return this.one; } };'],
  ['./a#default.make', 'module.exports = class { static make() { return 1; } };'],
  ['./a.js#default.make', 'export default class { static make() { return 1; } }'],
  ['./a.js#f', '#!/usr/bin/env node\nexports.f = () => (require.main === module || process.send ? 0 : 1);'],
  ['./a.js#f', '\uFEFFexports.f = () => 1;\r\n'],
])('%s is found in %j', async (target, source) => {
  await passes({ 'a.inputs.json': twice(target, 1), 'a.js': source });
});

test("decorator metadata comes from the project's own TypeScript", async () => {
  const cwd = project({
    'a.inputs.json': twice('./a.ts#f', ['Number']),
    'tsconfig.json': {
      compilerOptions: { experimentalDecorators: true, emitDecoratorMetadata: true, target: 'es2022' },
    },
    'node_modules/.keep': '',
    'a.ts': `let types: Function[] = [];
      Object.assign(Reflect, { metadata: (_: string, value: Function[]) => () => void (types = value) });
      const service = (_: unknown) => {};
      @service class Store { constructor(size: number) {} }
      export const f = () => types.map(({ name }) => name);`,
  });
  symlinkSync(join(ROOT, 'node_modules/typescript'), join(cwd, 'node_modules/typescript'), 'junction');
  expect(await api.profile({ cwd, file: 'a.inputs.json' })).toMatchObject({ passed: 2, failures: [] });
});

test('compiled files are dropped from the store after a week', async () => {
  const { cwd } = await profiled({
    'a.inputs.json': { function: './a.ts#f', sets: { all: [[]] } },
    'a.ts': 'export const f = (): number => 1;',
  });
  const dir = join(cwd, '.path-spectra/compiled');
  const fresh = readdirSync(dir);
  writeFileSync(join(dir, 'old'), '');
  utimesSync(join(dir, 'old'), 0, 0);
  await api.profile({ cwd, file: 'a.inputs.json' });
  expect([fresh.length, readdirSync(dir)]).toEqual([1, fresh]);
});
