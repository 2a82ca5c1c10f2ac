import { setImmediate as pause } from 'node:timers/promises';
import PQueue from 'p-queue';
import { inWaves, scale, timed } from './timed.mjs';

const queue = new PQueue({ concurrency: 8 });
let sum = 0;
async function job(number) {
  await pause();
  sum += number;
}
await timed(async () => {
  await inWaves(100_000 * scale, 100, (number) => queue.add(() => job(number), { priority: number % 3 }));
  await queue.onIdle();
  return sum;
});
