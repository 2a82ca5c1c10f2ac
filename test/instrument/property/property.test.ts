import { expect, test } from 'vitest';
import { runThreeWays } from './run';

// PROGRAMS=100000 gives the long run; FIRST_SEED repeats a failure.
const FIRST_SEED = Number(process.env.FIRST_SEED ?? 1);
const PROGRAMS = Number(process.env.PROGRAMS ?? 600);

test(
  'random programs behave as they do plain, and their paths are those of the reference tracer',
  { timeout: 0 },
  async () => {
    // A promise that a program leaves behind may reject with nobody listening.
    const listeners = process.listeners('unhandledRejection');
    process.removeAllListeners('unhandledRejection').on('unhandledRejection', () => {});
    try {
      for (let seed = FIRST_SEED; seed < FIRST_SEED + PROGRAMS; seed++) {
        const { source, expected, actual } = await runThreeWays(seed).catch((cause) => {
          throw new Error(`seed ${seed}`, { cause });
        });
        expect(actual, `seed ${seed}:\n${source}`).toEqual(expected);
      }
    } finally {
      process.removeAllListeners('unhandledRejection');
      for (const listener of listeners) process.on('unhandledRejection', listener);
    }
  },
);
