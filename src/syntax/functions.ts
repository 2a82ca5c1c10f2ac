import type * as Ast from 'oxc-parser';
import type { Span } from '../common/lines';
import { type AnyFunction, insideOf, spanOf, unparenthesized } from './ast';
import { afterDirectives, directivesOf, walkUnitBody } from './blocks';
import { walkReturn } from './jumps';
import { walkAside, walkPatternAside } from './patterns';
import { newPlan, Walk } from './walk';

interface FunctionContext {
  /** For a function with no name of its own. */
  name?: string;
  /** The method or accessor whose value it is. */
  member?: Span & { key: Span };
  isDerivedConstructor?: boolean;
}

export function walkFunction(
  outer: Walk,
  node: AnyFunction,
  { name, member, isDerivedConstructor }: FunctionContext,
): void {
  const { file } = outer;
  const { body, params } = node;
  const span = member ?? node;
  if (!body || file.hints.ignoresAllOf(span)) return;
  // With probes it would not be valid asm.js, and Node would print a warning.
  if (
    body.type === 'BlockStatement' &&
    directivesOf(body.body).some(({ directive }) => directive === 'use asm')
  )
    return;

  const nameSpan = spanOf(node.id ?? member?.key ?? { start: span.start, end: span.start + 1 });
  const plan = newPlan(
    {
      kind: 'function',
      name: node.id?.name ?? name ?? '(anonymous)',
      nameSpan,
      body: spanOf(unparenthesized(body)),
      parent: outer.index,
    },
    span,
  );
  const walk = new Walk(file, plan);
  plan.bodyIsExpression = body.type !== 'BlockStatement';
  plan.body = body.type === 'BlockStatement' ? afterDirectives(body.body, insideOf(body)) : spanOf(body);
  const isHoisted = node.type === 'FunctionDeclaration' && outer.index === 0 && file.isInCycleRisk;
  walk.earlyInside = plan.early = isHoisted ? 'called' : outer.earlyInside;
  walk.thisIsReady = node.type !== 'ArrowFunctionExpression' && !isDerivedConstructor;
  walk.awaitsReturn = node.async && node.generator;

  const bound = walk.site(plan.bodyIsExpression ? 'before' : 'first', plan.body);
  for (let index = 0; index < params.length; index++) {
    const param = params[index];
    walkDecorators(outer, param);
    walkPatternAside(walk, param, bound);
    walk.scope.initialise(param, 'var');
  }
  if (plan.early === 'called') walk.earlyInside = 'nested';

  if (body.type !== 'BlockStatement') {
    walk.flows.start('entry', span.start);
    walk.count(unparenthesized(body));
    walk.followsFunction = false;
    walkReturn(walk, body);
  } else {
    walkUnitBody(walk, body.body);
    // TypeScript sets fields after a `super()` that it looks for among the body's own statements.
    if ((isDerivedConstructor && file.isTypeScript) || declarationsClash(walk, body.body))
      plan.fitsInTry = false;
  }
  file.onUnit(walk);
}

/** True if the function declarations among these statements would mean something else inside a block. */
export function declarationsClash(walk: Walk, statements: readonly Ast.Node[]): boolean {
  const names: string[] = [];
  for (let index = 0; index < statements.length; index++) {
    let statement = statements[index];
    while (statement.type === 'LabeledStatement') statement = statement.body;
    if (statement.type === 'FunctionDeclaration') names.push(statement.id!.name);
  }
  return names.length > 0 && walk.scope.wouldChangeInBlock(names);
}

/** Compilers move decorators about, so they stay out of the surrounding paths. */
export function walkDecorators(walk: Walk, node: Ast.Node): void {
  if (!('decorators' in node) || !node.decorators?.length) return;
  for (const { expression } of node.decorators) {
    // Not the expression as a whole: only a few forms may follow an `@`.
    const parts = expression.type === 'CallExpression' ? expression.arguments : [expression];
    for (const part of parts) {
      const code = part.type === 'SpreadElement' ? part.argument : part;
      walkAside(walk, unparenthesized(code));
    }
  }
}
