import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { project, ROOT } from '../../support';

export const api = createRequire(import.meta.url)(join(ROOT, 'dist/api.cjs'));

/** Profiles the first inputs file among `files`, in a scratch project. */
export async function profiled(files, options = {}) {
  const cwd = project(files);
  const file = Object.keys(files).find((name) => name.includes('.inputs.'));
  const result = await api.profile({ cwd, file, ...options });
  const profile = api.openProfile({ cwd });
  const inputs = profile.inputs.filter(({ kind }) => kind === 'input');
  return {
    cwd,
    result,
    profile,
    inputs,
    /** By name: `passed`, or why it failed. */
    verdicts: Object.fromEntries(inputs.map(({ name, failure }) => [name, failure ?? 'passed'])),
    /** The names of the inputs, background included, that ran a statement which starts on the line. */
    whoRan: (path, line) =>
      profile.inputs
        .filter((input) => linesRun(profile, input).has(`${path}:${line}`))
        .map(({ name }) => name),
  };
}

function linesRun({ files, paths }, { spectrum }) {
  const lines = new Set();
  spectrum.ids.forEach((id, index) => {
    const { file, unit, number } = paths[id];
    const { units, path, lines: positions } = files[file];
    for (const statement of spectrum.counts[index] > 0
      ? api.pathsOf(units[unit]).decode(number).statements
      : []) {
      lines.add(`${path}:${positions.lineAt(units[unit].statements[statement].start)}`);
    }
  });
  return lines;
}

/** Every byte under a folder. */
export function everythingIn(dir) {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join('\n');
}

/** A process that has ended but has not been collected by its parent counts as gone. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
