import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { check } from '../../../src/inputs/axioms/check';

const BAG = {
  signatures: [
    'Bag newBag (int)',
    '{Bag} put ({Bag}, Elem)',
    'int size ({Bag})',
    'Elem at ({Bag}, Index)',
    'boolean same (*, Bag)',
    'boolean same (Bag, *)',
    'int LIMIT',
  ].join('\n'),
  aliases: 'Elem int\nIndex int\nLIMIT 3\nGREETING "a -- b" -- a comment',
  vectors: 'e1 Elem(4)\ne2 Elem(-5)\nb0 newBag(LIMIT)\n{kept} put(b0, e1)\nb2 put(kept, e2)',
  axioms: 'grows size(put(Bag b, Elem e)) == size(b) + 1',
};

const problems = (texts) =>
  check({ ...BAG, ...texts }).problems.map(
    ({ kind, line, column, message }) => `${kind}:${line}:${column} ${message}`,
  );

describe('a problem is reported once, at its place', () => {
  test.each([
    [{ axioms: 'a true\n a false' }, 'axioms:2:2 duplicate axiom: "a" is also on line 1'],
    [{ axioms: 'a size(q) == 0' }, 'axioms:1:8 undeclared variable "q"'],
    [
      { axioms: 'a size(Bag b) == 0\nc Elem b == e1' },
      'axioms:2:3 retyped variable: "b" is Elem here, but Bag on line 1',
    ],
    [{ axioms: 'a weigh(b0) == 0' }, 'axioms:1:3 unknown operation "weigh"'],
    [{ axioms: 'a LIMIT() == 3' }, 'axioms:1:3 unknown operation "LIMIT": it is a constant'],
    [{ axioms: 'a size(b0, e1) == 0' }, 'axioms:1:3 "size" takes 1 argument, not 2'],
    [{ axioms: 'a at(b0, e1) == e1' }, 'axioms:1:3 type clash: "at" takes (Bag, Index), not (Bag, Elem)'],
    [{ axioms: 'a size(b0) == e1' }, 'axioms:1:12 type clash: "==" does not apply to int and Elem'],
    [{ axioms: 'a 1 ? true : false' }, 'axioms:1:5 type clash: "?:" needs a boolean'],
    [{ axioms: 'a same(b0, b0)' }, 'axioms:1:3 ambiguous call'],
    [{ axioms: 'a\n  size(b0)' }, 'axioms:2:3 an axiom must be boolean, but "a" is int'],
    [{ axioms: 'a at(b0, Index i) == e1' }, 'axioms:1:10 the type Index of "i" has no vectors'],
    [{ axioms: 'a size(Bug b) == size(b)' }, 'axioms:1:8 unknown type "Bug"'],
    [
      { axioms: 'a size(b0) = 0\nb true' },
      'axioms:1:12 expected an operator or the next name, but found "=". Equality',
    ],
    [{ axioms: 'a size(b0 == 0\nb true' }, 'axioms:2:1 expected "," or ")", but found "b"'],
    [{ axioms: 'a GREETING == "open' }, 'axioms:1:15 this quote is never closed'],
    [{ axioms: '-- nothing' }, 'axioms:1:1 there is no axiom'],
    [{ axioms: `a ${'('.repeat(50_000)}` }, 'axioms:1:504 expressions may nest 500 deep'],
    [{ axioms: `a 1${'+1'.repeat(50_000)} == 0` }, 'axioms:1:1005 expressions may nest 500 deep'],
    [{ axioms: ' '.repeat(2_000_001) }, 'axioms:1:1 the file is longer than the limit'],
    [{ vectors: `${BAG.vectors}\ne1 Elem(6)` }, 'vectors:6:1 duplicate vector'],
    [
      {
        signatures:
          Array.from({ length: 101 }, (_, index) => `int many (T${index})\n`).join('') + BAG.signatures,
      },
      'signatures:101:5 a name may have 100 signatures at most',
    ],
    [
      { vectors: 'e Elem(1)\nx put(y, e)\ny put(x, e)' },
      'vectors:3:7 cycle: the vector "x" is built from itself (x → y → x)',
    ],
    [{ vectors: 'x put(Bag b, Elem(1))' }, "vectors:1:7 a vector can't have free variables"],
    [{ signatures: `${BAG.signatures}\nboolean size (Bag)` }, 'signatures:8:9 duplicate signature'],
    [
      { signatures: `${BAG.signatures}\n{Bag} clear (Bag)` },
      'signatures:8:2 a return type in braces marks a mutator',
    ],
    [{ aliases: `${BAG.aliases}\nElem double` }, 'aliases:5:1 duplicate alias'],
    [{ aliases: `${BAG.aliases}\nquit process.exit(1)` }, 'aliases:5:6 an alias stands for a literal'],
    [{ aliases: 'Elem Index\nIndex Elem' }, 'aliases:2:1 cycle'],
    [{ aliases: 'Elem int\nLIMIT "3"' }, 'aliases:2:1 type clash: "LIMIT" is String here, but int'],
  ])('%#', (texts, expected) => {
    expect(problems(texts).map((problem) => problem.slice(0, expected.length))).toEqual([expected]);
  });
});

