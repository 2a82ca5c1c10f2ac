import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeProfile, encodeLines, FORMAT_VERSION, ProfileReader } from '../../src/profile/format';
import { cliJson, project } from '../support';

const STORED = readFileSync(new URL('fixtures/format-1.profile', import.meta.url));
const SEEDED = { seed: 20_000_101, numRuns: 400 };
const index = fc.nat(STORED.length - 1);

const decode = (bytes, file) => decodeProfile([bytes], file);
const encodeProfile = ({ inputs, ...head }: any) =>
  Buffer.concat([...encodeLines(head, inputs.length, inputs)]);

function outcomeOf(bytes) {
  try {
    decode(bytes, 'x.profile');
    return 'opened';
  } catch (error: any) {
    return error.name === 'UsageError' && error.place.file === 'x.profile' ? 'refused' : error;
  }
}

function withChecksum(lines) {
  const body = Buffer.from(lines.map((line) => `${line}\n`).join(''));
  return Buffer.concat([body, Buffer.from(`{"crc32":${crc32(body)}}\n`)]);
}

const storedLines = () => STORED.toString().split('\n').slice(0, -2);

test('a profile of format 1 opens, without its source, and means what it did', () => {
  const dir = project({ '.path-spectra/run.profile': STORED });
  const { total, cumulative } = cliJson(dir, ['coverage']);
  expect(total).toMatchObject({
    statements: { covered: 6, total: 6 },
    branches: { covered: 4, total: 4 },
    paths: { covered: 2, total: 4 },
  });
  expect(cumulative.map(({ branches }) => branches.covered)).toEqual([2, 4]);
  expect(cliJson(dir, ['compare']).divergences[0]).toMatchObject({
    file: 'fare.js',
    line: 3,
    function: 'fare',
  });
});

test('a profile reads the same in chunks of any size, and survives being written back', () => {
  const profile = decode(STORED, 'x');
  const rewritten = encodeProfile(profile);
  expect(decode(rewritten, 'x')).toEqual(profile);
  fc.assert(
    fc.property(fc.array(index, { maxLength: 40 }), (cuts) => {
      const ends = [...cuts.sort((a, b) => a - b), STORED.length];
      const reader = new ProfileReader(
        ends.map((end, at) => STORED.subarray(ends[at - 1] ?? 0, end)),
        'x',
      );
      const written = encodeProfile({ ...reader.head(), inputs: [...reader.inputs()] });
      expect(written.equals(rewritten)).toBe(true);
    }),
    SEEDED,
  );
});

test('any change to the bytes is refused by name', () => {
  fc.assert(
    fc.property(index, fc.oneof(fc.nat(3), index), fc.uint8Array({ maxLength: 4 }), (at, removed, added) => {
      const bytes = Buffer.concat([STORED.subarray(0, at), added, STORED.subarray(at + removed)]);
      expect(outcomeOf(bytes)).toBe(bytes.equals(STORED) ? 'opened' : 'refused');
    }),
    SEEDED,
  );
});

test('wrong values under a right checksum never crash the reader', () => {
  fc.assert(
    fc.property(fc.nat(), fc.nat(), fc.jsonValue({ maxDepth: 2 }), (line, field, value) => {
      const lines = storedLines();
      const parsed = JSON.parse(lines[line % lines.length]);
      const keys = Object.keys(parsed);
      const key = keys[field % (keys.length + 1)];
      lines[line % lines.length] = JSON.stringify(key ? Object.assign(parsed, { [key]: value }) : value);
      expect(['opened', 'refused']).toContain(outcomeOf(withChecksum(lines)));
    }),
    SEEDED,
  );
});

test('a newer version is refused by its number, and an added field is not', () => {
  const [header, ...rest] = storedLines();
  const changed = (fields) => withChecksum([JSON.stringify({ ...JSON.parse(header), ...fields }), ...rest]);
  expect(() => decode(changed({ version: FORMAT_VERSION + 1 }), 'x')).toThrow(
    `format version ${FORMAT_VERSION + 1}`,
  );
  expect(outcomeOf(changed({ later: true }))).toBe('opened');
});

test('a spectrum reads as JSON would, whatever its numbers and the fields around it', () => {
  const profile = decode(STORED, 'x');
  const count = fc.oneof(fc.nat(), fc.maxSafeInteger(), fc.constantFrom(2 ** 53 + 2, 1e21, 0.5));
  const lookAlike = { first: 1, gaps: [7], counts: [8] };
  const info = fc.constantFrom({}, { name: JSON.stringify(lookAlike) }, { details: lookAlike });
  fc.assert(
    fc.property(fc.array(count, { maxLength: profile.paths.length }), info, (counts, fields) => {
      const spectrum = { ids: Uint32Array.from(counts.keys()), counts: Float64Array.from(counts) };
      const inputs = [{ ...profile.inputs[0], ...fields, spectrum }, ...profile.inputs];
      expect(decode(encodeProfile({ ...profile, inputs }), 'x').inputs).toEqual(inputs);
    }),
    SEEDED,
  );
  const lines = storedLines();
  const { gaps, counts, ...rest } = JSON.parse(lines.pop()!);
  for (const line of [
    { counts, gaps, ...rest },
    { ...rest, gaps, counts, later: [1] },
  ]) {
    expect(decode(withChecksum([...lines, JSON.stringify(line)]), 'x').inputs.at(-1)).toMatchObject(
      profile.inputs.at(-1)!,
    );
  }
});
