// What everyday commits do: files come, go and move, handlers are added, and a refactoring is left half done.
import { stopping, type TrickyEdit, twice } from './tricky-edits';

const orElse = (code: string): string => `{ try { return ${code}; } catch { return 'none'; } }`;

/** A base class in another file finds its heir's methods by a name that it works out. */
const dispatching = (look: string): TrickyEdit => ({
  lib: "const { Visitor } = require('./visitor');\nclass Printer extends Visitor {}\nexports.print = (type) => new Printer().visit(type);",
  tests: "it('unknown', () => equal(lib.print('Text'), 'none'));",
  others: {
    'visitor.js': `exports.Visitor = class Visitor {
      visit(type) { const name = 'on' + type; if (${look}) return this[name](); return 'none'; }
    };`,
  },
  edits: { 'lib.js': ['Visitor {', "Visitor { onText() { return 'text'; }"] },
});

export const TRICKY_COMMIT_EDITS: Record<string, TrickyEdit> = {
  'json-that-node-imports-by-a-worked-out-name': {
    lib: "exports.yes = async (language) => (await import(`./words/${language}.json`, { with: { type: 'json' } })).default.yes;",
    tests: twice("lib.yes('de').then((word) => equal(word, 'ja'))"),
    others: { 'words/de.json': '{ "yes": "ja" }' },
    edits: { 'words/de.json': ['ja', 'jawohl'] },
  },
  'new-plugin-in-a-folder-listed-at-load': {
    lib: "const all = require('node:fs').readdirSync(__dirname + '/plugins');\nexports.count = () => all.length;",
    tests: twice('equal(lib.count(), 1)'),
    others: { 'plugins/a.js': '' },
    edits: { 'plugins/b.js': 'exports.b = 1;' },
  },
  'function-moved-to-a-new-file': {
    lib: 'function half(n) { return n / 2; }\nexports.half = (n) => half(n);',
    tests: twice('equal(lib.half(3), 1.5)'),
    edits: {
      'lib.js': ['function half(n) { return n / 2; }', "const { half } = require('./half');"],
      'half.js': 'exports.half = (n) => n >> 1;',
    },
  },
  'sorted-keys': {
    lib: 'const COLUMNS = { name: 1, age: 2 };\nexports.header = () => Object.keys(COLUMNS).join();',
    tests: "it('header', () => equal(lib.header(), 'name,age'));",
    edits: { 'lib.js': ['name: 1, age: 2', 'age: 2, name: 1'] },
  },
  'now-strict': {
    lib: 'exports.self = function () { return typeof this; };',
    tests: "it('is sloppy', () => equal(lib.self.call(1), 'object'));",
    edits: { 'lib.js': ['exports', "'use strict';\nexports"] },
  },
  'local-lifted-to-the-module': {
    lib: 'exports.list = (item) => { const list = []; if (item) list.push(item); return list; };',
    tests: "it('one', () => void lib.list(1)); it('none', () => equal(lib.list().length, 0));",
    edits: { 'lib.js': ['const list = []; ', '', 'exports', 'const list = [];\nexports'] },
  },
  'handler-found-by-typeof': dispatching("typeof this[name] === 'function'"),
  'handler-found-by-in': dispatching('name in this'),
  'handler-found-by-reflect': dispatching('Reflect.has(this, name)'),
  'command-found-on-an-instance': {
    lib: `class Commands {}
      exports.run = (name, commands = new Commands()) => { if (!commands[name]) return 'none'; return commands[name](); };`,
    tests: "it('unknown', () => equal(lib.run(['he', 'lp'].join('')), 'none'));",
    edits: { 'lib.js': ['Commands {', "Commands { help() { return 'help'; }"] },
  },
  'renamed-function-expression': {
    lib: 'exports.steps = [function parse() {}];',
    tests: "it('is named', () => equal(lib.steps[0].name, 'parse'));",
    edits: { 'lib.js': ['parse', 'read'] },
  },
  'constant-behind-a-loader-of-its-own': {
    lib: "const load = require('node:module').createRequire(__filename);\nexports.days = (name) => load(`./rules/${name}`).DAYS;",
    tests: twice("equal(lib.days('late'), 1)"),
    others: { 'rules/late.js': 'exports.DAYS = 1;' },
    edits: { 'rules/late.js': ['1', '2'] },
  },
  'new-json-under-a-worked-out-name': {
    lib: `exports.yes = (language) => ${orElse("require('./words/' + language + '.json').yes")};`,
    tests: twice("equal(lib.yes('de'), 'none')"),
    edits: { 'words/de.json': '{ "yes": "ja" }' },
  },
  'deleted-json-under-a-worked-out-name': {
    lib: `exports.yes = (language) => ${orElse("require('./words/' + language).yes")};`,
    tests: twice("equal(lib.yes('de'), 'ja')"),
    others: { 'words/de.json': '{ "yes": "ja" }' },
    edits: { 'words/de.json': null },
  },
  'new-fixture-under-a-worked-out-name': {
    lib: '',
    tests: `const options = (name) => ${orElse("require('./tests/' + name)")};\n${twice("equal(options('wide'), 'none')")}`,
    edits: { 'tests/wide.js': 'exports.width = 200;' },
  },
  'file-that-is-now-resolved': {
    lib: `exports.find = (name) => ${orElse("require.resolve('./themes/' + name)")};`,
    tests: twice("equal(lib.find('dark'), 'none')"),
    edits: { 'themes/dark.js': 'exports.ink = 1;' },
  },
  'file-that-was-only-resolved': {
    lib: `exports.find = (name) => ${orElse("!!require.resolve('./themes/' + name)")};`,
    tests: twice("equal(lib.find('dark'), true)"),
    others: { 'themes/dark.js': 'exports.ink = 1;' },
    edits: { 'themes/dark.js': null },
  },
  'import-that-now-comes-first': {
    lib: "const a = require('./a');\nconst b = require('./b');\nexports.order = () => require('./list').join();",
    tests: "it('in order', () => equal(lib.order(), 'a,c'));",
    others: {
      'list.js': 'module.exports = [];',
      'a.js': "require('./list').push('a');",
      'b.js': "require('./c');",
      'c.js': "require('./list').push('c');",
    },
    edits: { 'lib.js': ['const a', "const c = require('./c');\nconst a"] },
  },
};

