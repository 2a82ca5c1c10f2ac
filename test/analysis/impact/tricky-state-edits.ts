// Edits that reach a test through what an earlier one left. Any runner would do, and Mocha is the quickest.
import { type TrickyEdit, twice } from './tricky-edits';

/** The second test never runs the edited code, and meets what the first one leaves behind. */
const leaving = (lib: string, first: string, second: string, ...edit: string[]): TrickyEdit => ({
  lib,
  tests: `it('first', () => { ${first}; }); it('second', () => { ${second}; });`,
  edits: { 'lib.js': edit },
});
const LIMITS = 'const LIMITS = { most: 1 };\nexports.most = () => LIMITS.most;';
const UNCHANGED = 'equal(lib.most(), 1)';
const LOAD = 'load() { this.rows.push(1); this.isLoaded = true; }';
const FIRST = 'first() { if (!this.isLoaded) this.load(); return this.rows[0]; }';
/** Only the first test loads the table's rows. */
const loading = (lib: string, table: string): TrickyEdit => ({
  lib,
  tests: twice(`equal(${table}.first(), 1)`),
  edits: { 'lib.js': ['push(1)', 'push(2)'] },
});

/** Under Mocha, an edited test can leave something behind for another file. */
const forTheNextFile = (body: string, ...edit: string[]): TrickyEdit => ({
  lib: `${LIMITS}\nexports.LIMITS = LIMITS;\nexports.raise = (to) => { LIMITS.most = to; };`,
  tests: `it('first', () => { ${body} });`,
  others: {
    'next.test.js': `const { equal } = require('node:assert');\nconst lib = require('./lib');\nit('next', () => ${UNCHANGED});`,
  },
  edits: { 'lib.test.js': edit },
});

export const TRICKY_STATE_EDITS: Record<string, TrickyEdit> = {
  'defaults-now-overwritten': leaving(
    `${LIMITS}\nexports.merge = (own) => Object.assign({}, LIMITS, own);`,
    'lib.merge({ most: 2 })',
    UNCHANGED,
    '{}, LIMITS',
    'LIMITS',
  ),
  'copy-no-longer-made': leaving(
    `${LIMITS}\nexports.limits = () => ({ ...LIMITS });`,
    'lib.limits().most = 2',
    UNCHANGED,
    '{ ...LIMITS }',
    'LIMITS',
  ),
  'write-that-now-runs': leaving(
    `${LIMITS}\nexports.raise = (to) => { const limits = LIMITS; if (to > 5) limits.most = to; };`,
    'lib.raise(2)',
    UNCHANGED,
    'to > 5',
    'to > 1',
  ),
  'new-call-of-a-counter': leaving(
    'let next = 1;\nexports.id = () => next++;\nexports.make = () => 0;',
    'lib.make()',
    'equal(lib.id(), 1)',
    '=> 0',
    '=> exports.id()',
  ),
  'singleton-no-longer-cleared': leaving(
    `class Log { lines = []; write() { this.lines.push(1); } clear() { this.lines = []; } size() { return this.lines.length; } }
      module.exports = new Log();`,
    'lib.write(); lib.clear()',
    'equal(lib.size(), 0)',
    'this.lines = []; ',
    '',
  ),
  'closure-now-written': leaving(
    'function make() { let most = 1; return { use: () => 0, most: () => most }; }\nmodule.exports = make();',
    'lib.use()',
    UNCHANGED,
    '=> 0',
    '=> most++',
  ),
  'environment-now-set': leaving(
    'exports.start = () => 0;\nexports.most = () => process.env.TRICKY_MOST ?? 1;',
    'lib.start()',
    UNCHANGED,
    '=> 0',
    '=> (process.env.TRICKY_MOST = 2)',
  ),
  'listener-that-now-stays': leaving(
    `const bus = new (require('node:events'))();
      exports.wait = (listener) => bus.once('done', listener);
      exports.finish = () => bus.emit('done');`,
    'lib.wait(() => {}); lib.finish()',
    'equal(lib.finish(), false)',
    'once',
    'on',
  ),
  'rows-of-an-object': loading(`module.exports = { rows: [], ${LOAD}, ${FIRST} };`, 'lib'),
  'rows-of-a-class': loading(
    `exports.Table = class { static rows = []; static ${LOAD} static ${FIRST} };`,
    'lib.Table',
  ),
  'rows-of-a-lazy-heir': loading(
    `class Table { rows = []; ${LOAD} ${FIRST} }
      class Users extends Table {}
      let users;
      exports.users = () => (users ??= new Users());`,
    'lib.users()',
  ),
  'hook-that-fails-for-one-test': {
    lib: 'exports.close = (isOpen) => { if (isOpen) return 1; return 0; };',
    tests: `describe('doors', () => {
        let isOpen;
        afterEach(() => { lib.close(isOpen); });
        it('open', () => { isOpen = true; });
        it('shut', () => { isOpen = false; });
      });`,
    edits: { 'lib.js': ['return 1', 'throw new Error()'] },
  },
  'cache-filled-through-a-parameter': {
    lib: `const table = {};
      function fill(into) { into.size = 1; }
      exports.size = () => { if (!table.size) fill(table); return table.size; };`,
    tests: twice('equal(lib.size(), 1)'),
    edits: { 'lib.js': ['size = 1', 'size = 2'] },
  },
  'cache-filled-by-destructuring': {
    lib: `let low, high;
      const bounds = () => [1, 2];
      exports.high = () => { if (!low) [low, high] = bounds(); return high; };`,
    tests: twice('equal(lib.high(), 2)'),
    edits: { 'lib.js': ['[1, 2]', '[1, 3]'] },
  },
  'lasting-generator': {
    lib: `function* count() { const step = 1; for (let n = 0; ; n += step) yield n; }
      const numbers = count();
      exports.step = () => -numbers.next().value + numbers.next().value;`,
    tests: twice('equal(lib.step(), 1)'),
    edits: { 'lib.js': ['step = 1', 'step = 2'] },
  },
  'getter-in-the-way-of-a-copy': {
    lib: 'class Box { constructor(parts) { Object.assign(this, parts); } }\nexports.Box = Box;',
    tests: "it('copies', () => { new lib.Box({ size: 1 }); });",
    edits: { 'lib.js': ['} }', '} get size() { return 0; } }'] },
  },
  'json-by-a-worked-out-name': {
    lib: 'exports.word = (language) => require(`./words/${language}.json`).yes;',
    tests: twice("equal(lib.word('en'), 'yes')"),
    others: { 'words/en.json': '{ "yes": "yes" }' },
    edits: { 'words/en.json': '{ "yes": "aye" }' },
  },
  'new-file-under-a-worked-out-name': {
    lib: "exports.has = (name) => { try { return !!require('./rules/' + name); } catch { return false; } };",
    tests: twice("equal(lib.has('late'), false)"),
    edits: { 'rules/late.js': 'exports.days = 1;' },
  },
  'test-that-no-longer-tidies-up': forTheNextFile('lib.raise(2); lib.raise(1);', ' lib.raise(1);', ''),
  'test-that-now-calls-a-setter': forTheNextFile('lib.most();', 'lib.most()', 'lib.raise(2)'),
  'test-that-now-writes-to-a-module': forTheNextFile('lib.most();', 'lib.most()', 'lib.LIMITS.most = 2'),
  'test-that-now-leaves-a-stub': forTheNextFile('lib.most();', 'lib.most()', 'lib.most = () => 2'),
};
