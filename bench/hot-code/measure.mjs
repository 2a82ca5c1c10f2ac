// Times one workload in this process: `node measure.mjs NAME`, from the folder where the libraries are.
import { step } from './load.mjs';

const WARM_UP_MS = 400;
const MEASURED_MS = 300;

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
