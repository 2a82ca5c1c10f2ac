import { expect, test } from 'vitest';
import { instrument } from '../../src/instrument/instrument';

/** The calls of one letter that are still counted, and the number of arms. */
function counted(source) {
  const { units } = instrument(source, 'hints.js');
  const calls = units.flatMap(({ statements }) =>
    statements.flatMap(({ start }) => /^([a-z])\(\)/.exec(source.slice(start))?.[1] ?? []),
  );
  return `${calls.sort().join('')} ${units.flatMap(({ decisions }) => decisions.flatMap(({ arms }) => arms)).length}`;
}

test.each([
  ['a();\n/* istanbul ignore next */\nif (x) {\n  b();\n}\nc();', 'ac 0'],
  ['// istanbul ignore next: a reason\nexport function f() { a(); }\nb();', 'b 0'],
  ['/* istanbul ignore if */\nif (x) a(); else b();', 'b 1'],
  ['/* istanbul ignore else */\nif (x) a();', 'a 1'],
  ['if (x) a();\n/* istanbul ignore next */ else b();', 'a 1'],
  ['y = x || /* istanbul ignore next */ z;', ' 1'],
  ['switch (x) { case 1: a();\n/* istanbul ignore next */\ndefault: b(); }', 'a 1'],
  ['try { a(); } /* istanbul ignore next */ catch { b(); }', 'a 1'],
  ['class A {\n  /* istanbul ignore next */\n  m() { a(); }\n  n() { b(); }\n}', 'b 0'],
  ['/* istanbul ignore file */\na();', ' 0'],
  ['/* c8 ignore next */\na();\nb();', 'b 0'],
  ['/* c8 ignore next 2 */\na();\nb();\nc();', 'c 0'],
  ['a(); /* c8 ignore next */\nb();', 'b 0'],
  ['a();\n/* c8 ignore start */\nb();\nc();\n/* c8 ignore stop */\nd();', 'ad 0'],
  ['/* v8 ignore next -- @preserve */\nif (x) {\n  a();\n}\nb();', 'b 0'],
  ['/* v8 ignore next 3 */\nif (x) {\n  a();\n}\nb();', 'b 0'],
  ['/* c8 ignore start */\n/* istanbul ignore next */\na();\nb();\n/* c8 ignore stop */\nc();', 'c 0'],
  ['/* v8 ignore start */\na();', ' 0'],
  ['/* node:coverage disable */\na();\n/* node:coverage enable */\nb();', 'b 0'],
  ['"/* istanbul ignore next */"; 1;\na();', 'a 0'],
])('%j leaves %j', (source, expected) => {
  expect(counted(source)).toBe(expected);
});
