import { readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect } from 'vitest';
import { userEnvironment } from '../../hooks/runners/support';
import { cli, ROOT, writeFiles } from '../../support';

export const api = createRequire(import.meta.url)(join(ROOT, 'dist/api.cjs'));

export const spectra = (dir, ...args) => cli(dir, args, { env: userEnvironment(dir) });

/** `edits` maps a file to `[from, to, from, to, ...]`, to its new text, or to null. Returns what undoes them. */
export function edit(dir, edits) {
  const undo = {};
  for (const [file, change] of Object.entries(edits)) {
    let text = null;
    try {
      text = readFileSync(join(dir, file), 'utf8');
    } catch {
      // A new file.
    }
    undo[file] = text;
    if (Array.isArray(change)) {
      for (let index = 0; index < change.length; index += 2) {
        expect(text).toContain(change[index]);
        text = text.replace(change[index], () => change[index + 1]);
      }
    } else text = change;
    if (text === null) rmSync(join(dir, file));
    else writeFiles(dir, { [file]: text });
  }
  return undo;
}

export function impactOf(dir, edits) {
  const undo = edit(dir, edits);
  try {
    return api.impact({ cwd: dir });
  } finally {
    edit(dir, undo);
  }
}

export const names = (inputs) => inputs.map(({ name }) => name).sort();

/** What must be equal after `impact --run` and after a full run. */
export function essenceOf(dir, profile) {
  const stored = api.openProfile({ cwd: dir, profile });
  const covered = new Set();
  for (const { spectrum } of stored.inputs) {
    for (const id of spectrum.ids) {
      const { file, unit, number } = stored.paths[id];
      const { path, units } = stored.files[file];
      for (const statement of api.pathsOf(units[unit]).decode(number).statements) {
        covered.add(`${path} ${units[unit].statements[statement].start}`);
      }
    }
  }
  return {
    inputs: stored.inputs
      .filter(({ kind }) => kind === 'input')
      .map(({ file, name, outcome }) => `${file} ${name} ${outcome}`)
      .sort(),
    files: stored.files.map(({ path, hash }) => `${path} ${hash}`).sort(),
    covered: [...covered].sort(),
  };
}
