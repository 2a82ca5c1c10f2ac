// One real suite, in a copy that is edited and put back.
import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { prepareSuite, runArguments } from '../suites.mjs';
import { CLI, ROOT, workFolder } from '../support.mjs';

export const api = createRequire(import.meta.url)(join(ROOT, 'dist/api.cjs'));
const MOST_CPU_SECONDS = 40;

export const keyOf = ({ file, name }) => `${file}: ${name}`;

/** By test, its outcomes: several where tests share a name. */
export function outcomesOf({ inputs }) {
  const outcomes = {};
  for (const input of inputs)
    if (input.kind === 'input') outcomes[keyOf(input)] = (outcomes[keyOf(input)] ?? '') + input.outcome[0];
  return outcomes;
}

export class Subject {
  constructor(suite) {
    this.suite = suite;
    this.dir = prepareSuite(suite, 'impact');
    this.work = workFolder(join('impact-work', suite.name));
    this.store = join(this.work, 'store');
    // An earlier run may have been stopped in the middle of an edit.
    this.putBack();
  }

  /** An edit may make a test loop for ever. The limit is on CPU time, so that a busy machine does not trip it. */
  async timed(command) {
    const started = performance.now();
    const limited = ['-c', `ulimit -t ${MOST_CPU_SECONDS}; "$@" 3>&-; times >&3`, 'sh', ...command];
    const child = spawn('sh', limited, { cwd: this.dir, stdio: ['ignore', 'pipe', 'ignore', 'pipe'] });
    const [chunks, times] = await Promise.all([
      child.stdout.toArray(),
      child.stdio[3].toArray(),
      once(child, 'exit'),
    ]);
    const cpuSeconds = [...times.join('').matchAll(/(\d+)m([\d.]+)s/g)].reduce(
      (sum, [, minutes, seconds]) => sum + 60 * minutes + Number(seconds),
      0,
    );
    return { seconds: (performance.now() - started) / 1000, cpuSeconds, stdout: chunks.join('') };
  }

  cli(command, ...args) {
    return this.timed([process.execPath, CLI, command, `--store=${this.store}`, ...args]);
  }

  open(profile) {
    return api.openProfile({ cwd: this.dir, store: this.store, profile });
  }

  async record(profile) {
    rmSync(join(this.store, `${profile}.profile`), { force: true });
    return this.cli(...runArguments(this.suite, [`--profile=${profile}`]));
  }

  async withTexts(texts, use) {
    const read = (file) =>
      existsSync(join(this.dir, file)) ? readFileSync(join(this.dir, file), 'utf8') : null;
    writeFileSync(
      join(this.work, 'undo.json'),
      JSON.stringify(Object.fromEntries(Object.keys(texts).map((file) => [file, read(file)]))),
    );
    try {
      this.write(texts);
      return await use();
    } finally {
      this.putBack();
    }
  }

  putBack() {
    const undo = join(this.work, 'undo.json');
    if (existsSync(undo)) this.write(JSON.parse(readFileSync(undo, 'utf8')));
    rmSync(undo, { force: true });
  }

  write(texts) {
    for (const [file, text] of Object.entries(texts)) {
      if (text === null) rmSync(join(this.dir, file), { force: true });
      else writeFileSync(join(this.dir, file), text);
    }
  }

  /** The tests whose outcome differs in a full run with `texts`, which must be in place. Kept on disk. */
  async truthOf(texts, before) {
    const file = join(
      this.work,
      `truth-${createHash('sha1').update(JSON.stringify(texts)).digest('hex')}.json`,
    );
    if (!existsSync(file)) {
      await this.record('full');
      const full = existsSync(join(this.store, 'full.profile'))
        ? this.open('full')
        : { inputs: [], notes: [] };
      const after = outcomesOf(full);
      const hung = full.notes.some((note) => note.startsWith('Counts may be missing'));
      // After a hang, nothing is known of the tests that never started.
      const changed = Object.keys(before).filter(
        (key) => before[key] !== after[key] && (!hung || key in after),
      );
      const failed = changed.filter((key) => after[key]?.includes('f'));
      writeFileSync(file, JSON.stringify({ hung, changed, failed }));
    }
    return JSON.parse(readFileSync(file, 'utf8'));
  }

  /** By test file, all that it imports: what `jest --findRelatedTests` and `vitest related` go by. */
  importGraph(testFiles) {
    const { inputs } = buildSync({
      absWorkingDir: this.dir,
      entryPoints: testFiles,
      bundle: true,
      write: false,
      metafile: true,
      outdir: 'unused',
      platform: 'node',
      format: 'esm',
      conditions: ['@zod/source'],
      external: readdirSync(join(this.dir, 'node_modules')).filter(
        (name) => !name.startsWith('.') && name !== this.suite.name,
      ),
      logLevel: 'silent',
    }).metafile;
    return new Map(
      testFiles.map((file) => {
        const found = new Set([file]);
        for (const each of found) for (const { path } of inputs[each]?.imports ?? []) found.add(path);
        return [file, found];
      }),
    );
  }

  /** The profiled files as another release has them. The tests stay. */
  textsOfRelease(version, paths) {
    const dir = workFolder(join('impact-releases', `${this.suite.name}-${version}`));
    if (!existsSync(join(dir, 'package.json'))) {
      const packed = execFileSync(
        'npm',
        ['pack', `${this.suite.name}@${version}`, '--json', '--ignore-scripts', '--loglevel=error'],
        { cwd: dir, maxBuffer: 2 ** 26 },
      );
      execFileSync(
        'tar',
        ['-xzf', JSON.parse(packed)[0].filename, '--strip-components=1', '--no-same-owner'],
        { cwd: dir },
      );
    }
    const read = (root, path) =>
      existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : null;
    return Object.fromEntries(
      paths.map((path) => [path, read(dir, path)]).filter(([path, text]) => text !== read(this.dir, path)),
    );
  }
}
