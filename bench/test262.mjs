// Checks that every test of test262's test/language that passes plain also passes with probes.
// Usage: node bench/test262.mjs DIR [REGEXP], where DIR is a checkout of tc39/test262.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { globSync } from 'tinyglobby';
import { ROOT } from './support.mjs';

/** Node never frees a realm that has loaded modules, so each batch gets a new process. */
const BATCH = 400;

const [suite, filter = ''] = process.argv.slice(2);
if (!suite) {
  console.error('Usage: node bench/test262.mjs DIR [REGEXP]');
  process.exit(2);
}

const enginePath = join(ROOT, '.cache/engine.cjs');
const parts = ['instrument/instrument', 'runtime/runtime', 'hooks/disguise', 'hooks/function-text'];
const contents = parts.map((part) => `export * from './src/${part}';`).join('');
buildSync({
  stdin: { contents, resolveDir: ROOT },
  bundle: true,
  platform: 'node',
  external: ['oxc-parser'],
  define: { ENGINE_HASH: '""' },
  outfile: enginePath,
});

const files = globSync('test/language/**/*.js', { cwd: suite, absolute: true })
  .filter((file) => !file.includes('_FIXTURE') && new RegExp(filter).test(file))
  .sort();
const total = { files: files.length };
while (files.length > 0) {
  const child = fork(join(ROOT, 'bench/test262/batch.mjs'), [enginePath, suite, ...files.splice(0, BATCH)], {
    execArgv: ['--experimental-vm-modules', '--no-warnings'],
  });
  child.on('message', (tally) =>
    Object.keys(tally).forEach((key) => (total[key] = (total[key] ?? 0) + tally[key])),
  );
  const [status] = await once(child, 'close');
  if (status !== 0) throw new Error('A batch crashed.');
}
console.log(total);
process.exitCode = total.passProbed === total.passPlain ? 0 : 1;
