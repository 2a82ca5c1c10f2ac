// Faults seeded in real libraries, one at a time, and judged by the tests that the libraries ship.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, installed, ROOT } from '../support.mjs';
import { mutationsOf } from './mutations.mjs';

const MOCHA = join(ROOT, 'node_modules/mocha/bin/_mocha');
const LIBRARIES = [
  { name: 'jmespath', version: '0.15.0', files: ['jmespath.js'], tests: ['test'] },
  { name: 'url', version: '0.11.0', files: ['url.js'], tests: ['--ui=qunit', 'test.js'] },
  {
    name: 'jsonpath',
    version: '1.1.1',
    files: ['lib/index.js', 'lib/handlers.js', 'lib/slice.js'],
    tests: ['--ui=tdd', 'test'],
  },
  {
    name: 'bitcore-lib',
    version: '8.25.47',
    files: ['lib/address.js', 'lib/script/script.js', 'lib/uri.js', 'lib/unit.js'],
    tests: ['test/address.js', 'test/script/script.js', 'test/uri.js', 'test/unit.js'],
  },
];

/** Yields where each fault and its profile are. The same seed draws the same faults. */
export function* seededFaults(seed, perLibrary) {
  const packages = LIBRARIES.map(({ name, version }) => `${name}@${version}`);
  const home = installed('ranking-seeded', [...packages, 'chai@4.5.0', 'sinon@7.5.0']);
  for (const library of LIBRARIES) {
    const cwd = join(home, `${library.name}-${seed}`);
    rmSync(cwd, { recursive: true, force: true });
    cpSync(join(home, 'node_modules', library.name), cwd, { recursive: true });
    const started = Date.now();
    if (runTests(cwd, library)?.failures !== 0) throw new Error(`${library.name} fails its own tests.`);
    const timeout = 2000 + 4 * (Date.now() - started);

    const lines = new Set();
    for (const { file, source, line, start, end, text } of drawMutations(cwd, library, seed)) {
      if (lines.size === perLibrary) break;
      const name = `${library.name} ${file}:${line}`;
      if (lines.has(name)) continue;
      writeFileSync(join(cwd, file), source.slice(0, start) + text + source.slice(end));
      const stats = runTests(cwd, library, timeout);
      // A fault that no test sees can't be ranked, and one that breaks most of them needs no ranking.
      if (stats?.failures > 0 && stats.failures <= stats.passes) {
        const include = library.files.flatMap((each) => ['--include', each]);
        const command = [process.execPath, MOCHA, ...library.tests];
        spawnSync(process.execPath, [CLI, 'run', '--profile', name, ...include, '--', ...command], {
          cwd,
          stdio: 'ignore',
        });
        lines.add(name);
        yield { name, cwd, faults: [{ file, line }], statementAround: { file, offset: start } };
      }
      writeFileSync(join(cwd, file), source);
    }
  }
}

function drawMutations(cwd, { files }, seed) {
  return files
    .flatMap((file) => {
      const source = readFileSync(join(cwd, file), 'utf8');
      return mutationsOf(file, source).map((edit) => ({
        ...edit,
        file,
        source,
        line: source.slice(0, edit.start).split('\n').length,
        lot: createHash('sha1').update([seed, file, edit.start, edit.text].join()).digest().readUInt32BE(),
      }));
    })
    .sort((a, b) => a.lot - b.lot);
}

/** Undefined if the tests hang or don't load. */
function runTests(cwd, { tests }, timeout) {
  const output = join(cwd, 'results.json');
  rmSync(output, { force: true });
  const args = [
    '--max-old-space-size=256',
    MOCHA,
    '--reporter=json',
    '--timeout=0',
    `--reporter-option=output=${output}`,
    ...tests,
  ];
  spawnSync(process.execPath, args, { cwd, stdio: 'ignore', timeout, killSignal: 'SIGKILL' });
  try {
    return JSON.parse(readFileSync(output, 'utf8')).stats;
  } catch {
    return undefined;
  }
}
