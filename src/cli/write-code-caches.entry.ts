/** The build runs this. */
import { writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { cacheOf, compileBundle } from '../common/code-cache';
import { bundlePath } from '../common/files';

const OF_COMMANDS = ['program', 'run', 'coverage', 'istanbul', 'instrumenter', 'impact', 'api'];
const OF_RECORDED_PROCESSES = ['start-recorder', 'node-test-adapter', 'mocha-adapter', 'jest-adapter'];

for (const name of [...OF_COMMANDS, ...OF_RECORDED_PROCESSES]) {
  const bundle = bundlePath(`${name}.cjs`);
  setFlagsFromString('--no-lazy');
  const script = compileBundle(bundle);
  // V8 refuses a cache that was written under other flags.
  setFlagsFromString('--lazy');
  writeFileSync(cacheOf(bundle), script.createCachedData());
}
