import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const CLI = join(ROOT, 'dist/cli.cjs');

export function writeFiles(dir, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    const isText = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(join(dir, name), isText ? content : JSON.stringify(content));
  }
}

/** A scratch project, removed when the test ends. Objects are written as JSON. */
export function project(files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'spectra test ')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  writeFiles(dir, files);
  return dir;
}

/** Runs the built command line. */
export function cli(cwd, args, options = {}) {
  return spawnSync(process.execPath, [CLI, ...args], {
    cwd,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    ...options,
  });
}

export function cliJson(cwd, [command, ...args]) {
  const { status, stdout, stderr } = cli(cwd, [command, '--json', ...args]);
  if (status !== 0) throw new Error(`${command} exited with ${status}: ${stderr}`);
  return JSON.parse(stdout);
}
