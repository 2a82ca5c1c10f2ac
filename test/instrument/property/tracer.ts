/**
 * The reference: rewrites a program so that it writes down every statement and arm as it goes, one list for
 * each loop-free stretch of a call. It knows nothing of graphs or numbers.
 */
import { parseSync } from 'oxc-parser';

export const statementEvent = ({ start }) => `s${start}`;
export const armEvent = (kind, { start, end }, index) => `${kind}@${start}-${end}:${index}`;

const COUNTED =
  /^(Expression|Break|Continue|Return|Throw|Try|If|For|ForIn|ForOf|While|DoWhile|Switch|Labeled)Statement$/;
const LOOP = /^(For|ForIn|ForOf|While|DoWhile)Statement$/;

/** What the traced program calls. `paths` gets every stretch. */
export function newCall(paths) {
  const call = {
    path: [],
    cut: () => paths.push((call.path = [])),
    add: (...events) => void call.path.push(...events),
    pick: (value, isFirst, events) => (call.add(events[isFirst(value) ? 0 : 1]), value),
    each(iterable, [next, done]) {
      const iterator = iterable[Symbol.iterator]();
      const step = () => call.pick(iterator.next(), (result) => !result.done, [next, done]);
      return { [Symbol.iterator]: () => ({ next: step, return: iterator.return?.bind(iterator) }) };
    },
  };
  call.cut();
  return call;
}

