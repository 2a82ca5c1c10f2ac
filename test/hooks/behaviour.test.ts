// Each program must print and exit as it does plain, and give the counts that its comments state.
import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { checkProgram } from '../programs/check';
import { cli, project, ROOT } from '../support';

const node = process.env.PROGRAMS_NODE ?? process.execPath;
const stripsTypes = spawnSync(node, ['-p', 'process.features.typescript'], {
  encoding: 'utf8',
}).stdout.includes('strip');

function projectWithTools(files) {
  const dir = project(files);
  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'));
  return dir;
}

async function sameAsPlain(files, loader = ['--import', 'tsx']) {
  const dir = projectWithTools(files);
  const main = Object.keys(files).find((name) => name.startsWith('main.'));
  const plain = spawnSync(node, [...(main.endsWith('ts') ? loader : []), main], {
    cwd: dir,
    encoding: 'utf8',
  });
  expect(plain.stdout, plain.stderr).not.toBe('');
  writeFileSync(join(dir, 'expected.txt'), plain.stdout);
  writeFileSync(join(dir, 'expected.exit'), `${plain.status}`);
  await checkProgram(dir, { node, loader });
}

const FUNCTIONS = `
const list = [
  function plain(a, b = a ?? 2) {
    for (const n of [1, 2]) { if (n > a && b) { continue; } b += a?.size ?? n; }
    try { return a || b; } finally { b = 0; }
  },
  (x) => (x > 1 ? 'many' : 'one'),
  async (x) => { const y = await x; return y; },
  class Box { size = Math.max(1, 2) || 0; grow = () => 1; static { this.made = 0; } get twice() { return this.size * 2; } },
  { method(x) { switch (x) { case 1: case 2: return 'low'; default: return x?.y?.(); } } }.method,
];`;

