import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const CLI = join(ROOT, 'dist/cli.cjs');

/** A folder that is kept between runs. It lies outside the project, so that our settings don't reach into it. */
export function workFolder(name) {
  const dir = join(realpathSync(tmpdir()), 'path-spectra-bench', name);
  mkdirSync(dir, { recursive: true });
  return dir;
}

/** Installs npm packages, once, into a work folder, and returns the folder. */
export function installed(name, packages) {
  const dir = workFolder(name);
  const stamp = join(dir, 'installed.json');
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== JSON.stringify(packages)) {
    writeFileSync(join(dir, 'package.json'), '{ "private": true }\n');
    const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
    execFileSync('npm', ['install', ...flags, ...packages], { cwd: dir, stdio: ['ignore', 2, 2] });
    writeFileSync(stamp, JSON.stringify(packages));
  }
  return dir;
}

export function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Prints a Markdown table; the first row is its head. */
export function printTable([head, ...rows]) {
  for (const row of [head, head.map(() => '---'), ...rows]) printRow(row);
}

export function printRow(row) {
  const cell = (value) => (typeof value === 'number' && !Number.isInteger(value) ? value.toFixed(2) : value);
  console.log(`| ${row.map(cell).join(' | ')} |`);
}
