import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { expect, test } from 'vitest';
import { runnerProject, userEnvironment } from '../../hooks/runners/support';
import { project } from '../../support';
import { impactOf, names, spectra } from './support';

const SHOP = {
  'lib/rates.js': `const TAX = 20;
const LIMIT = 100;
const DOUBLE_LIMIT = LIMIT * 2;
const NAMES = { a: 'apple' };
module.exports = { TAX, LIMIT, DOUBLE_LIMIT, NAMES };
`,
  'lib/index.js': "module.exports = { ...require('./rates') };",
  'lib/price.js': `const { TAX, DOUBLE_LIMIT } = require('.');
function price(n, member) {
  if (member) {
    return n - 1;
  }
  return n + TAX;
}
function isHuge(n) {
  return n > DOUBLE_LIMIT;
}
function kind(code) {
  switch (code) {
    case 1:
      return 'one';
    case 2:
      return 'two';
    default:
      return 'many';
  }
}
function sign(n) {
  let word = 'plus';
  if (n < 0) word = 'minus';
  return word;
}
function width({ size }) {
  return size;
}
module.exports = { price, isHuge, kind, sign, width };
`,
  'lib/animals.js': `class Animal {
  legs = 4;
  speak() {
    return 'hm';
  }
  walk() {
    return this.legs;
  }
}
class Dog extends Animal {}
class Cat extends Animal {}
module.exports = { Animal, Dog, Cat };
`,
  'lib/table.js': `let squares;
function build() {
  return [0, 1, 4];
}
function square(n) {
  if (!squares) squares = build();
  return squares[n];
}
class Lazy {
  get() {
    if (!this.value) this.value = this.work();
    return this.value;
  }
  work() {
    return 7;
  }
}
function greet() {
  return 'hello';
}
function connect() {
  return 'open';
}
module.exports = { square, lazy: new Lazy(), GREETING: greet(), connect };
`,
  'data/words.txt': 'abc',
  'README.md': 'A shop.',
  'test/helper.js': `exports.same = require('node:assert').strictEqual;\n`,
  'test/price.test.js': `const { same } = require('./helper');
const { price, isHuge, kind, sign, width } = require('../lib/price');
const rates = require('../lib/rates');
it('member', () => same(price(5, true), 4));
it('guest', () => same(price(5, false), 25));
it('huge', () => same(isHuge(150), false));
it('limit', () => same(rates.LIMIT, 100));
it('one', () => same(kind(1), 'one'));
it('many', () => same(kind(3), 'many'));
it('plus', () => same(sign(1), 'plus'));
it('minus', () => same(sign(-1), 'minus'));
it('no width', () => require('node:assert').throws(() => width()));
`,
  'test/animals.test.js': `const { strictEqual: same } = require('node:assert');
const { Dog, Cat } = require('../lib/animals');
it('dog speaks', () => same(new Dog().speak(), 'hm'));
it('dog walks', () => same(new Dog().walk(), 4));
it('cat speaks', () => same(new Cat().speak(), 'hm'));
it('words', () => same(require('node:fs').readFileSync('data/words.txt', 'utf8'), 'abc'));
`,
  'test/table.test.js': `const { strictEqual: same } = require('node:assert');
const { square, lazy, GREETING, connect } = require('../lib/table');
it('first square', () => same(square(1), 1));
it('second square', () => same(square(2), 4));
it('first lazy', () => same(lazy.get(), 7));
it('second lazy', () => same(lazy.get(), 7));
it('greeting', () => same(GREETING, 'hello'));
describe('line', () => {
  let line;
  before(() => { line = connect(); });
  it('is open', () => same(line, 'open'));
});
`,
};

const PRICE = ['guest', 'huge', 'limit', 'many', 'member', 'minus', 'no width', 'one', 'plus'];
const ANIMALS = ['cat speaks', 'dog speaks', 'dog walks', 'words'];
const TABLE = ['first lazy', 'first square', 'greeting', 'line > is open', 'second lazy', 'second square'];
const ALL = [...PRICE, ...ANIMALS, ...TABLE];

const asOnWindows = (file) => `\ufeff${SHOP[file].replaceAll('\n', '\r\n')}`;

