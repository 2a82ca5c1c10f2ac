import type * as Ast from 'oxc-parser';
import { emptyAt, type Link, unwrapped } from './ast';
import type { Site } from './plan';
import { arm, type SourceFlow, type Walk } from './walk';

export const PRESENCE = ['not nullish', 'nullish'];

const MOCKERS = new Set(['jest', 'vi', 'vitest']);
const HOISTED = /\.\s*(?:mock|unstable_mockModule|hoisted)$/;

/** Walks an optional chain to its end. Returns the flows that stopped short of it. */
export function walkChain(walk: Walk, chain: Ast.ChainExpression): SourceFlow[] {
  const stopped: SourceFlow[] = [];
  walkLinks(walk, chain.expression, (link, base) => {
    const rest = { start: base.end, end: chain.end };
    const marks = walk.decision('optional', link, [
      arm(PRESENCE[0], rest),
      arm(PRESENCE[1], emptyAt(base.end)),
    ]);
    const { yes: present, no: nullish } = walk.fork(base, PRESENCE, 1);
    walk.flows.mark(marks[1], nullish);
    stopped.push(nullish);
    walk.take(present, marks[0]);
    walk.flows.offer(siteWhenPresent(walk, link, base));
  });
  return stopped;
}

/** Wrapping a method would part it from its `this`, so the probe of such a call goes in its arguments. */
function siteWhenPresent(walk: Walk, link: Link, base: Ast.Node): Site {
  const { type } = unwrapped(base);
  const hasThis = type === 'MemberExpression' || type === 'ChainExpression' || type === 'Identifier';
  const isPlainName = type === 'Identifier' && !walk.file.hasWith;
  if (link.type !== 'CallExpression' || !hasThis || isPlainName) return walk.site('present', base);
  const [first] = link.arguments;
  if (!first) return walk.site('arguments', emptyAt(link.end - 1));
  return walk.site('before', first.type === 'SpreadElement' ? first.argument : first);
}

/** Walks a run of property accesses and calls in a loop, as builders' chains can be thousands long. */
export function walkLinks(
  walk: Walk,
  last: Ast.Node,
  onOptional?: (link: Link, base: Ast.Node) => void,
): void {
  const { links } = walk.file;
  const depth = links.length;
  let first = last;
  for (;;) {
    if (first.type === 'MemberExpression' || first.type === 'CallExpression') {
      links.push(first);
      first = baseOf(first);
    } else if (first.type === 'TSNonNullExpression') first = first.expression;
    else break;
  }
  if (links.length > depth && links[links.length - 1].type === 'CallExpression') walkCallee(walk, first);
  else walk.expression(first);

  while (links.length > depth) {
    const link = links.pop()!;
    if (link.optional) onOptional!(link, baseOf(link));
    if (link.type === 'CallExpression') walkArguments(walk, link, first);
    else if (link.computed) walk.expression(link.property);
    walk.flows.mayThrow();
  }
}

/** Jest and Vitest move calls such as `jest.mock(name, factory)` above all else in the file, our first line too. */
function walkArguments(walk: Walk, call: Ast.CallExpression, root: Ast.Node): void {
  const { earlyInside } = walk;
  const isHoisted =
    root.type === 'Identifier' &&
    MOCKERS.has(root.name) &&
    HOISTED.test(walk.file.source.slice(root.end, call.callee.end));
  if (isHoisted) walk.earlyInside = 'called';
  walk.expressions(call.arguments);
  walk.earlyInside = earlyInside;
}

function baseOf(link: Link): Ast.Node {
  return link.type === 'CallExpression' ? link.callee : link.object;
}

/** Walks what is called or deleted: there, `(a?.b)` is still a property of `a`, and can't be wrapped. */
export function walkCallee(walk: Walk, node: Ast.Node): void {
  const value = unwrapped(node);
  if (value.type === 'Identifier' && value.name === 'eval') walk.scope.hasEval = true;
  if (value.type !== 'ChainExpression') return walk.expression(node);
  const stopped = walkChain(walk, value);
  walk.flows.flow = walk.flows.joinAll([...stopped, walk.flows.flow]);
}