/** Mocha selects so much for these that a miss would not show. They need a process for each file, which is slower. */
export const TRICKY_LOAD_EDITS: Record<string, TrickyEdit> = {
  'json-under-an-alias': {
    lib: "exports.port = () => require('#settings').port;",
    tests: twice('equal(lib.port(), 1)'),
    others: {
      'package.json': '{ "imports": { "#settings": "./settings.json" } }',
      'settings.json': '{ "port": 1 }',
    },
    edits: { 'settings.json': ['1', '2'] },
  },
  'renamed-file-with-a-forgotten-import': {
    lib: "exports.size = () => require('./sizes').SMALL;",
    tests: twice('equal(lib.size(), 1)'),
    others: { 'sizes.js': 'exports.SMALL = 1;' },
    edits: { 'sizes.js': null, 'measures.js': 'exports.SMALL = 1;' },
  },
  'constant-in-a-worker': {
    lib: "exports.ask = () => require('node:events').once(new (require('node:worker_threads').Worker)(__dirname + '/worker.js'), 'message');",
    tests: twice('lib.ask().then(([answer]) => equal(answer, 1))'),
    others: {
      'worker.js': "const ANSWER = 1;\nrequire('node:worker_threads').parentPort.postMessage(ANSWER);",
    },
    edits: { 'worker.js': ['1', '2'] },
  },
  'script-in-a-bare-environment': {
    lib: "exports.run = () => String(require('node:child_process').execFileSync(process.execPath, [__dirname + '/scripts/tool.js'], { env: {} }));",
    tests: "it('prints', () => equal(lib.run(), '1'));",
    others: { 'package.json': '{}', 'scripts/tool.js': "process.stdout.write('1');" },
    edits: { 'scripts/tool.js': ["'1'", "'2'"] },
  },
  'example-that-is-read-as-text': {
    lib: "exports.size = () => require('node:fs').readFileSync(__dirname + '/examples/a.js').length;",
    tests: "it('size', () => equal(lib.size(), 2));",
    others: { 'package.json': '{}', 'examples/a.js': '1;' },
    edits: { 'examples/a.js': '12;' },
  },
  'continue-in-what-is-now-a-callback': stopping(
    'exports.each = (list) => { for (const item of list) { if (!item) continue; } };',
    'for (const item of list) { if (!item) continue; }',
    'list.forEach((item) => { if (!item) continue; });',
  ),
  'private-method-that-is-still-named': stopping(
    'class Box { #check() {} open() { this.#check(); } }',
    '#check() {} ',
    '',
  ),
  'pattern-that-is-not-valid': stopping('exports.isCall = (text) => /\\(/.test(text);', '\\(', '('),
  'constructor-that-is-now-an-arrow': stopping(
    'const Box = function () {};\nBox.prototype.size = 1;',
    'function ()',
    '() =>',
  ),
  'nested-pattern-that-loses-its-part': stopping(
    'const CONFIG = { limits: { most: 1 } };\nconst { limits: { most } } = CONFIG;',
    '{ limits: { most: 1 } }',
    '{ bounds: { most: 1 } }',
  ),
  'pattern-with-a-default-that-loses-its-part': stopping(
    'const CONFIG = { size: { limits: { most: 1 } } };\nconst { size: { limits: { most } } = {} } = CONFIG;',
    '{ limits: { most: 1 } }',
    '{ bounds: { most: 1 } }',
  ),
  'list-that-a-module-exports': {
    lib: "const seen = require('./seen');\nexports.note = (item) => { if (item > 5) seen.push(item); };\nexports.count = () => seen.length;",
    tests: "it('notes', () => void lib.note(2)); it('is empty', () => equal(lib.count(), 0));",
    others: { 'seen.js': 'module.exports = [];' },
    edits: { 'lib.js': ['> 5', '> 1'] },
  },
  'list-that-a-module-exports-by-name': {
    lib: "const seen = require('./seen');\nexports.note = (item) => { if (item > 5) seen.push(item); };\nexports.count = () => seen.length;",
    tests: "it('notes', () => void lib.note(2)); it('is empty', () => equal(lib.count(), 0));",
    others: { 'seen.js': 'const seen = [];\nmodule.exports = seen;' },
    edits: { 'lib.js': ['> 5', '> 1'] },
  },
};