// Each row: what is edited, the edits, the atomic changes, and exactly the tests to select.
const ROWS = [
  ['nothing', {}, [], []],
  [
    'layout',
    { 'lib/price.js': ['{\n    return n - 1;\n  }', '/* cheap */ return (n - 1)', "'one'", '"one"'] },
    [],
    [],
  ],
  ['line ends and a byte order mark', { 'lib/price.js': asOnWindows('lib/price.js') }, [], []],
  ['a comment in a test', { 'test/price.test.js': ["it('one'", "// Why.\nit('one'"] }, [], []],
  ['a file that nothing reads', { 'README.md': 'A fine shop.' }, [], []],
  [
    'the order of functions',
    {
      'lib/table.js': [
        "function connect() {\n  return 'open';\n}\n",
        '',
        'let squares;',
        "function connect() { return 'open'; }\nlet squares;",
      ],
    },
    [],
    [],
  ],
  ['one arm', { 'lib/price.js': ['n - 1', 'n - 2'] }, ['CM price'], ['member']],
  ['a condition', { 'lib/price.js': ['(member)', '(!member)'] }, ['CM price'], ['guest', 'member']],
  ['a new statement', { 'lib/price.js': ['return n + TAX', 'n++; return n + TAX'] }, ['CM price'], ['guest']],
  ['a new else', { 'lib/price.js': ["'minus';", "'minus'; else word = 'big';"] }, ['CM sign'], ['plus']],
  ['a new case', { 'lib/price.js': ['case 1:', "case 3: return 'three';\ncase 1:"] }, ['CM kind'], ['many']],
  ['a case that nobody takes', { 'lib/price.js': ["'two'", "'pair'"] }, ['CM kind'], []],
  ['a parameter that threw', { 'lib/price.js': ['{ size }', '{ size } = {}'] }, ['CM width'], ['no width']],
  ['a constant', { 'lib/rates.js': ['20', '21'] }, ['ML TAX'], ['guest']],
  ['a constant under another', { 'lib/rates.js': ['100', '50'] }, ['ML LIMIT'], ['huge', 'limit']],
  ['a constant that nobody reads', { 'lib/rates.js': ['apple', 'pear'] }, ['ML NAMES'], []],
  [
    'a new function',
    { 'lib/price.js': ['function kind', 'function spare() {}\nfunction kind'] },
    ['AM spare'],
    [],
  ],
  ['a new file', { 'lib/spare.js': 'exports.spare = () => 1;' }, ['AM spare'], []],
  [
    'a new method',
    { 'lib/animals.js': ['class Dog extends Animal {', 'class Dog extends Animal { dig() {}'] },
    ['AM Dog.dig'],
    [],
  ],
  [
    'a new override',
    {
      'lib/animals.js': [
        'class Dog extends Animal {',
        "class Dog extends Animal { speak() { return 'woof'; }",
      ],
    },
    ['AM Dog.speak', 'LC Dog.speak'],
    ['dog speaks'],
  ],
  [
    'another parent',
    { 'lib/animals.js': ['Cat extends Animal', 'Cat extends Dog'] },
    ['LC Cat extends'],
    ['cat speaks'],
  ],
  [
    'a deleted method',
    { 'lib/animals.js': ['  walk() {\n    return this.legs;\n  }\n', ''] },
    ['DM Animal.walk'],
    ['dog walks'],
  ],
  [
    'a new field',
    { 'lib/animals.js': ['class Cat extends Animal {', 'class Cat extends Animal { lives = 9;'] },
    ['AF Cat.lives'],
    ['cat speaks'],
  ],
  [
    'a deleted field',
    { 'lib/animals.js': ['legs = 4;', ''] },
    ['DF Animal.legs'],
    ['cat speaks', 'dog speaks', 'dog walks'],
  ],
  [
    'a new class',
    { 'lib/animals.js': ['module.exports', 'class Eel { swim() {} }\nmodule.exports'] },
    ['AC Eel', 'AM Eel.swim'],
    [],
  ],
  [
    'a variable that hides another',
    { 'lib/price.js': ['function isHuge(n) {', 'function isHuge(n) { const DOUBLE_LIMIT = 1;'] },
    ['CM isHuge', 'LC DOUBLE_LIMIT'],
    ['huge'],
  ],
  [
    'code cached in a variable',
    { 'lib/table.js': ['1, 4]', '1, 5]'] },
    ['CM build'],
    ['first square', 'second square'],
  ],
  [
    'code cached in a property',
    { 'lib/table.js': ['return 7', 'return 8'] },
    ['CM Lazy.work'],
    ['first lazy', 'second lazy'],
  ],
  ['code that ran in a hook', { 'lib/table.js': ["'open'", "'shut'"] }, ['CM connect'], ['line > is open']],
  ['a data file', { 'data/words.txt': 'abd' }, ['DATA'], ['words']],
  [
    'a test file',
    { 'test/animals.test.js': ["it('words'", "it('new', () => {});\nit('words'"] },
    ['TEST'],
    [...ANIMALS, 'new'],
  ],
  [
    'a new test file',
    { 'test/new.test.js': "describe('a', () => { it('b', () => {}); });" },
    ['TEST'],
    ['a > b'],
  ],
  ['the manifest', { 'package.json': '{ "type": "module" }' }, ['CONFIG'], ALL],
  ['a lock file', { 'package-lock.json': '{}' }, ['DEPENDENCY'], ALL],
];

