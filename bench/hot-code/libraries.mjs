import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInstrumenter } from 'istanbul-lib-instrument';
import { globSync } from 'tinyglobby';
import { installed } from '../support.mjs';
import { WORKLOADS } from './workloads.mjs';

export const installLibraries = () =>
  installed(
    'hot-code',
    Object.entries(WORKLOADS).map(([name, { version }]) => `${name}@${version}`),
  );

export const globOf = (name) => `node_modules/${name}/${WORKLOADS[name].include}`;

/** Copies a library to NAME-istanbul, with the code that nyc would run in place of its own. */
export function copyForIstanbul(cwd, name) {
  const copy = join(cwd, 'node_modules', `${name}-istanbul`);
  cpSync(join(cwd, 'node_modules', name), copy, { recursive: true });
  const instrumenter = createInstrumenter({ esModules: name === 'p-map', autoWrap: true });
  for (const file of globSync(WORKLOADS[name].include, { cwd: copy, absolute: true })) {
    if (/\.c?js$/.test(file))
      writeFileSync(file, instrumenter.instrumentSync(readFileSync(file, 'utf8'), file));
  }
}
