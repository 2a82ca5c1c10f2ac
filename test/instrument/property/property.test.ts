import { transformSync } from 'esbuild';
import { expect, test } from 'vitest';
import { instrument } from '../../../src/instrument/instrument';
import { stripProbes } from '../../../src/instrument/strip';
import { generateProgram } from './generate';
import { effectsOf, runThreeWays } from './run';

// PROGRAMS=100000 gives the long run; FIRST_SEED repeats a failure.
const FIRST_SEED = Number(process.env.FIRST_SEED ?? 1);
const PROGRAMS = Number(process.env.PROGRAMS ?? 600);

async function forSeeds(count, check) {
  // A promise that a program leaves behind may reject with nobody listening.
  const listeners = process.listeners('unhandledRejection');
  process.removeAllListeners('unhandledRejection').on('unhandledRejection', () => {});
  try {
    for (let seed = FIRST_SEED; seed < FIRST_SEED + count; seed++) {
      const { source, expected, actual } = await check(seed).catch((cause) => {
        throw new Error(`seed ${seed}`, { cause });
      });
      expect(actual, `seed ${seed}:\n${source}`).toEqual(expected);
    }
  } finally {
    process.removeAllListeners('unhandledRejection');
    for (const listener of listeners) process.on('unhandledRejection', listener);
  }
}

test(
  'random programs behave as they do plain, and their paths are those of the reference tracer',
  { timeout: 0 },
  () => forSeeds(PROGRAMS, runThreeWays),
);

test.each(['({ a } = b), 1', '(function () {})(), 1', '(class {}).name', '({}).a'])(
  'without the probe before it, %s is no statement',
  (expression) => {
    for (const body of [`__cov$1++, ${expression};`, `return () => (__cov$1++, ${expression});`]) {
      const { code } = transformSync(`function whole(a, b) { ${body} }`);
      const [plain] = /function whole[^]*^}/m.exec(code);
      const result = (text) => new Function(`var __cov$1; const made = (${text})(1, {}); return made?.();`)();
      expect(stripProbes(plain)).not.toContain('__cov');
      expect(result(stripProbes(plain))).toEqual(result(plain));
    }
  },
);

test('after a compiler has printed them anew, their text still runs without us', { timeout: 0 }, () =>
  forSeeds(PROGRAMS / 4, async (seed) => {
    const source = `function whole() {${generateProgram(seed)}\n}`;
    const { code } = transformSync(instrument(source, 'program.cjs').code);
    const [text] = /function whole[^]*^}/m.exec(code);
    return {
      source,
      expected: await effectsOf(`(${source})()`, seed),
      actual: await effectsOf(`(${stripProbes(text)})()`, seed),
    };
  }),
);
