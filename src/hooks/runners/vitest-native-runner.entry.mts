/** Vitest's runner when Node itself loads the tests, so that no plugin can supply one. */
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { recordingRunner } from './vitest-runner';

const manifest = createRequire(join(process.cwd(), 'package.json')).resolve('vitest/package.json');
const { TestRunner } = await import(pathToFileURL(join(manifest, '../dist/index.js')).href);

export default recordingRunner(TestRunner, globalThis);
