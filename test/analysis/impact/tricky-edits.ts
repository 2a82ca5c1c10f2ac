/**
 * Edits that are easy to miss, each with files of its own. `lib` is the module under test, `tests` the body of a
 * test file that has it as `lib`, and `edits` must make at least one of those tests end differently.
 */
export interface TrickyEdit {
  lib: string;
  tests: string;
  others?: Record<string, string>;
  /** As for `edit` in support.ts. `lib.js` is the module. */
  edits: Record<string, string[] | string | null>;
  /** The module throws as it loads, which under Mocha would hide all other cases. */
  stopsLoading?: boolean;
}

const BYSTANDER = "it('bystander', () => equal(lib.one(), 1));";
export const stopping = (lib: string, from: string, to: string, others = {}): TrickyEdit => ({
  lib: `${lib}\nexports.one = () => 1;`,
  tests: BYSTANDER,
  others,
  edits: { [Object.keys(others)[0] ?? 'lib.js']: [from, to] },
  stopsLoading: true,
});
export const twice = (check: string): string => `it('first', () => ${check}); it('second', () => ${check});`;

export const TRICKY_EDITS: Record<string, TrickyEdit> = {
  'cached-data': {
    lib: `const fs = require('node:fs');
      let text;
      exports.word = () => { if (!text) text = fs.readFileSync(__dirname + '/word.txt', 'utf8'); return text; };`,
    tests: twice("equal(lib.word(), 'old')"),
    others: { 'word.txt': 'old' },
    edits: { 'word.txt': 'new' },
  },
  'optional-json-that-appears': {
    lib: "exports.port = () => { try { return require('./local.json').port; } catch { return 1; } };",
    tests: twice('equal(lib.port(), 1)'),
    edits: { 'local.json': '{ "port": 2 }' },
  },
  'data-cached-by-the-tests': {
    lib: 'exports.size = (text) => text.length;',
    tests: `let text;
      const word = () => (text ??= require('node:fs').readFileSync(__dirname + '/word.txt', 'utf8'));
      ${twice('equal(lib.size(word()), 3)')}`,
    others: { 'word.txt': 'old' },
    edits: { 'word.txt': 'longer' },
  },
  'data-by-stream-and-link': {
    lib: `const fs = require('node:fs');
      exports.streamed = async () => String(await fs.createReadStream(__dirname + '/word.txt').toArray());
      exports.size = () => fs.lstatSync(__dirname + '/word.txt').size;
      exports.isThere = () => { try { return !!fs.realpathSync.native(__dirname + '/lock.txt'); } catch { return false; } };`,
    tests: `it('stream', async () => equal(await lib.streamed(), 'old'));
      it('size', () => equal(lib.size(), 3));
      it('lock', () => equal(lib.isThere(), false));`,
    others: { 'word.txt': 'old' },
    edits: { 'word.txt': 'longer', 'lock.txt': '' },
  },
  'override-on-a-singleton': {
    lib: `class Base { name() { return 'base'; } }
      class Only extends Base {}
      let only;
      exports.get = () => { if (!only) only = new Only(); return only; };`,
    tests: "it('makes', () => void lib.get()); it('calls', () => equal(lib.get().name(), 'base'));",
    edits: { 'lib.js': ['extends Base {', "extends Base { name() { return 'only'; }"] },
  },
  'static-singleton': {
    lib: `class Settings {
        static #instance;
        constructor() { this.port = 80; }
        static get() { return (Settings.#instance ??= new Settings()); }
      }
      exports.port = () => Settings.get().port;`,
    tests: twice('equal(lib.port(), 80)'),
    edits: { 'lib.js': ['80', '81'] },
  },
  'cached-promise': {
    lib: `const state = { ready: null };
      async function connect() { await null; return { port: 80 }; }
      exports.port = async () => { state.ready = state.ready || connect(); return (await state.ready).port; };`,
    tests: twice('lib.port().then((port) => equal(port, 80))'),
    edits: { 'lib.js': ['80', '81'] },
  },
  'filled-by-a-flagged-start': {
    lib: `const table = [];
      let isReady = false;
      function fill(list) { list.push(7); }
      exports.first = () => { if (!isReady) { fill(table); isReady = true; } return table[0]; };`,
    tests: twice('equal(lib.first(), 7)'),
    edits: { 'lib.js': ['7', '8'] },
  },
  'function-that-replaces-itself': {
    lib: `exports.size = function () { const size = 4; exports.size = () => size; return size; };`,
    tests: twice('equal(lib.size(), 4)'),
    edits: { 'lib.js': ['4', '5'] },
  },
  'cache-in-a-default-parameter': {
    lib: `const known = new Map();
      exports.cube = (n, cache = known) => { if (!cache.has(n)) cache.set(n, n ** 3); return cache.get(n); };`,
    tests: twice('equal(lib.cube(2), 8)'),
    edits: { 'lib.js': ['** 3', '** 2'] },
  },
  'cache-under-another-name': {
    lib: `const registry = { sizes: {} };
      exports.size = (key) => { const { sizes } = registry; if (!(key in sizes)) sizes[key] = key.length * 2; return sizes[key]; };`,
    tests: twice("equal(lib.size('ab'), 4)"),
    edits: { 'lib.js': ['* 2', '* 3'] },
  },
  arity: {
    lib: `const handlers = [function onError(error, request) { return 'error'; }, function onRequest(request) { return 'ok'; }];
      exports.handle = () => handlers.find((handler) => handler.length === 1)();`,
    tests: "it('handles', () => equal(lib.handle(), 'ok'));",
    edits: { 'lib.js': ['(error, request)', '(error)'] },
  },
  'arity-by-default': {
    lib: 'function add(a, b) { return a + b; }\nexports.add = add;',
    tests: "it('takes two', () => equal(lib.add.length, 2));",
    edits: { 'lib.js': ['(a, b)', '(a, b = 0)'] },
  },
  'now-async': {
    lib: `class Job { run() { return 1; } }
      exports.isAsync = () => new Job().run.constructor.name === 'AsyncFunction';`,
    tests: "it('is plain', () => equal(lib.isAsync(), false));",
    edits: { 'lib.js': ['run()', 'async run()'] },
  },
  'order-of-imports': {
    lib: "require('./a');\nrequire('./b');\nexports.order = () => require('./list').join();",
    tests: "it('in order', () => equal(lib.order(), 'a,b'));",
    others: {
      'list.js': 'module.exports = [];',
      'a.js': "require('./list').push('a');",
      'b.js': "require('./list').push('b');",
    },
    edits: { 'lib.js': ["'./a');\nrequire('./b'", "'./b');\nrequire('./a'"] },
  },
  'order-of-named-imports': {
    lib: "const a = require('./a');\nconst b = require('./b');\nexports.order = () => require('./list').join();",
    tests: "it('in order', () => equal(lib.order(), 'a,b'));",
    others: {
      'list.js': 'module.exports = [];',
      'a.js': "require('./list').push('a');",
      'b.js': "require('./list').push('b');",
    },
    edits: {
      'lib.js': ["const a = require('./a');\n", '', 'exports.', "const a = require('./a');\nexports."],
    },
  },
  'getter-for-a-method': {
    lib: 'class Box { size() { return 1; } }\nexports.kind = () => typeof new Box().size;',
    tests: "it('is a method', () => equal(lib.kind(), 'function'));",
    edits: { 'lib.js': ['size()', 'get size()'] },
  },
  'now-static': {
    lib: 'class Box { size() { return 1; } }\nexports.Box = Box;',
    tests: "it('is absent', () => equal(lib.Box.size, undefined));",
    edits: { 'lib.js': ['size()', 'static size()'] },
  },
  'lost-break': {
    lib: `exports.name = (n) => { let name; switch (n) { case 1: name = 'one'; break; case 2: name = 'two'; } return name; };`,
    tests: "it('one', () => equal(lib.name(1), 'one')); it('two', () => equal(lib.name(2), 'two'));",
    edits: { 'lib.js': [' break;', ''] },
  },
  'var-in-a-branch-not-taken': {
    lib: 'const rate = 2;\nexports.rate = (flag) => { if (flag) { flag = 0; } return rate; };',
    tests: "it('outer', () => equal(lib.rate(false), 2));",
    edits: { 'lib.js': ['flag = 0;', 'var rate = 3;'] },
  },
  'let-to-const': {
    lib: 'let count = 0;\nexports.next = () => ++count;',
    tests: "it('counts', () => equal(lib.next(), 1));",
    edits: { 'lib.js': ['let', 'const'] },
  },
  'in-a-child-process': {
    lib: "exports.run = () => String(require('node:child_process').execFileSync(process.execPath, [__dirname + '/tool.js']));",
    tests: "it('prints', () => equal(lib.run(), '1'));",
    others: { 'tool.js': "const WORD = '1';\nprocess.stdout.write(WORD);" },
    edits: { 'tool.js': ["'1'", "'2'"] },
  },
  'table-of-cases': {
    lib: 'exports.UNITS = { m: 1, km: 1000 };',
    tests: 'for (const [unit, size] of Object.entries(lib.UNITS)) it(unit, () => equal(size > 0, true));',
    edits: { 'lib.js': ['1000', '0'] },
  },
  'callback-that-never-ran': stopping(
    'const ROWS = [];\nexports.ids = ROWS.map((row) => row.id);',
    '[]',
    '[null]',
  ),
  'renamed-key': stopping(
    'const CONFIG = { limits: { most: 1 } };\nconst limits = CONFIG.limits;\nexports.MOST = limits.most;',
    '{ limits:',
    '{ bounds:',
  ),
  'renamed-key-in-json': stopping(
    "const { limits } = require('./config.json');\nconst { most } = limits;",
    'limits',
    'bounds',
    { 'config.json': '{ "limits": { "most": 1 } }' },
  ),
  'key-that-is-not-there': stopping(
    "const MODE = 'fast';\nconst MODES = { fast: { size: 1 } };\nconst mode = MODES[MODE];\nexports.SIZE = mode.size;",
    "'fast'",
    "'slow'",
  ),
  'now-null': stopping("const LIST = 'a,b';\nexports.PARTS = LIST.split(',');", "'a,b'", 'null'),
  'lost-base-class': stopping(
    "const { Base } = require('./base');\nclass Heir extends Base {}",
    '{ Base }',
    '{}',
    { 'base.js': 'class Base {}\nmodule.exports = { Base };' },
  ),
  'used-before-it-is-set': stopping(
    'const A = 1;\nconst B = A + 1;',
    'const A = 1;\nconst B = A + 1;',
    'const B = A + 1;\nconst A = 1;',
  ),
};
