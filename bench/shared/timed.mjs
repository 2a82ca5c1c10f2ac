import { writeFileSync } from 'node:fs';

/** Runs a workload, and writes its result, time and peak memory to the file that the first argument names. */
export async function timed(work) {
  const [started, cpu] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(cpu);
  const figures = {
    ms: performance.now() - started,
    cpuMs: (user + system) / 1000,
    megabytes: process.resourceUsage().maxRSS / 1024,
  };
  writeFileSync(process.argv[2], JSON.stringify({ result, ...figures }));
}

/** Runs `job` for each number below `count`, `width` at a time. */
export async function inWaves(count, width, job) {
  for (let start = 0; start < count; start += width) {
    await Promise.all(Array.from({ length: width }, (_, index) => job(start + index)));
  }
}

export const scale = Number(process.argv[3] ?? 1);
