import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { describe, expect, test } from 'vitest';
import { pathsOf } from '../../src/graph/paths';
import { instrument } from '../../src/instrument/instrument';
import { tooDeepAt } from '../../src/syntax/depth';
import { allowRawTransfer } from '../../src/syntax/parser';
import { runInstrumented } from './in-process';

/** Calls `f` with each argument list, and returns its paths in words, with their counts, and its path coverage. */
function pathsRun(source, ...calls) {
  const { units, result: f, take } = runInstrumented(`${source}\nreturn f;`);
  for (const args of calls) {
    try {
      f(...args);
    } catch {
      // The path tells.
    }
  }
  const index = units.findIndex(({ name }) => name === 'f');
  const paths = pathsOf(units[index]);
  const ran = take().filter(({ unit }) => unit === index);
  const words = ran.map(({ number, count }) => {
    const { start, steps, ending } = paths.decode(number);
    const said = steps.flatMap((step) => {
      if (step.kind !== 'decision') return [];
      const condition = units[index].conditions[step.condition];
      return `${source.slice(condition.start, condition.end)}: ${condition.outcomes[step.outcome]}`;
    });
    return `${count}x ${[paths.graph.starts[start].kind, ...said, ending].join(', ')}`;
  });
  return { words: words.sort(), paths, ran, ...paths.coverage(ran.map(({ number }) => number)) };
}

const ifs = (count) => Array.from({ length: count }, (_, index) => `if (on[${index}]) sum++;`).join('\n');

describe('the paths that the source spells out', () => {
  test.each([
    ['no decision', 'g(); return g();', 1],
    ['three ifs', 'if (a) g(); if (b) g(); if (c) g();', 8],
    ['a test that one side settles', 'if (a && b) g();', 3],
    ['a run of ||', 'return a || b || c;', 3],
    ['&& inside ||', 'return (a && b) || c;', 3],
    ['a chain before ??', 'return a?.b?.c ?? 0;', 4],
    ['a switch without default', 'switch (a) { case 1: case 2: g(); break; case 3: g(); }', 4],
    ['a loop', 'while (a--) g();', 4],
    ['a loop that never repeats', 'for (const x of a) return x;', 2],
    ['while (true)', 'while (true) if (g()) break;', 4],
    ['a catch, whatever throws', 'try { g(); g(); if (a) throw a; g(); } catch { g(); }', 2],
    ['a plain finally', 'if (a) g(); try { g(); } finally { g(); }', 2],
    ['a throw', 'if (a) throw a; return b;', 2],
    ['an ignored else', '/* istanbul ignore else */ if (a) g(); if (b) g();', 2],
    ['an ignored if', '/* istanbul ignore next */ if (a) throw a; if (b) g();', 2],
  ])('%s', (_, body, total) => {
    expect(pathsRun(`function f(a, b, c) { ${body} }`).total).toBe(total);
  });

  test('a throw from the middle of a block is recorded, and covers none of them', () => {
    const result = pathsRun('function f(a) { if (a) a(); return 1; }', [1]);
    expect(result).toMatchObject({ words: ['1x entry, a: true, interrupted'], covered: 0, total: 2 });
  });

  test('a catch is covered from a later round of a loop', () => {
    const { covered, total } = pathsRun(
      'function f(list) { try { for (const x of list) x.y; } catch {} }',
      [[]],
      [[1, 1]],
      [[1, null]],
    );
    expect([covered, total]).toEqual([5, 5]);
  });
});

test('a loop ends one path and begins another', () => {
  expect(pathsRun('function f(n) { while (n > 0) n--; }', [3]).words).toEqual([
    '1x entry, n > 0: true, loop',
    '1x loop, n > 0: false, return',
    '2x loop, n > 0: true, loop',
  ]);
});

test('numbers are dense: each gives a path of its own', () => {
  const { paths } = pathsRun(
    'function f(a, b) { try { for (const x of a) if (x?.y || b) g(); } catch { g(); } finally { g(); } }',
  );
  const routes = Array.from({ length: paths.numbering.size }, (_, number) => {
    const { start, route } = paths.decode(number);
    return `${start} ${route.map(({ from, edge }) => from?.edges.indexOf(edge))}`;
  });
  expect(new Set(routes).size).toBe(routes.length);
  expect(() => paths.decode(routes.length)).toThrow(RangeError);
});

