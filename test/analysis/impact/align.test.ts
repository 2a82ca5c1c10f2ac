import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Alignment } from '../../../src/analysis/impact/align';
import { SourceFile } from '../../../src/analysis/impact/source-file';
import { walk } from '../../../src/analysis/impact/tree';

const { body } = fc.letrec((tie) => ({
  value: fc.constantFrom('a', 'b', '1', 'a + b', 'f(a)', 'f(a, b)', 'a ? b : 1'),
  statement: fc.oneof(
    { maxDepth: 2 },
    tie('value').map((value) => `g(${value});`),
    tie('value').map((value) => `return ${value};`),
    fc.tuple(tie('value'), tie('body')).map(([value, inner]) => `if (${value}) {${inner}}`),
    fc.tuple(tie('value'), tie('body')).map(([value, inner]) => `while (${value}) {${inner}}`),
  ),
  body: fc.array(tie('statement'), { maxLength: 4 }).map((statements) => statements.join('')),
}));

test('every part of either version has an equal twin or lies in an edit', () => {
  const property = fc.property(body, body, body, (shared, before, after) => {
    const [old, now] = [before, after].map(
      (text) => new SourceFile('a.js', `function h() {${shared}${text}}`),
    );
    const alignment = new Alignment(old.root, now.root);
    expect(alignment.edits.length === 0).toBe(before === after);
    const edited = new Set(alignment.edits.flatMap((edit) => [edit.before.tree, edit.after.tree]));
    for (const { root } of [old, now]) {
      walk(root, (tree) => {
        if (edited.has(tree)) return false;
        const twin = alignment.twinOf(tree);
        expect([twin.type, twin.name]).toEqual([tree.type, tree.name]);
        expect(alignment.twinOf(twin) === tree).toBe(true);
        return true;
      });
    }
  });
  fc.assert(property, { seed: 7, numRuns: 150 });
});
