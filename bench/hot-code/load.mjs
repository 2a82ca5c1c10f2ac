import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { WORKLOADS } from './workloads.mjs';

// The step of the workload that the command line names, from the libraries in the working directory.
const require = createRequire(join(process.cwd(), 'package.json'));
const [name] = process.argv.slice(2);
const { default: library } = await import(
  pathToFileURL(require.resolve(name + (process.env.LIBRARY_SUFFIX ?? '')))
);
export const step = WORKLOADS[name].prepare(library, readFileSync(require.resolve('lodash'), 'utf8'));
