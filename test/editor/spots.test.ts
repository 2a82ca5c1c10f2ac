import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ShownSource } from '../../src/editor/analyst/spots';

test('positions are those of an editor, which hides a byte order mark and breaks no line at U+2028', () => {
  const source = '\ufeffa("\u2028");\r\nb();';
  const shown = new ShownSource(0, source);
  const { start, end } = shown.spot({ start: source.indexOf(')'), end: source.indexOf('b') });
  expect([start, end]).toEqual([
    { line: 0, character: 5 },
    { line: 1, character: 0 },
  ]);
  expect(shown.offset(end)).toBe(source.indexOf('b'));
});

test('other line ends and trailing spaces are no edit', () => {
  expect(new ShownSource(0, '\ufeffa\r\nb\r\n').align('a  \nb\n')).toBeUndefined();
});

test('lines follow insertions, and a changed line stands nowhere', () => {
  expect([...new ShownSource(0, 'a\nb\nc').align('new\na\nB\nnew\nc')]).toEqual([1, -1, 4]);
});

test('a line is only ever moved onto the same text, and in order', () => {
  const lines = fc.array(fc.constantFrom('{', '}', 'a();', 'b();', ''), { minLength: 1 });
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const moved = [...(new ShownSource(0, before.join('\n')).align(after.join('\n')) ?? before.keys())];
      const kept = moved.filter((line) => line >= 0);
      expect(kept.map((line) => after[line])).toEqual(before.filter((_, line) => moved[line] >= 0));
      expect(kept).toEqual([...new Set(kept)].sort((a, b) => a - b));
    }),
    { seed: 5 },
  );
});
