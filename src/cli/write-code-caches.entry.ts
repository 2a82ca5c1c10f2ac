/** The build runs this. */
import { writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { bundlePath } from '../common/files';
import { cacheOf, compileBundle } from './code-cache';

for (const name of ['program', 'run', 'coverage', 'istanbul', 'instrumenter', 'impact', 'api']) {
  const bundle = bundlePath(`${name}.cjs`);
  setFlagsFromString('--no-lazy');
  const script = compileBundle(bundle);
  // V8 refuses a cache that was written under other flags.
  setFlagsFromString('--lazy');
  writeFileSync(cacheOf(bundle), script.createCachedData());
}
