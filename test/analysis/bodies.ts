import fc from 'fast-check';

/** Small function bodies with every kind of control flow. They are parsed, never run. */
export const bodies = fc.letrec((tie) => {
  const statement = tie('statement');
  const condition = fc.constantFrom('a', 'b > 1', 'a && c', 'x() || b', 'a?.b', '!(a ?? c)');
  const around = (...parts) =>
    fc
      .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
      .map((texts) => texts.join(''));
  const jump = fc.constantFrom('', 'if (c) break;', 'if (b) continue;');
  return {
    body: fc.array(statement, { minLength: 1, maxLength: 3 }).map((statements) => statements.join('\n')),
    statement: fc.oneof(
      { maxDepth: 3, depthSize: 'medium' },
      fc.constantFrom('x();', 'y(a ? 1 : 2);', 'c = 1;', 'return x();', 'return;', 'throw new Error(a);'),
      around('if (', condition, ') { ', statement, ' }'),
      around('if (', condition, ') { ', statement, ' } else { ', statement, ' }'),
      around('while (', condition, ') { ', jump, statement, ' }'),
      around('for (const item of a) { ', statement, jump, ' }'),
      around('switch (a) { case 1: ', statement, ' case 2: ', statement, ' break; }'),
      around('try { ', statement, ' } catch (error) { ', statement, ' }'),
      around('try { ', statement, ' } finally { ', statement, ' }'),
    ),
  };
}).body;
