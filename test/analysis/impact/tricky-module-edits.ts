/** As in tricky-edits.ts, for ES modules in TypeScript. `lib.ts` is the module. */
import { type TrickyEdit, twice } from './tricky-edits';

const CLASSIC = '/** @jsxRuntime classic */\n/** @jsx h */';

export const TRICKY_MODULE_EDITS: Record<string, TrickyEdit> = {
  'order-of-imports': {
    lib: "import './a';\nimport './b';\nexport { list } from './list';",
    tests: "it('in order', () => equal(lib.list.join(), 'a,b'));",
    others: {
      'list.ts': 'export const list: string[] = [];',
      'a.ts': "import { list } from './list';\nlist.push('a');",
      'b.ts': "import { list } from './list';\nlist.push('b');",
    },
    edits: { 'lib.ts': ["'./a';\nimport './b'", "'./b';\nimport './a'"] },
  },
  'enum-that-shifts': {
    lib: 'export enum Level { Low, High }\nexport const isHigh = (level: number) => level === Level.High;',
    tests: "it('high', () => equal(lib.isHigh(1), true));",
    edits: { 'lib.ts': ['Low,', 'Low, Middle,'] },
  },
  'parameter-property': {
    lib: 'export class Box { constructor(public size: number) {} }',
    tests: "it('keeps it', () => equal(new lib.Box(2).size, 2));",
    edits: { 'lib.ts': ['public ', ''] },
  },
  'declared-field': {
    lib: 'class Base { size = 1; }\nexport class Box extends Base { declare size: number; }',
    tests: "it('inherits', () => equal(new lib.Box().size, 1));",
    edits: { 'lib.ts': ['declare ', ''] },
  },
  namespace: {
    lib: 'export namespace Limits { export const MOST = 3; }\nexport const most = () => Limits.MOST;',
    tests: "it('most', () => equal(lib.most(), 3));",
    edits: { 'lib.ts': ['3', '4'] },
  },
  'star-export-now-hidden': {
    lib: "export * from './sizes';",
    tests: "it('small', () => equal(lib.SMALL, 1));",
    others: { 'sizes.ts': 'export const SMALL = 1;' },
    edits: { 'lib.ts': ["'./sizes';", "'./sizes';\nexport const SMALL = 2;"] },
  },
  'list-of-exports': {
    lib: 'export const a = 1;',
    tests: "it('has one', () => equal(Object.keys(lib).length, 1));",
    edits: { 'lib.ts': ['1;', '1;\nexport function b() {}'] },
  },
  'imported-json': {
    lib: "import sizes from './sizes.json';\nlet small: number;\nexport const size = () => (small ??= sizes.small);",
    tests: twice('equal(lib.size(), 1)'),
    others: { 'sizes.json': '{ "small": 1 }' },
    edits: { 'sizes.json': ['1', '2'] },
  },
  'imported-text': {
    lib: "import text from './word.txt?raw';\nexport const word = () => text;",
    tests: "it('word', () => equal(lib.word(), 'old'));",
    others: { 'word.txt': 'old' },
    edits: { 'word.txt': 'new' },
  },
  'import-by-a-worked-out-name': {
    lib: 'export const greet = async (language: string) => (await import(`./words/${language}.ts`)).HELLO;',
    tests: twice("lib.greet('en').then((word) => equal(word, 'hello'))"),
    others: { 'words/en.ts': "export const HELLO = 'hello';" },
    edits: { 'words/en.ts': ["'hello'", "'hi'"] },
  },
  'new-file-under-a-glob': {
    lib: "export const count = () => Object.keys(import.meta.glob('./plugins/*.ts')).length;",
    tests: "it('counts', () => equal(lib.count(), 1));",
    others: { 'plugins/a.ts': 'export const a = 1;' },
    edits: { 'plugins/b.ts': 'export const b = 1;' },
  },
  'constant-under-a-glob': {
    lib: "const all = import.meta.glob('./plugins/*.ts', { eager: true });\nexport const first = () => Object.values(all)[0].a;",
    tests: "it('first', () => equal(lib.first(), 1));",
    others: { 'plugins/a.ts': 'export const a = 1;' },
    edits: { 'plugins/a.ts': ['1', '2'] },
  },
  'named-import-of-fs': {
    lib: `import { readFile } from 'node:fs/promises';
      import { readdirSync } from 'node:fs';
      export const word = () => readFile(new URL('words/a.txt', import.meta.url), 'utf8');
      export const count = () => readdirSync(new URL('words', import.meta.url)).length;`,
    tests:
      "it('word', async () => equal(await lib.word(), 'old')); it('count', () => equal(lib.count(), 1));",
    others: { 'words/a.txt': 'old' },
    edits: { 'words/a.txt': 'new', 'words/b.txt': '' },
  },
  'file-deep-in-a-listed-folder': {
    lib: `import { readdirSync } from 'node:fs';
      export const count = () => readdirSync(new URL('tree', import.meta.url), { recursive: true }).length;`,
    tests: "it('count', () => equal(lib.count(), 2));",
    others: { 'tree/deep/a.txt': '' },
    edits: { 'tree/deep/b.txt': '' },
  },
  'mock-of-a-module': {
    lib: "import { rate } from './rate';\nexport const price = () => rate() * 2;",
    tests: "vi.mock('./rate');\nit('mocked', () => equal(lib.price(), 10));",
    others: {
      'rate.ts': 'export const rate = () => 1;',
      '__mocks__/rate.ts': 'export const rate = () => 5;',
    },
    edits: { '__mocks__/rate.ts': ['5', '6'] },
  },
  'constant-beside-a-partial-mock': {
    lib: "import { LIMIT, rate } from './rate';\nexport const price = () => rate() * LIMIT;",
    tests: `vi.mock('./rate', async (actual) => { const real = await actual(); return { LIMIT: real.BASE, rate: () => 2 }; });
      it('mocked', () => equal(lib.price(), 6));`,
    others: { 'rate.ts': 'export const BASE = 3;\nexport const LIMIT = 1;\nexport const rate = () => 1;' },
    edits: { 'rate.ts': ['3', '4'] },
  },
  'spied-method-that-goes': {
    lib: 'export const api = { send() {}, other: () => 1 };',
    tests: "it('spies', () => void vi.spyOn(lib.api, 'send'));",
    edits: { 'lib.ts': ['send() {}, ', ''] },
  },
  'skipped-by-a-flag': {
    lib: 'export const IS_READY = true;',
    tests:
      "it.skipIf(!lib.IS_READY)('ready', () => {});\ndescribe.runIf(lib.IS_READY)('suite', () => { it('inner', () => {}); });",
    edits: { 'lib.ts': ['true', 'false'] },
  },
  'static-block': {
    lib: 'const STEP = 2;\nexport class Counter { static start: number; static { Counter.start = STEP; } }',
    tests: "it('starts', () => equal(lib.Counter.start, 2));",
    edits: { 'lib.ts': ['2', '3'] },
  },
  'state-from-an-outer-hook': {
    lib: 'export const make = () => ({ size: 1 });',
    tests: `let box;
      beforeAll(() => { box = lib.make(); });
      describe('deep', () => { it('size', () => equal(box.size, 1)); });`,
    edits: { 'lib.ts': ['1', '2'] },
  },
  'method-called-by-a-package': {
    lib: 'export class Money { constructor(public cents: number) {} }',
    tests: "it('equal', () => expect({ cents: 1 }).toEqual(new lib.Money(1)));",
    edits: { 'lib.ts': ['{} }', '{} asymmetricMatch() { return false; } }'] },
  },
  'lost-method-that-node-looks-for': {
    lib: `
      export class Sink { write() { return true; } on() { return this; } once() { return this; } emit() {} end() {} }`,
    tests:
      "it('pipes', async () => { const { Console } = await import('node:console'); new Console(new lib.Sink()); });",
    edits: { 'lib.ts': ['write() { return true; } ', ''] },
  },
  'new-data-under-a-glob': {
    lib: "export const count = () => Object.keys(import.meta.glob('./posts/*.md')).length;",
    tests: "it('counts', () => equal(lib.count(), 1));",
    others: { 'posts/a.md': '' },
    edits: { 'posts/b.md': '' },
  },
  'deleted-data-under-a-glob': {
    lib: "export const count = () => Object.keys(import.meta.glob('./posts/*.md')).length;",
    tests: "it('counts', () => equal(lib.count(), 2));",
    others: { 'posts/a.md': '', 'posts/b.md': '' },
    edits: { 'posts/b.md': null },
  },
  'deleted-file-under-a-glob': {
    lib: "export const count = () => Object.keys(import.meta.glob('./plugins/*.ts')).length;",
    tests: "it('counts', () => equal(lib.count(), 1));",
    others: { 'plugins/a.ts': 'export const a = 1;' },
    edits: { 'plugins/a.ts': null },
  },
  'another-jsx-factory': {
    lib: "export { view } from './view';",
    tests: "it('is text', () => equal(lib.view(), 'text'));",
    others: {
      'view.tsx': `${CLASSIC}\nconst h = () => 'text', node = () => 'node';\nexport const view = () => <p />;`,
    },
    edits: { 'view.tsx': ['@jsx h', '@jsx node'] },
  },
  'jsx-factory-from-elsewhere': {
    lib: "export { view } from './view';",
    tests: "it('is text', () => equal(lib.view(), 'text'));",
    others: {
      'view.tsx': `${CLASSIC}\nimport { h } from './text';\nexport const view = () => <p />;`,
      'text.ts': "export const h = () => 'text';",
      'node.ts': "export const h = () => 'node';",
    },
    edits: { 'view.tsx': ['./text', './node'] },
  },
  'space-in-jsx-that-is-now-a-line-break': {
    lib: "export { view } from './view';",
    tests: "it('has a space', () => equal(lib.view(), 'a b'));",
    others: {
      'view.tsx': `${CLASSIC}\nconst h = (tag, props, ...kids) => kids.join('');\nexport const view = () => <p>a <b>b</b></p>;`,
    },
    edits: { 'view.tsx': ['a <b>', 'a\n<b>'] },
  },
};
