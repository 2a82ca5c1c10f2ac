import type * as Ast from 'oxc-parser';
import { isAnonymousDefinition, unwrapped } from '../../syntax/ast';
import { isFunction } from './bindings';
import type { Context } from './context';
import { isRead, visit, visitRead, visitWhole } from './expressions';
import { visitFunction } from './functions';
import { describeObject, memberName } from './objects';

/** A call of what may be a collection's method: its site, and the temporary that holds the collection. */
export interface MethodCall {
  site: number;
  object: string;
}

const READS_WHOLE = /^(Object\.(keys|values|entries)|JSON\.stringify|structuredClone|Array\.from|Map|Set)$/;
/** Their callbacks answer events to come; they don't carry on what the caller was doing. */
const SUBSCRIBES = /^(on|addListener|prependListener|addEventListener|subscribe|setInterval)$/;

const valueOf = (argument: Ast.Node): Ast.Node =>
  argument.type === 'SpreadElement' ? argument.argument : argument;

/** `hoists` is given if nothing that could make a call runs between the chain's start and this call. */
export function visitCall(
  context: Context,
  call: Ast.CallExpression,
  method?: MethodCall,
  hoists?: string[],
): void {
  const [first, last] = [call.arguments[0], call.arguments.at(-1)];
  const marker = context.bareCalls.get(call);
  context.body.needsProbe = true;
  if (marker && hoists) hoists.push(marker);
  else if (marker) context.reserve({ start: call.end - 1, end: call.end - 1 })(`...(${marker},[])`);

  if (method && last) {
    const isKeyed = first !== last && first.type !== 'SpreadElement' && !isAnonymousDefinition(first);
    const key = isKeyed ? context.body.temporary() : 'void 0';
    if (isKeyed) context.reserve(first)(`${key}=`);
    context.reserve(valueOf(last))(`${context.call('method')}${method.site},`, `,${method.object},${key})`);
  } else if (last && /^Atomics\.\w+$/.test(context.textOf(call.callee))) {
    const site = context.site(call, describeObject(context, first));
    context.reserve(valueOf(last))(`${context.call('atomic')}${site},`, ')');
  } else if (
    last?.type === 'ObjectExpression' &&
    context.bindings.of.has(first) &&
    context.textOf(call.callee) === 'Object.assign'
  ) {
    for (const property of last.properties) {
      if (property.type !== 'Property' || property.computed || property.key.type !== 'Identifier') continue;
      const site = context.site(property, { ...describeObject(context, first), key: property.key.name });
      context.reserve(last)(`${context.call('write')}${site},`, `,${context.textOf(first)})`);
    }
  } else if (
    call.arguments.length === 2 &&
    call.arguments.every((each) => isRead(unwrapped(each))) &&
    context.textOf(call.callee) === 'Object.assign'
  ) {
    const [site, target] = [context.site(call, describeObject(context, first)), context.body.temporary()];
    context.reserve(first)(`${target}=`);
    context.reserve(last!)(`${context.call('writeFrom')}${site},`, `,${target})`);
  }
  visitArguments(context, call);
}

export function visitArguments(context: Context, call: Ast.CallExpression | Ast.NewExpression): void {
  const callee = unwrapped(call.callee);
  const name = memberName(context, callee) ?? (callee.type === 'Identifier' ? callee.name : 'callback');
  const readsWhole = callee.end - callee.start < 20 && READS_WHOLE.test(context.textOf(callee));
  call.arguments.forEach((argument, index) => {
    const node = unwrapped(argument);
    if (isFunction(node)) {
      visitFunction(context, node, {
        name: `${name}@${context.lineOf(node)}`,
        role: SUBSCRIBES.test(name) ? 'plain' : 'continuation',
        isExecutor: call.type === 'NewExpression' && name === 'Promise',
      });
    } else if (readsWhole && index === 0) visitWhole(context, argument, false);
    else if (isRead(node) && /^(max|min)$/.test(name)) {
      const site = visitRead(context, node);
      if (site !== undefined) context.table.sites[site].isClamped = true;
    } else visit(context, argument);
  });
}

/** For a callee or the like, which must stay the reference that it is. Only what is nested in it gets probes. */
export function visitUnobserved(context: Context, outer: Ast.Node): void {
  const node = unwrapped(outer);
  if (node.type === 'Identifier') context.mention(context.bindings.of.get(node));
  else if (node.type === 'ChainExpression') visitUnobserved(context, node.expression);
  else if (node.type === 'MemberExpression') {
    visitUnobserved(context, node.object);
    if (node.computed) visit(context, node.property);
  } else if (node.type === 'CallExpression') {
    visitUnobserved(context, node.callee);
    visitCall(context, node);
  } else visit(context, node);
}

/** Tells the frame, at the last moment, that the next call is the one whose result it awaits or returns. */
export function markAwaitedCalls(context: Context, outer: Ast.Node, method: 'awaits' | 'returns'): void {
  const node = unwrapped(outer);
  const mark = (inner: Ast.Node): void => markAwaitedCalls(context, inner, method);
  if (node.type === 'ConditionalExpression') return [node.consequent, node.alternate].forEach(mark);
  if (node.type === 'LogicalExpression') return mark(node.right);
  if (node.type === 'ChainExpression') return mark(node.expression);
  if (node.type !== 'CallExpression') return;
  if (/^(then|catch|finally)$/.test(memberName(context, node.callee) ?? '')) {
    return mark((unwrapped(node.callee) as Ast.MemberExpression).object);
  }
  if (isRequire(node)) return;

  const passed = node.arguments.flatMap((each) =>
    each.type === 'Identifier' ? each.name : (memberName(context, each) ?? []),
  );
  if (passed.length > 0) (context.body.info.steps[context.body.step].passes ??= []).push(...passed);
  const last = node.arguments.at(-1);
  if (last) context.reserve(valueOf(last))(context.call(method), ')');
  else context.bareCalls.set(node, `${context.call(method)})`);
}

/** Tools look for these calls as they are written. */
export function isRequire(node: Ast.Node): boolean {
  return (
    node.type === 'CallExpression' && node.callee.type === 'Identifier' && node.callee.name === 'require'
  );
}