describe('what a program can see', () => {
  test('stack traces find the original lines through the source map of a minified file', () => {
    const original =
      'exports.f = (a) => {\n  if (a) a++;\n  if (a) throw new Error();\n  a++;\n  a--;\n  return a;\n};';
    return sameAsPlain({
      'built.cjs': transformSync(original, { minify: true, sourcemap: 'inline', sourcefile: 'original.js' })
        .code,
      'main.cjs': `process.setSourceMapsEnabled(true);
        try { require('./built.cjs').f(1); } catch ({ stack }) { console.log(/original\\.js:\\d+:\\d+\\)/.exec(stack)[0]); }`,
    });
  });

  test('its own way of making stack traces stays, when the limit is fixed', () =>
    sameAsPlain({
      'main.cjs': `Error.prepareStackTrace = () => 'own';
        Object.defineProperty(Error, 'stackTraceLimit', { writable: false });
        console.log(require('./late.cjs'));`,
      'late.cjs': 'module.exports = new Error().stack; // runs 1',
    }));

  test('stack traces name no anonymous function after a probe', () =>
    sameAsPlain({
      'main.cjs': `
        const show = (fail) => { try { fail(); } catch ({ stack }) { console.log(stack.split('\\n')[1].split('/')[0]); } };
        function early(a) { if (a) return () => { throw new Error(); }; if (a.b) early(); }
        function inLoop() { for (const x of [1]) if (x) return () => { throw new Error(); }; }
        function inTry(a) { try { return () => { throw new Error(); }; } finally { a?.x; } }
        function* yielded() { while (true) yield () => { throw new Error(); }; }
        [early(1), inLoop(), inTry(), yielded().next().value].forEach(show); // runs 1`,
    }));

  test('a function that holds only a directive', () =>
    sameAsPlain({
      'main.cjs': `const list = [function () {'use strict'}, (a = 1) => {'a';"b"}, async function* () {'use strict';}];
        console.log(list.map((each) => [each(), String(each)])); // runs 1`,
    }));

  test('function text is exactly its source', () =>
    sameAsPlain({
      'main.cjs': `${FUNCTIONS}\nfor (const each of list) console.log(String(each)); // runs 1\nconsole.log(String(Function.prototype.toString));`,
    }));

  test('function text runs elsewhere after tsx has compiled it', () =>
    sameAsPlain({
      'main.ts': `import vm from 'node:vm';${FUNCTIONS}
const [plain, size, later, , method] = list.map(String);
const run = (text: string) => vm.runInNewContext(text, { __name: (value: unknown) => value });
console.log(run(\`(\${plain})(0)\`), run(\`(\${size})(2)\`), run(\`({\${method}}).method(2)\`), typeof run(later));
console.log(list.some((each) => /cov/.test(String(each))), later);`,
    }));

  test('stack traces have the same frames across require, and the same inferred names', () =>
    sameAsPlain({
      'main.cjs': `Error.stackTraceLimit = 50;
const frames = (error) => error.stack.replace(/:\\d+(\\)?)$/gm, '$1');
const holder = { made: process.pid < 0 };
holder.first = holder.made || function () { return new Error(); };
holder.second = !holder.made ? () => new Error() : () => 0;
const { first, second } = holder;
const make = () => holder.made || (() => new Error());
console.log(frames(require('./loaded.cjs')), frames(first()), frames(second()), frames(make()()));
try { require('node:fs').readFileSync('missing'); } catch (error) { console.log(frames(error)); }`,
      'loaded.cjs': 'module.exports = new Error(); // runs 1',
    }));

  test('the environment, the listeners and its own source are as they were', () =>
    sameAsPlain({
      'main.mjs': `import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
const self = new URL(import.meta.url);
createRequire(self);
console.log(readFileSync(self).length, (await readFile(self)).length, readFileSync(process.argv[1], 'utf8').length); // runs 1
console.log(process.env.NODE_OPTIONS, process.env.PATH_SPECTRA, process.execArgv, process.listenerCount('exit'));
console.log(execFileSync(process.execPath, ['-p', 'Object.keys(process.env)'], { env: { ONLY: '1' }, encoding: 'utf8' }));`,
    }));

  test('built-ins that it spies on are never called for us', () =>
    sameAsPlain({
      'main.cjs': `const { writeSync } = require('node:fs');
const spied = [[Array.prototype, 'push'], [Array.prototype, 'map'], [Array.prototype, Symbol.iterator], [JSON, 'stringify'],
  [JSON, 'parse'], [Map.prototype, 'get'], [String.prototype, 'slice'], [String.prototype, 'includes'], [RegExp.prototype, 'exec'],
  [RegExp.prototype, 'test'], [Object, 'keys'], [Function.prototype, 'apply'], [Function.prototype, 'call']];
for (let index = 0; index < spied.length; index++) {
  const original = spied[index][0][spied[index][1]];
  spied[index][0][spied[index][1]] = function () {
    if (isSpying) writeSync(1, 'called ' + String(spied[index][1]) + '\\n');
    return Reflect.apply(original, this, arguments);
  };
}
var isSpying = true;
const late = require('./late.cjs');
writeSync(1, late({ call() { return 'ok'; } }) + late + '\\n');`,
      'late.cjs': 'module.exports = (a) => {\n  return a.call?.(); // runs 1\n};',
    }));

  test('a proxy under `with` is asked only for the names that the program uses', () =>
    sameAsPlain({
      'main.cjs': `const asked = new Set();
function evaluate(scope) {
  with (scope) {
    if (x || y) {
      return [1].map((n) => n && x); // runs 1
    }
  }
}
console.log(evaluate(new Proxy({ x: 1 }, { has: (_, name) => asked.add(name) })), asked);`,
    }));

  test('an ES module finds the exports of a CommonJS file', () =>
    sameAsPlain({
      'main.mjs': "import { size } from './built.cjs';\nconsole.log(size); // runs 1",
      'built.cjs':
        "const inner = { size: 2 }; // runs 1\nObject.defineProperty(exports, 'size', { enumerable: true, get: function () { return inner.size; } });",
    }));

  test("ES modules are counted before the program's own load hook sees them", () =>
    sameAsPlain({
      'main.mjs':
        "import { register } from 'node:module';\nregister('./hook.config.mjs', import.meta.url);\nawait import('./late.mjs');",
      'hook.config.mjs': `export async function load(url, context, next) {
  const loaded = await next(url, context);
  return loaded.source ? { ...loaded, source: String(loaded.source).replace('plain', 'hooked') } : loaded;
}`,
      'late.mjs': "console.log('plain'); // runs 1",
    }));

  test('ES modules that are required or imported late are counted', () =>
    sameAsPlain({
      'main.cjs': "console.log(require('./first.mjs').value);\nimport('./late.mjs');",
      'first.mjs': "export { value } from './second.mjs';",
      'second.mjs': 'export const value = 2; // runs 1',
      'late.mjs': "console.log('late'); // runs 1",
    }));
});