const AT_LOAD = [
  ['a constant that may throw', { 'lib/rates.js': ["'apple'", "JSON.parse('{')"] }, ['ML NAMES'], PRICE],
  [
    'a new side effect',
    { 'lib/animals.js': ['module.exports', 'delete Animal.prototype.walk;\nmodule.exports'] },
    ['ML delete Animal.prototype.walk;'],
    ANIMALS,
  ],
  ['code that ran at load', { 'lib/table.js': ['hello', 'hi'] }, ['CM greet'], TABLE],
  ['a helper', { 'test/helper.js': ['strictEqual', 'notEqual'] }, ['FILE'], PRICE],
  [
    'a name declared twice',
    { 'lib/animals.js': ['class Cat', 'const Dog = 1;\nclass Cat'] },
    ['FILE'],
    ANIMALS,
  ],
  ['a syntax error', { 'lib/animals.js': ['class Cat', 'class class'] }, ['FILE'], ANIMALS],
];

const describeChanges = ({ changes }) =>
  changes.map(({ kind, name }) => [kind, name].filter(Boolean).join(' ')).sort();

function check(dir, rows) {
  for (const [what, edits, changes, affected] of rows) {
    const result = impactOf(dir, edits);
    expect.soft(describeChanges(result), what).toEqual(changes);
    expect.soft(names(result.affected), what).toEqual(affected.toSorted());
  }
}

test('selects exactly the tests that each edit can affect, when files share their modules', () => {
  const dir = runnerProject(SHOP);
  expect(spectra(dir, 'run', '--', 'mocha', 'test/*.test.js').status).toBe(0);
  // Mocha runs no test if one file throws as it loads.
  check(dir, [...ROWS, ...AT_LOAD.map((row) => row.with(3, ALL))]);
  expect(impactOf(dir, {}).total).toBe(ALL.length);
});

test("spares Mocha's other files where an edit at load can't throw", () => {
  const dir = runnerProject({
    'squares.js': `const SIZE = 3;
const names = new Map();
function build(size) {
  const table = [];
  for (let n = 0; n < size; n++) table.push(n * n);
  return table;
}
names.set(1, 'one');
module.exports = { TABLE: build(SIZE), names };
const LATE = 1;
`,
    'squares.test.js': `const { TABLE } = require('./squares');
describe('squares', () => { it('third', () => void TABLE[2]); });
`,
    'other.test.js': "it('other', () => {});",
  });
  expect(spectra(dir, 'run', '--', 'mocha', '*.test.js').status).toBe(0);
  const selected = (...change) => names(impactOf(dir, { 'squares.js': change }).affected);
  const harmless = [
    ['n * n', 'n + n'],
    ['= 3', '= 4'],
    ["'one'", "'uno'"],
    ['module.', "console.log('up');\nmodule."],
  ];
  for (const change of harmless) expect.soft(selected(...change), change[1]).toEqual(['squares > third']);
  const throwing = [
    'n.a.b',
    'LATE',
    'missing',
    'build(1)',
    'size()',
    '(SIZE = 1)',
    'n in n',
    '1n * n',
    "require('./no')",
  ];
  for (const code of throwing)
    expect.soft(selected('n * n', code), code).toEqual(['other', 'squares > third']);
  expect(selected('names.set', 'names.push')).toEqual(['other', 'squares > third']);
});