test("an alias of one of Java's numbers makes no endless cycle", () => {
  expect(
    problems({ aliases: `${BAG.aliases}\nBig long\nlong Big`, axioms: 'a Big(1) + 1 == Big(2)' }),
  ).toEqual([]);
});

test('the check of a file that is all faults ends at 500', () => {
  expect(problems({ axioms: 'a $\n'.repeat(10_000) })).toHaveLength(500);
});

test('every broken entry is reported, with its end', () => {
  const found = check({
    ...BAG,
    axioms: 'a size(b0) ==\n  ) 3\nb nothing\nc true\nd size(e1) == 0',
  }).problems;
  expect(found.map(({ line, column, endLine, endColumn }) => [line, column, endLine, endColumn])).toEqual([
    [2, 3, 2, 4],
    [3, 3, 3, 10],
    [5, 3, 5, 11],
  ]);
});

test('variables are declared once for the file, and counted in order of first appearance', () => {
  const axioms = 'early at(b, Index(0)) == e || size(b) > 0 late (Elem e) == at(Bag b, Index(1)) none true';
  const { specification } = check({ ...BAG, axioms });
  expect(
    specification.axioms.map(({ name, tests, variables }) => [
      name,
      tests,
      variables.map((each) => each.name),
    ]),
  ).toEqual([
    ['early', 6, ['b', 'e']],
    ['late', 6, ['e', 'b']],
    ['none', 1, []],
  ]);
});

test('a byte order mark and CRLF change nothing', () => {
  const saved = Object.entries(BAG).map(([kind, text]) => [
    kind,
    `\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`,
  ]);
  expect(check(Object.fromEntries(saved))).toEqual(check(BAG));
});

test('a long chain of vectors is refused, in either order, without a stack overflow', () => {
  const chain = Array.from({ length: 5000 }, (_, index) => `b${index + 1} put(b${index}, e)`);
  for (const lines of [chain, chain.toReversed()]) {
    expect(problems({ vectors: ['e Elem(1)', 'b0 newBag(1)', ...lines].join('\n') })[0]).toContain(
      'nests more than 500 deep',
    );
  }
});

test('any text gives either problems within it or a specification', () => {
  const words = [
    ...'(){},?:!-+*/%<>="\'\n\\\u00e9\u{1F600}',
    ...'== && -- 1 2.5 Bag Elem int b e1 b0 put size LIMIT true new constructor __proto__'.split(' '),
  ];
  const text = fc.array(fc.constantFrom(...words), { maxLength: 30 }).map((parts) => parts.join(' '));
  fc.assert(
    fc.property(fc.constantFrom(...Object.keys(BAG)), text, (kind, more) => {
      const texts = { ...BAG, [kind]: `${BAG[kind]}\n${more}` };
      const { problems, specification } = check(texts);
      expect(specification === undefined).toBe(problems.length > 0);
      for (const problem of problems)
        expect(problem.endLine).toBeLessThanOrEqual(texts[problem.kind].split('\n').length);
    }),
    { seed: 8, numRuns: 2000 },
  );
});