test('a path gives back the source that it ran', () => {
  const source = 'function f(a) { if (a) a = 1; else a = 2; return a > 1 ? "x" : "y"; }';
  const { paths, ran } = pathsRun(source, [true]);
  const text = paths.ranges(ran[0].number).map(({ start, end }) => source.slice(start, end));
  expect(text).toEqual(['if (a) a = 1;', 'return a > 1 ? ', ' : "y";']);
});

test('40 ifs in a row are numbered whole', () => {
  const result = pathsRun(`function f(on, sum) { ${ifs(40)} }`, [{ 0: 1 }], [{ 39: 1 }], [{ 39: 1 }]);
  expect(result).toMatchObject({ covered: 2, total: 2 ** 40, paths: { isCut: false } });
});

test('200 ifs in a row are cut into a few pieces', () => {
  const { paths, ran } = pathsRun(`function f(on, sum) { ${ifs(200)} }`, [{ 0: 1, 199: 1 }]);
  expect(paths.isCut).toBe(true);
  expect(ran.length).toBeLessThan(8);
  expect(ran.flatMap(({ number }) => paths.decode(number).statements)).toHaveLength(202);
});

test('counts go past 2^32', () => {
  const { code } = instrument('return () => 1;', 'hot.cjs');
  const { result: f, take } = runInstrumented(
    `const f = () => 1; ${/__cov_\w+/.exec(code)[0]}.fill(2 ** 32, 1); return f;`,
  );
  f();
  expect(take()).toContainEqual({ unit: 1, number: 0, count: 2 ** 32 + 1 });
});

test('long expressions and chains need no deep stack', () => {
  const source = `const o = { m: () => o }; o${'.m()'.repeat(1500)}; return ${Array(20_000).fill('1').join(' + ')};`;
  expect(runInstrumented(source).result).toBe(20_000);
});

test('a program with an early error is refused, though probes would mend it', () => {
  expect(() => instrument('function f(a) {\n  let a = g();\n  g();\n}', 'bad.js')).toThrow(
    /bad\.js:\d:\d+: syntax error/,
  );
});

test.each([
  ['brackets', `x = ${'['.repeat(20_000)}${']'.repeat(20_000)}`],
  ...['+', '-', '*', '/', '%', '^', '<<', '>>>', '&&', '??', '<=', '!==', '==1||'].map((operator) => [
    `operators ${operator}`,
    `x = a${` ${operator} a`.repeat(200_000)}`,
  ]),
  ...['.b', '()', '[0]', '.b(c, d + 1)'].map((link) => [`links ${link}`, `a${link.repeat(200_000)}`]),
])('too many nested %s are refused before the parser can crash', (_, source) => {
  expect(() => instrument(source, 'deep.js')).toThrow(/deep\.js:1:\d+: it is nested too deeply/);
});

test.each([
  ['regular expressions that open brackets', 'x=/[(]1/;', 2500],
  ['calls without semicolons', 'a.b.c.d(1)\n', 8000],
  ['assignments without semicolons', 'x -= a - b - c - d\n', 8000],
  ['minified blocks', 'if(a){}', 26_000],
])('many %s are no nesting', (_, text, count) => {
  expect(tooDeepAt(text.repeat(count))).toBe(-1);
});

test('brackets and operators in strings and comments are no nesting', () => {
  const text = '(+'.repeat(2_000_000);
  expect(runInstrumented(`// ${text}\nreturn '${text}'.length;`).result).toBe(text.length);
});

test('raw transfer of the tree gives the same probes and graphs as JSON', () => {
  const files = ['node_modules/commander/lib/command.js', 'src/syntax/walk.ts', 'src/cli/cli.entry.ts'];
  const instrumentAll = () => [
    instrument(
      `/* ${'é😀'.repeat(200_000)} */ const f = (a = 1n) => a ?? /\\u{e9}/u; // c8 ignore next\nf();`,
      'large.js',
    ),
    ...files.map((file) => instrument(readFileSync(file, 'utf8'), file)),
  ];
  const byJson = instrumentAll();
  allowRawTransfer();
  expect(instrumentAll()).toEqual(byJson);
  expect(Object.keys(createRequire(import.meta.url).cache).join()).toContain('deserialize');
});