describe('counts', () => {
  test.for(["process.kill(process.pid, 'SIGTERM')", 'process.abort()'])('calls that %s cuts short', (end) => {
    const dir = project({
      'main.cjs': `function end() {\n  process.title;\n  ${end};\n  for (;;);\n}\nend();`,
    });
    cli(dir, ['run', '--reporter=json', '--', 'sh', '-c', 'ulimit -c 0; exec "$0" main.cjs', node]);
    const [{ s }] = Object.values(
      JSON.parse(readFileSync(join(dir, 'coverage/coverage-final.json'), 'utf8')),
    );
    expect(Object.values(s)).toEqual([1, 1, 0, 1]);
  });

  test('process.exit in a resumed call, inside try, in a function with a hash table', () =>
    sameAsPlain({
      'main.mjs': `function wide(n) {
  ${Array.from({ length: 20 }, (_, bit) => `if (n & ${2 ** bit}) n += 0;`).join(' ')}
  try {
    if (n > 5e4) process.exit(3);
    n++; // runs 50001
  } catch {
    n--; // never
  }
}
async function drive() {
  await 0; // runs 1
  for (let n = 0; ; n++) {
    wide(n); // runs 50002
  }
}
console.log('start');
await drive(); // runs 1
console.log('end'); // never`,
    }));

  test('workers with options of their own, nested, exiting, or terminated while busy', () =>
    sameAsPlain({
      'main.cjs': `const { Worker, isMainThread, workerData, parentPort } = require('node:worker_threads');
function work() {
  return 1; // runs 4
}
if (isMainThread) {
  new Worker(__filename, { workerData: 'env', env: {} });
  new Worker(__filename, { workerData: 'exit', execArgv: [] });
  const busy = new Worker(__filename, { workerData: 'busy' }).on('message', () => busy.terminate());
  console.log('started');
} else {
  work();
  if (workerData === 'env') new Worker(__filename);
  if (workerData === 'exit') (() => {
    process.exit(); // runs 1
    work(); // never
  })();
  if (workerData === 'busy') { parentPort.postMessage(0); for (;;); }
}`,
    }));

  test('a script that sets NODE_OPTIONS itself', () =>
    sameAsPlain({
      'main.cjs': `const { execSync } = require('node:child_process');
const env = { PATH: require('node:path').dirname(process.execPath) + ':/usr/bin:/bin' };
console.log(execSync('NODE_OPTIONS=--no-warnings node child.cjs', { env, encoding: 'utf8' }));`,
      'child.cjs': 'console.log(process.env.NODE_OPTIONS, process.env.PATH); // runs 1',
    }));

  test('when it has deleted or replaced globals', () =>
    sameAsPlain({
      'main.cjs': `const { log } = console;
        globalThis.process = { env: {} };
        for (const name of ['Buffer', 'JSON', 'Map', 'Object', 'Reflect']) delete globalThis[name];
        log(require('./late.cjs')); // runs 1`,
      'late.cjs': 'module.exports = String((a) => a ?? 1); // runs 1',
    }));

  test('with a polluted Object.prototype, and a frozen fs and Error', () =>
    sameAsPlain({
      'main.cjs': `Object.freeze(require('node:fs'));
Object.freeze(Error);
Object.prototype.toJSON = Array.prototype.toJSON = () => 'polluted';
Object.prototype.get = () => 0;
console.log(require('./late.cjs'), Object.keys(require.cache).length); // runs 1`,
      'late.cjs': 'module.exports = 1; // runs 1',
    }));

  test('when it first imports a module late, with fs frozen or require hooked', async () => {
    const freeze = "Object.freeze(require('node:fs'));";
    const hook = "require.extensions['.mjs'] = () => console.log('hooked');";
    for (const before of [freeze, hook]) {
      await sameAsPlain({
        'main.cjs': `${before}
import('./late.mjs').then(() => console.log(Object.keys(require.cache).length));`,
        'late.mjs': "console.log('late'); // runs 1",
      });
    }
  });

  test('when it imports every built-in, each of which may load others', () =>
    sameAsPlain({
      'main.mjs': `import 'node:util';
import { builtinModules } from 'node:module';
process.removeAllListeners('warning');
for (const name of builtinModules) await import(name);
const { Worker } = await import('node:worker_threads');
new Worker(new URL('./worker.mjs', import.meta.url), { execArgv: [] });`,
      'worker.mjs': "import 'node:util';\nconsole.log('worker'); // runs 1",
    }));

  test('after an await in an exit listener', () =>
    sameAsPlain({
      'main.cjs': `process.on('exit', async () => {
  await 0;
  console.log('later'); // runs 1
});`,
    }));

  test('when the handler of an uncaught error throws', () =>
    sameAsPlain({
      'main.cjs': `process.on('uncaughtException', (error) => {
  console.log('handling'); // runs 1
  throw error; // runs 1
});
null.boom; // runs 1`,
    }));

  test('code that runs after a wrapped exit event', () =>
    sameAsPlain({
      'main.cjs': `const { emit } = process;
process.emit = function (name, ...rest) {
  const result = emit.call(this, name, ...rest);
  if (name === 'exit') {
    console.log('last'); // runs 1
  }
  return result;
};`,
    }));
});