test('watching reads leaves the stacks of `fs` errors as they are', () => {
  const dir = runnerProject({
    'lib.js': 'exports.one = () => 1;',
    'a.test.js': `const fs = require('node:fs');
it('stacks', async () => {
  require('./lib').one();
  const stacks = [];
  Error.stackTraceLimit = 4;
  const calls = [() => fs.readFileSync('none'), () => fs.statSync('none'), () => fs.realpathSync.native('none'), () => fs.open(), () => fs.promises.readdir(1)];
  for (const call of calls) try { await call(); } catch (error) { stacks.push(error.stack); }
  fs.writeFileSync('stacks.txt', stacks.join('\\n'));
});`,
  });
  const stacks = () => readFileSync(join(dir, 'stacks.txt'), 'utf8');
  spawnSync('mocha', ['a.test.js'], { cwd: dir, env: userEnvironment(dir) });
  const plain = stacks();
  expect(spectra(dir, 'run', '--', 'mocha', 'a.test.js').status).toBe(0);
  expect(plain).toContain('at Object.statSync');
  expect(stacks()).toBe(plain);
});

test('selects the same tests when each file has a process', () => {
  const header = "const { it, describe, before } = require('node:test');\n";
  const dir = project(
    Object.fromEntries(
      Object.entries(SHOP).map(([file, text]) => [file, file.includes('.test.') ? header + text : text]),
    ),
  );
  const files = Object.keys(SHOP).filter((file) => file.includes('.test.'));
  expect(spectra(dir, 'run', '--', 'node', '--test', ...files).status).toBe(0);
  check(dir, [...ROWS, ...AT_LOAD]);
});

test("selects the same tests under Jest's own loader", () => {
  const dir = runnerProject({
    ...SHOP,
    'test/table.test.js': SHOP['test/table.test.js'].replace('before(', 'beforeAll('),
  });
  expect(spectra(dir, 'run', '--', 'jest', '-i').status).toBe(0);
  check(dir, [...ROWS, ...AT_LOAD]);
});

const MODULES = {
  'package.json': { type: 'module' },
  'plain.js': 'export function one() {\n  return 1;\n}\n',
  'sizes.json': '{ "small": 1 }',
  'pick.js': `import { readFileSync } from 'node:fs';
import { one } from './plain.js';
const memoize = (work) => {
  const known = new Map();
  return (key) => known.get(key) ?? known.set(key, work(key)).get(key);
};
const STEP = 2;
const slow = memoize((n) => n * 3);
export function pick(what) {
  if (what === 'step') return STEP;
  if (what === 'size') return JSON.parse(readFileSync(new URL('sizes.json', import.meta.url))).small;
  return what === 'one' ? one() : slow(4);
}
`,
};

test.each([true, false])('selects among the inputs of an inputs file, with isolate %s', (isolate) => {
  const all = ['again', 'one', 'size', 'slow', 'step'];
  const inputs = all.map((name) => ({ name, args: [name] }));
  const dir = project({
    ...MODULES,
    'pick.inputs.json': { function: './pick.js#pick', isolate, sets: { all: inputs } },
  });
  expect(spectra(dir, 'profile', 'pick.inputs.json', '--jobs=1').status).toBe(0);
  check(dir, [
    ['a comment', { 'pick.js': ['const STEP', '// Two.\nconst STEP'] }, [], []],
    ['a constant', { 'pick.js': ['2', '3'] }, ['ML STEP'], ['step']],
    ['a function', { 'plain.js': ['1', '2'] }, ['CM one'], ['one']],
    ['a memoized function', { 'pick.js': ['* 3', '* 4'] }, ['CM slow'], ['again', 'slow']],
    ['a data file', { 'sizes.json': ['1', '2'] }, ['DATA'], ['size']],
    ['a module with no statement', { 'plain.js': ['export', 'throw 1;\nexport'] }, ['ML throw 1;'], all],
    ['a deleted module', { 'plain.js': null }, ['DM one', 'FILE deleted'], all],
    ['the inputs file', { 'pick.inputs.json': ['"step"]', '"size"]'] }, ['TEST'], all],
  ]);
});

