/** Random programs over all of the language's control flow. They call the functions of `world` in run.ts. */

export function seededRandom(seed) {
  let state = Math.imul(seed, 0x9e3779b1) || 1;
  return (below) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 8) % below;
  };
}

export function generateProgram(seed) {
  const random = seededRandom(seed);
  const pick = (...options) => options[random(options.length)];
  const choose = (...makers) => pick(...makers.filter(Boolean))();
  const some = (most, make) => Array.from({ length: random(most + 1) }, make);
  const end = () => pick(';', ';', ';\n', '\n');
  let names = 0;
  const functions = [];

  function expression(at, depth) {
    const inner = () => expression(at, depth - 1);
    const operand = () => `(${inner()})`;
    if (depth <= 0) return pick('a', 'b', 'v()', 'v()', 'v()', 'risky()', '0', '1', 'null');
    return choose(
      () => expression(at, 0),
      () => [operand(), operand(), ...some(2, operand)].join(pick(' && ', ' || ', ' ?? ')),
      () => `${operand()} && ${operand()} || ${operand()}`,
      () => `${operand()} || ${operand()} && !${operand()}`,
      () => `${operand()} ? ${inner()} : ${inner()}`,
      () => `!${operand()}`,
      () => `${pick('a', 'b', 'box.p')} ${pick('=', '||=', '&&=', '??=')} ${inner()}`,
      () => `log(${inner()}, ${inner()})`,
      () => `${operand()} ${pick('===', '+', '<')} ${operand()}`,
      () => `(${inner()}, ${inner()})`,
      () => `[${inner()}, ${inner()}].length`,
      () => `\`\${${inner()}}\``,
      () =>
        `thing()${pick('?.o', '?.o?.o', '?.o.v', '?.m()', '?.m?.()', `?.m?.(${inner()})?.v`, `?.[${inner()}]`, '?.o?.m(...[1])')}`,
      () => `log?.(${inner()})`,
      () => `({ p: a = ${inner()}, q: b = ${inner()} } = record(), 1)`,
      () => `(() => ${`(${expression({ calls: at.calls }, depth - 1)})`})()`,
      at.calls > 0 && (() => `use(f${random(at.calls)}(${pick('', 'v()')}))`),
      at.isAsync && (() => `await ${pick(operand(), 'later()', 'later()')}`),
      at.isGenerator && (() => pick('(yield)', `(yield ${inner()})`, '(yield* items())')),
    );
  }

  const block = (at, depth) => `{${some(3, () => statement(at, depth - 1, true)).join(' ')}}`;
  const body = (at, depth) => (random(3) ? block(at, depth) : statement(at, depth - 1, false));

  function loop(at, depth) {
    const label = random(3) ? '' : `l${names++}`;
    const inside = {
      ...at,
      inLoop: true,
      canBreak: true,
      loopLabels: [...(at.loopLabels ?? []), label].filter(Boolean),
    };
    const test = () => pick('go()', `go() && (${expression(at, 1)})`, `(${expression(at, 1)}, go())`);
    // This default never throws: an iteration counts only once its variable is bound.
    const head = pick(
      `const i${names++}`,
      'a',
      `const { p: i${names++} = ${pick('0', 'v() || v()', 'v() ? 1 : v()')} }`,
    );
    const list = head.includes('{') ? 'records()' : 'items()';
    const text = choose(
      () => `while (${test()}) ${body(inside, depth)}`,
      () => `do ${body(inside, depth)} while (${test()})${end()}`,
      () => `do ${body(inside, depth)} while (false);`,
      () =>
        `for (${pick('', `let i = ${expression(at, 1)}, j = 0`, 'a = v()')}; ${test()}; ${pick('', expression(at, 1))}) ${body(inside, depth)}`,
      () => `${pick('for (;;)', 'while (true)')} { if (!go()) break; ${body(inside, depth)} }`,
      () => `for (${head} of ${list}) ${body(inside, depth)}`,
      () => `for (const k in record()) ${body(inside, depth)}`,
      at.isAsync && (() => `for await (${head} of ${list}) ${body(inside, depth)}`),
    );
    return label ? `${label}: ${text}` : text;
  }

  function switchStatement(at, depth) {
    const inside = { ...at, canBreak: true };
    const heads = some(4, () => `case ${pick('0', '1', 'null', '2', expression(at, 1))}:`);
    if (random(2)) heads.splice(random(heads.length + 1), 0, 'default:');
    const cases = heads.map(
      (head) => `${head} ${some(2, () => statement(inside, depth - 1, false)).join(' ')}`,
    );
    return `switch (${expression(at, 1)}) { ${cases.join(' ')} }`;
  }

  function jump(at) {
    const labels = [...(at.loopLabels ?? []), ...(at.blockLabels ?? [])];
    return choose(
      () => `throw ${expression(at, 1)}`,
      at.canReturn && (() => pick('return', `return ${expression(at, 2)}`)),
      at.canBreak && (() => 'break'),
      at.inLoop && (() => 'continue'),
      labels.length > 0 && (() => `break ${pick(...labels)}`),
      at.loopLabels?.length > 0 && (() => `continue ${pick(...at.loopLabels)}`),
    );
  }

  function statement(at, depth, canDeclare) {
    const simple = () => {
      const text = expression(at, 2);
      // Without a semicolon before it, a bracket would go on with the last line.
      return (/^[([`]/.test(text) ? `void ${text}` : text) + end();
    };
    if (depth <= 0)
      return choose(
        simple,
        simple,
        () => `if (v()) ${jump(at)}${end()}`,
        () => ';',
      );
    const catchClause = () => `catch ${pick('', '(e)')} ${block(at, depth)}`;
    return choose(
      simple,
      () => jump(at) + end(),
      () => `if (${expression(at, 2)}) ${body(at, depth)}`,
      () => `if (${expression(at, 2)}) ${block(at, depth)} else ${body(at, depth)}`,
      () => loop(at, depth),
      () => loop(at, depth),
      () => switchStatement(at, depth),
      () => `try ${block(at, depth)} ${catchClause()}`,
      () => `try ${block(at, depth)} ${pick('', catchClause())} finally ${block(at, depth)}`,
      () => {
        const label = `l${names++}`;
        return `${label}: ${block({ ...at, blockLabels: [...(at.blockLabels ?? []), label] }, depth)}`;
      },
      canDeclare &&
        (() =>
          `${pick('let', 'const', 'var')} x${names++} = ${expression(at, 2)}, x${names++} = ${pick('0', '() => 1', expression(at, 1))}${end()}`),
      canDeclare &&
        (() => `const { p: x${names++} = ${expression(at, 1)}, q: x${names++} = 0 } = record()${end()}`),
      () => {
        const aside = { calls: at.calls };
        return `new class { p = ${expression(aside, 2)}; static q = ${expression(aside, 1)}; static ${block(aside, 1)} };`;
      },
    );
  }

  for (let calls = 0; calls < 3; calls++) {
    const at = { calls, canReturn: true, isAsync: random(3) === 0, isGenerator: random(4) === 0 };
    const parameter = pick('a', 'a', `a = ${expression({ calls }, 1).replace(/\b[ab]\b/g, 'c')}`);
    // Twin declarations can't go in a try, so such a function is counted the other way.
    const twins = random(5) ? '' : 'function twin() {} function twin() {}';
    const statements = [statement(at, 3, true), ...some(3, () => statement(at, 3, true))].join(' ');
    functions.push(
      `${at.isAsync ? 'async ' : ''}function${at.isGenerator ? '*' : ''} f${calls}(${parameter}) { let b = 0; ${twins} ${statements} }`,
    );
  }
  const top = { calls: 3 };
  const attempts = [0, 1, 2, 2, 2, 1].map(
    (index) => `try { use(f${index}(v())); } catch (error) { log(error); }`,
  );
  return `let a = 0, b = 0, c = 0;\n${functions.join('\n')}\n${attempts.join('\n')}\n${statement(top, 2, true)}`;
}