/** `catchesThatRestart` holds the offsets of the catch clauses at which a new path is said to begin. */
export function traced(source, catchesThatRestart) {
  const enclosing = [];
  const quote = JSON.stringify;
  const bare = (node) => (node.type === 'ParenthesizedExpression' ? bare(node.expression) : node);
  const add = (...events) => `$.add(${events.map((event) => quote(event))})`;
  const arms = (kind, node) => [0, 1].map((index) => armEvent(kind, node, index));
  const TESTS = { '&&': 'x=>x', '||': 'x=>!x', '??': 'x=>x==null' };
  const pick = (text, kind, node, operator = '&&') =>
    `$.pick((${text}),${TESTS[operator]},${quote(arms(kind, node))})`;
  const ownCall = (text) => `{const $=call();let $t;${text}}`;
  const aside = (text) => `(()=>${ownCall(`return(${text})`)})()`;
  const within = (node, make) => (enclosing.push(node), [make(), enclosing.pop()][0]);
  const tryArms = (node) => arms('catch', { start: node.block.start, end: node.handler.end });
  const leftTrys = (depth) =>
    enclosing
      .slice(depth)
      .filter(({ type }) => type === 'TryStatement')
      .reverse()
      .map((node) => tryArms(node)[0]);

  function children(node, replace = print) {
    const parts = Object.values(node)
      .flat()
      .filter((value) => value?.type)
      .sort((a, b) => a.start - b.start);
    let text = '';
    let at = node.start;
    for (const part of parts) {
      // Some of a template's text overlaps its neighbours.
      if (part.type === 'TemplateElement') continue;
      text += source.slice(at, part.start) + replace(part);
      at = part.end;
    }
    return text + source.slice(at, node.end);
  }

  function print(node, labels = []) {
    if (!COUNTED.test(node.type)) return rewrite(node, labels);
    return `{${add(statementEvent(node))};${rewrite(node, labels)}\n}`;
  }

  /** Defaults in a parameter or a loop's variable are paths of their own. */
  function patternAside(pattern) {
    const defaulted = pattern.type === 'ObjectPattern' ? pattern.properties[0].value : pattern;
    if (defaulted.type !== 'AssignmentPattern') return { text: children(pattern), onBound: '' };
    const [missing, given] = arms('default', defaulted);
    const value = `(call().add(${quote(missing)}),[${aside(print(defaulted.right))},state.missing=true][0])`;
    const text =
      source.slice(pattern.start, defaulted.right.start) + value + source.slice(defaulted.end, pattern.end);
    return { text, given, onBound: `if(!state.missing)call().add(${quote(given)});state.missing=false;` };
  }

  function chain(link, then) {
    if (link.type !== 'MemberExpression' && link.type !== 'CallExpression')
      return `($t=${print(link)},${then})`;
    const step =
      link.type === 'CallExpression'
        ? `$t(${link.arguments.map((each) => print(each))})`
        : link.computed
          ? `$t[${print(link.property)}]`
          : `$t.${link.property.name}`;
    const onward = `($t=${step},${then})`;
    const [present, nullish] = arms('optional', link);
    return chain(
      link.object ?? link.callee,
      link.optional ? `($t==null?${add(nullish)}:(${add(present)},${onward}))` : onward,
    );
  }

  function loop(node, labels) {
    const prefix = labels.map((label) => `${label}:`).join('');
    const test =
      !node.test || node.test.type === 'Literal'
        ? (node.test?.raw ?? 'true')
        : pick(print(node.test), 'loop', node);
    const body = within({ ...node, labels }, () => print(node.body));
    if (node.type === 'DoWhileStatement') return `${prefix}do{${body}}while(${test}&&$.cut());`;
    if (node.type === 'WhileStatement' || node.type === 'ForStatement') {
      const init = node.init ? print(node.init).replace(/;$/, '') : '';
      return `${prefix}for(${init};${test};${node.update ? print(node.update) : ''}){${body};$.cut()}`;
    }
    const { text, onBound } = patternAside(node.left.declarations?.[0].id ?? node.left);
    const list = node.type === 'ForInStatement' ? `Object.keys(${print(node.right)})` : print(node.right);
    const head = `${node.left.kind ?? ''} ${text} of $.each(${list},${quote(arms('loop', node))})`;
    return `${prefix}for ${node.await ? 'await' : ''}(${head}){${onBound}${body};$.cut()}`;
  }

  function rewrite(node, labels) {
    if (LOOP.test(node.type)) return loop(node, labels);
    switch (node.type) {
      case 'Program':
        return ownCall(children(node));
      case 'FunctionDeclaration': {
        const { text = '', onBound = '' } = node.params[0] ? patternAside(node.params[0]) : {};
        const head = `${node.async ? 'async ' : ''}function${node.generator ? '*' : ''} ${node.id.name}`;
        // A generator's body starts later than its parameters, so the flag travels in one more of them.
        const flag = onBound && ',$missing=[state.missing,state.missing=false][0]';
        const bound = onBound.replace('state.missing', '$missing').replace('state.missing=false;', '');
        return `${head}(${text}${flag})${ownCall(bound + inNewFunction(() => children(node.body).slice(1, -1)))}`;
      }
      case 'ArrowFunctionExpression':
        return `(()=>${ownCall(`${add(statementEvent(bare(node.body)))};return ${print(node.body)}`)})`;
      case 'StaticBlock':
        return `static${ownCall(inNewFunction(() => node.body.map((each) => print(each)).join('')))}`;
      case 'PropertyDefinition':
        return `${node.static ? 'static ' : ''}${node.key.name}=${aside(`${add(statementEvent(bare(node.value)))},${print(node.value)}`)};`;
      case 'VariableDeclaration':
        return `${node.kind} ${node.declarations.map(({ id, init }) => `${print(id)}=(${add(statementEvent(bare(init)))},${print(init)})`)};`;
      case 'ObjectPattern': {
        // A key that is computed after each default says whether that default ran.
        const parts = node.properties.map(({ key, value }) => {
          const [missing, given] = arms('default', value);
          const defaulted = `${key.name}:${value.left.name}=(${add(missing)},[${print(value.right)},state.missing=true][0])`;
          return `${defaulted},[(state.missing||${add(given)},state.missing=false,'none')]:{}={}`;
        });
        return `{${parts}}`;
      }
      case 'IfStatement':
        return `if(${pick(print(node.test), 'if', node)}){${print(node.consequent)}}else{${node.alternate ? print(node.alternate) : ''}}`;
      case 'ConditionalExpression':
        return `(${pick(print(node.test), 'ternary', node)}?${print(node.consequent)}:${print(node.alternate)})`;
      case 'LogicalExpression':
        return `(${pick(print(node.left), 'logical', node, node.operator)}${node.operator}${print(node.right)})`;
      case 'AssignmentExpression': {
        const operator = node.operator.slice(0, -1);
        if (!TESTS[operator]) return children(node);
        const left = print(node.left);
        return `(${pick(left, 'logical-assignment', node, operator)}${operator}(${left}=${print(node.right)}))`;
      }
      case 'ChainExpression':
        return chain(node.expression, '$t');
      case 'SwitchStatement': {
        const enter = (index) => `if(!$entered){$entered=true;${add(armEvent('switch', node, index))}}`;
        const cases = within(node, () =>
          node.cases.map(
            ({ test, consequent }, index) =>
              `${test ? `case ${print(test)}` : 'default'}:${enter(index)}${consequent.map((each) => print(each)).join('')}`,
          ),
        );
        if (node.cases.every(({ test }) => test)) cases.push(`default:${enter(cases.length)}`);
        return `let $entered=false;switch(${print(node.discriminant)}){${cases.join('')}}`;
      }
      case 'LabeledStatement':
        if (LOOP.test(node.body.type)) return print(node.body, [node.label.name]);
        return `${node.label.name}:${within({ labels: [node.label.name] }, () => print(node.body))}`;
      case 'BreakStatement':
      case 'ContinueStatement': {
        const isBreak = node.type === 'BreakStatement';
        const depth = enclosing.findLastIndex(({ type = '', labels }) =>
          node.label
            ? labels?.includes(node.label.name)
            : LOOP.test(type) || (isBreak && type === 'SwitchStatement'),
        );
        const cuts = !isBreak && enclosing[depth].type !== 'DoWhileStatement';
        return `${add(...leftTrys(depth))};${cuts ? '$.cut();' : ''}${children(node)}`;
      }
      case 'ReturnStatement':
        if (!node.argument) return `${add(...leftTrys(0))};return`;
        return `return[(${print(node.argument)}),${add(...leftTrys(0))}][0]`;
      case 'TryStatement': {
        const { block, handler, finalizer } = node;
        let text = `try{${handler ? `${within(node, () => print(block))};${add(tryArms(node)[0])}` : print(block)}}`;
        if (handler)
          text += `catch(${handler.param?.name ?? 'e'}){${catchesThatRestart.has(handler.start) ? '$.cut();' : ''}${add(tryArms(node)[1])};${print(handler.body)}}`;
        if (finalizer) text += `finally{const $outer=$.path;$.cut();${print(finalizer)};$.path=$outer}`;
        return text;
      }
      default:
        return children(node);
    }
  }

  function inNewFunction(make) {
    const outer = enclosing.splice(0);
    return [make(), enclosing.push(...outer)][0];
  }

  return print(parseSync('traced.js', source, { sourceType: 'script' }).program);
}