test('sees a cache in a test file, a changed package, and a file that an import now finds first', () => {
  const dir = project({
    'node_modules/tiny/index.js': 'module.exports = 1;',
    'lib/index.js': "exports.build = () => require('tiny');\nexports.other = () => 2;\n",
    'a.test.js': `const { test } = require('node:test');
const lib = require('./lib');
let built;
const get = () => (built ??= lib.build());
test('first', () => void get());
test('second', () => void get());
test('other', () => void lib.other());
`,
  });
  spectra(dir, 'run', '--', 'node', '--test');
  const all = ['first', 'other', 'second'];
  check(dir, [
    ['cached', { 'lib/index.js': ["require('tiny')", '5'] }, ['CM build'], ['first', 'second']],
    ['found first', { 'lib.js': '' }, ['LC ./lib'], all],
    ['a package', { 'node_modules/tiny/index.js': ['1', '22'] }, ['DEPENDENCY'], all],
  ]);
});

test('follows TypeScript through re-exports, and passes over its types', () => {
  const dir = runnerProject({
    'src/types.ts': 'export interface Box { size: number }\n',
    'src/limits.ts':
      'export const MIN = 1;\nexport const MAX = 9;\nexport default 5;\nexport enum Mode { On = 1 }\n',
    'src/other.ts': 'export const MIN = 3;\n',
    'src/index.ts':
      "export * from './limits.js';\nexport { default as MIDDLE } from './limits.js';\nexport * from './clamp.js';\n",
    'src/clamp.ts': `import { MIN as LOW } from './limits.js';
import * as limits from './limits.js';
export const atLeast = (n: number): number => Math.max(n, LOW);
export function atMost(n: number) {
  return Math.min(n, limits.MAX);
}
`,
    'clamp.test.ts': `import { expect, test } from 'vitest';
import { atLeast, atMost, MIDDLE, Mode } from './src/index.js';
const middle = [MIDDLE];
test('least', () => expect(atLeast(0)).toBe(1));
test('most', () => expect(atMost(10)).toBe(9));
test('middle', () => expect(middle).toEqual([5]));
test('mode', () => expect(Mode.On).toBe(1));
`,
  });
  expect(spectra(dir, 'run', '--', 'vitest', 'run').status).toBe(0);
  const all = ['least', 'middle', 'mode', 'most'];
  check(dir, [
    [
      'types',
      {
        'src/types.ts': ['number', 'string'],
        'src/clamp.ts': [
          'import *',
          "import { Box } from './types.js';\nimport *",
          '(n: number) {',
          '<T>(n: Box["size"]): number {',
          'min(n,',
          'min(n! as number,',
        ],
      },
      [],
      [],
    ],
    ['a renamed import', { 'src/limits.ts': ['1;', '2;'] }, ['ML MIN'], ['least']],
    ['a namespace', { 'src/limits.ts': ['9', '8'] }, ['ML MAX'], ['most']],
    ['a default', { 'src/limits.ts': ['5', '6'] }, ['ML export default 6;'], ['middle']],
    ['an enum', { 'src/limits.ts': ['On = 1', 'On = 2'] }, ['ML Mode'], ['mode']],
    [
      'another source',
      { 'src/clamp.ts': ["LOW } from './limits.js'", "LOW } from './other.js'"] },
      ['LC LOW'],
      ['least'],
    ],
    ['a lost export', { 'src/limits.ts': ['export const MIN = 1;\n', ''] }, ['ML MIN'], all],
    ['a file without probes', { 'src/index.ts': ['default as', 'MAX as'] }, ['ML MAX as MIDDLE'], ['middle']],
  ]);
});

