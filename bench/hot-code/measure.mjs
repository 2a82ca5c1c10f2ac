// Times one workload in this process: `node measure.mjs NAME`, from the folder where the libraries are.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { WORKLOADS } from './workloads.mjs';

const WARM_UP_MS = 400;
const MEASURED_MS = 400;

const require = createRequire(join(process.cwd(), 'package.json'));
const [name] = process.argv.slice(2);
const main = require.resolve(name + (process.env.LIBRARY_SUFFIX ?? ''));
const { default: library } = await import(pathToFileURL(main));
const step = WORKLOADS[name].prepare(library, readFileSync(require.resolve('lodash'), 'utf8'));

let result;
async function timesFor(duration) {
  const times = [];
  for (let spent = 0; spent < duration || times.length < 6; spent += times.at(-1)) {
    const start = performance.now();
    result = await step();
    times.push(performance.now() - start);
  }
  return times;
}

const [first] = await timesFor(WARM_UP_MS);
const steady = Math.min(...(await timesFor(MEASURED_MS)));
console.log(JSON.stringify({ first, steady, result }));