describe('TypeScript', () => {
  const TYPED = {
    'package.json': {},
    'tsconfig.json': {
      compilerOptions: {
        strict: true,
        target: 'ES2020',
        module: 'CommonJS',
        noUnusedLocals: true,
        types: ['node'],
        skipLibCheck: true,
      },
    },
    'shapes.ts': `export const enum Kind { Round }
class Base { constructor(readonly id: number) {} }
export class Shape extends Base {
  sides = [3].length;
  constructor(private name: string | undefined) {
    super(name ? 1 : 0); // runs 2
    this.sides++; // runs 2
  }
  label(): 'named' | 'nameless' {
    return this.name && this.name.length > 0 ? 'named' : 'nameless'; // runs 2
  }
}`,
    'main.ts': `import { Kind, Shape } from './shapes';
console.log(Kind.Round, [new Shape('a'), new Shape(undefined)].map((shape) => [shape.label(), shape.sides])); // runs 1
console.log(/main.ts:(\\d+)/.exec(new Error().stack!)![1]);`,
  };

  test('under ts-node, with its type checks', () => sameAsPlain(TYPED, ['--require', 'ts-node/register']));

  test('ts-node still refuses a type error, in the same words', () => {
    const dir = projectWithTools({
      ...TYPED,
      'main.ts': "if (process.pid) {\n  const n: number = 'text' as string;\n  console.log(n);\n}",
    });
    const { status, stderr } = cli(dir, ['run', '--', node, '-r', 'ts-node/register', 'main.ts'], {
      env: { ...process.env, NO_COLOR: '1' },
    });
    expect(status).toBe(1);
    expect(stderr).toContain("main.ts(2,9): error TS2322: Type 'string' is not assignable to type 'number'");
  });

  test('as an ES module under tsx', () => sameAsPlain({ ...TYPED, 'package.json': { type: 'module' } }));

  test.runIf(stripsTypes)("under Node's own type stripping", () =>
    sameAsPlain(
      {
        'main.mts': `import { half } from './half.cts';
namespace Types { export type Size = number; }
function twice(n: Types.Size): number {
  return n ? (n as number) * 2 : 0; // runs 1
}
console.log(twice(half(4)), String(twice));`,
        'half.cts': 'exports.half = (n: number): number => {\n  return n / 2; // runs 1\n};',
      },
      [],
    ),
  );
});
