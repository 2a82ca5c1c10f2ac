import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inputLine } from '../../src/profile/input-line';
import { SpectrumSum } from '../../src/profile/spectrum-sum';

const SEEDED = { seed: 20_000_101, numRuns: 300 };

test('a sum holds what a map would, less the zeros, and starts afresh', () => {
  const sum = new SpectrumSum();
  const id = fc.oneof(fc.nat(5), fc.nat(100_000));
  fc.assert(
    fc.property(fc.array(fc.tuple(id, fc.integer({ min: -2, max: 2 })), { maxLength: 40 }), (counts) => {
      const expected = new Map();
      for (const [id, count] of counts) {
        sum.add(id, count);
        expected.set(id, (expected.get(id) ?? 0) + count);
      }
      const spectrum = sum.take();
      expect(Array.from(spectrum.ids, (id, index) => [id, spectrum.counts[index]])).toEqual(
        [...expected].filter(([, count]) => count !== 0).sort(([a], [b]) => a - b),
      );
    }),
    SEEDED,
  );
});

test("an input's line is its JSON, whatever its name and counts", () => {
  const count = fc.oneof(fc.nat(1100), fc.maxSafeInteger(), fc.constantFrom(2 ** 31 - 1, 2 ** 31, 1e21, 1e9));
  const entries = fc.array(fc.tuple(fc.nat(2 ** 27), count), { maxLength: 30 });
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), entries, (name, entries) => {
      const [gaps, counts] = [0, 1].map((column) => entries.map((entry) => entry[column]));
      let id = 0;
      const spectrum = {
        ids: Uint32Array.from(gaps, (gap) => (id += gap)),
        counts: Float64Array.from(counts),
      };
      expect(inputLine({ name, spectrum } as any).toString()).toBe(
        `${JSON.stringify({ name, gaps, counts })}\n`,
      );
    }),
    SEEDED,
  );
});