test('selects the tests of a build when its source changes', () => {
  const source = 'export const LIMIT: number = 5;\nexport const twice = (n: number) => n * 2;\n';
  const { code } = transformSync(source, {
    loader: 'ts',
    format: 'cjs',
    sourcemap: 'inline',
    sourcefile: '../src/math.ts',
  });
  const dir = project({
    'src/math.ts': source,
    'dist/math.js': code,
    'math.test.js': "require('node:test')('limit', () => require('./dist/math').LIMIT);",
    'other.test.js': "require('node:test')('other', () => {});",
  });
  spectra(dir, 'run', '--', 'node', '--test');
  check(dir, [['a constant', { 'src/math.ts': ['5', '6'] }, ['ML LIMIT'], ['limit']]]);
});

test('says which changes need which', () => {
  const dir = runnerProject(SHOP);
  spectra(dir, 'run', '--', 'mocha', 'test/*.test.js');
  const { changes } = impactOf(dir, {
    'lib/price.js': [
      'return n - 1;',
      'return less(n);',
      'function kind',
      'const less = (n) => n - 1;\nfunction kind',
    ],
    'lib/table.js': ['function build() {\n  return [0, 1, 4];\n}', '', 'build()', '[0, 1, 4]'],
    'lib/animals.js': [
      'class Dog extends Animal {',
      'class Eel { swim() {} }\nclass Dog extends Animal { speak() {}',
    ],
  });
  const spell = (id) =>
    changes.filter((change) => change.id === id).map(({ kind, name }) => `${kind} ${name}`)[0];
  expect(
    changes.flatMap(({ id, needs }) => needs.map((need) => `${spell(id)} needs ${spell(need)}`)).sort(),
  ).toEqual([
    'AM Eel.swim needs AC Eel',
    'CM price needs AM less',
    'DM build needs CM square',
    'LC Dog.speak needs AM Dog.speak',
  ]);
});

test("new code needs its own file's function, and not a namesake in another new file", () => {
  const dir = project({ 'main.js': '' });
  spectra(dir, 'run', '--', process.execPath, 'main.js');
  const source = 'function help() {}\nfunction run() { help(); }\n';
  const { changes } = impactOf(dir, { 'a.js': source, 'b.js': source });
  const fileOf = (id) => changes.find((change) => change.id === id).file;
  expect(changes.flatMap(({ file, needs }) => needs.map((id) => [file, fileOf(id)]))).toEqual([
    ['a.js', 'a.js'],
    ['b.js', 'b.js'],
  ]);
});

test('keeps subtests apart, and always selects what was failing', () => {
  const dir = project({
    'lib.js': 'exports.a = () => 1;\nexports.b = () => 2;\nexports.make = () => 3;\n',
    'lib.test.js': `const { test } = require('node:test');
const lib = require('./lib');
test('outer', async (t) => {
  lib.make();
  await t.test('a', () => lib.a());
  await t.test('b', () => lib.b());
});
test('broken', () => { throw new Error('no'); });
`,
  });
  spectra(dir, 'run', '--', 'node', '--test');
  check(dir, [
    ['a subtest', { 'lib.js': ['1', '4'] }, ['CM a'], ['broken', 'outer', 'outer > a']],
    ['its parent', { 'lib.js': ['3', '4'] }, ['CM make'], ['broken', 'outer', 'outer > a', 'outer > b']],
  ]);
  expect(impactOf(dir, { 'lib.js': ['1', '4'] }).affected[0].name).toBe('broken');
});

test('a new import of a module with effects is harmless only where an earlier import loads it', () => {
  const dir = project({
    'noisy.js': 'process.emit("loaded");',
    'first.js': "const noisy = require('./noisy');",
    'lib.js': "const first = require('./first');\nexports.one = () => 1;",
    'lib.test.js': "const lib = require('./lib');\nrequire('node:test')('one', () => void lib.one());",
  });
  spectra(dir, 'run', '--', 'node', '--test');
  const before = (place) =>
    names(impactOf(dir, { 'lib.js': [place, `const noisy = require('./noisy');\n${place}`] }).affected);
  expect(before('exports')).toEqual([]);
  expect(before('const first')).toEqual(['one']);
});
