// Real test suites that ship in npm tarballs. Each file in bench/suites describes one.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ROOT, workFolder } from './support.mjs';

const FOLDER = join(ROOT, 'bench/suites');
const QUIET = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

/** Each has `name`, `package`, `runner`, `command`, `include`, `exclude`, the expected `tests`, and `peers`. */
export const SUITES = readdirSync(FOLDER).map((file) => ({
  name: basename(file, '.json'),
  exclude: [],
  ...readJson(join(FOLDER, file)),
}));

/**
 * Unpacks and installs a suite, once, and returns the folder in which its command runs.
 * A benchmark that edits the source asks for a `copy` of its own.
 */
export function prepareSuite(suite, copy = 'suites') {
  const dir = workFolder(join(copy, suite.name));
  const stampFile = join(dir, '.prepared');
  const stamp = JSON.stringify([suite.package, suite.install, suite.files]);
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp) return dir;

  for (const name of readdirSync(dir)) rmSync(join(dir, name), { recursive: true });
  const run = (command, ...args) =>
    execFileSync(command, args, { cwd: dir, encoding: 'utf8', stdio: ['ignore', 'pipe', 2] });
  const [{ filename }] = JSON.parse(run('npm', 'pack', suite.package, '--json', ...QUIET));
  run('tar', '-xzf', filename, '--strip-components=1', '--no-same-owner');
  rmSync(join(dir, filename));
  // The suite names the few development packages that its tests need.
  const manifest = { ...readJson(join(dir, 'package.json')), devDependencies: undefined };
  writeFileSync(join(dir, 'package.json'), JSON.stringify(manifest, null, 2));
  run('npm', 'install', '--save-exact', ...QUIET, ...suite.install);
  for (const [name, text] of Object.entries(suite.files)) writeFileSync(join(dir, name), text);
  writeFileSync(stampFile, stamp);
  return dir;
}

/** The arguments of `path-spectra run` for a suite; `options` go before the command. */
export function runArguments({ include, exclude, command }, options = []) {
  const globs = [
    ...include.map((glob) => `--include=${glob}`),
    ...exclude.map((glob) => `--exclude=${glob}`),
  ];
  return ['run', ...globs, ...options, '--', ...command];
}
