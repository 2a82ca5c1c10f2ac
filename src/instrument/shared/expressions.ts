import type * as Ast from 'oxc-parser';
import type { Span } from '../../common/lines';
import type { SiteInfo } from '../../runtime/shared/table';
import { isAnonymousDefinition, keyName, unwrapped } from '../../syntax/ast';
import { visitAssignment, visitDelete } from './assignments';
import { exportKey, isFunction, runningChildren } from './bindings';
import { isRequire, markAwaitedCalls, visitArguments, visitUnobserved } from './calls';
import { visitChain } from './chains';
import { visitComparison } from './comparisons';
import type { Context } from './context';
import { visitClass, visitFunction } from './functions';
import { describeObject, memberName } from './objects';
import { decisionLines } from './statements';

/** `name` is what an anonymous function or class would be called here. */
export function visit(context: Context, outer: Ast.Node, name?: string): void {
  const node = unwrapped(outer);
  if (isFunction(node)) return visitFunction(context, node, { name });
  if (node.type === 'ClassDeclaration' || node.type === 'ClassExpression')
    return visitClass(context, node, name);
  if (node.type === 'WithStatement') return;
  if (context.isMuted) return runningChildren(node).forEach((child) => visit(context, child));

  switch (node.type) {
    case 'Identifier':
    case 'ChainExpression':
    case 'MemberExpression':
    case 'CallExpression':
      return void visitRead(context, node);
    case 'Property': {
      if (node.computed) visit(context, node.key);
      const read = node.shorthand && readOfName(context, node.value, {});
      if (read) context.reserve(node)('', `:${read.probe},${context.textOf(node)})`);
      else if (!node.shorthand) visit(context, node.value, keyName(node));
      return;
    }
    case 'NewExpression':
      context.body.needsProbe = true;
      visitUnobserved(context, node.callee);
      return visitArguments(context, node);
    case 'TaggedTemplateExpression':
      context.body.needsProbe = true;
      visitUnobserved(context, node.tag);
      return visit(context, node.quasi);
    case 'AssignmentExpression':
    case 'UpdateExpression':
      return visitAssignment(context, node);
    case 'UnaryExpression':
      return node.operator === 'delete' ? visitDelete(context, node) : visit(context, node.argument);
    case 'SpreadElement':
      return void visitWhole(context, node.argument, false);
    case 'BinaryExpression':
      if (/^[<>]=?$/.test(node.operator)) return visitComparison(context, node as Ast.BinaryExpression);
      if (node.operator !== 'in' || (node.left as Ast.Node).type === 'PrivateIdentifier') break;
      return visitIn(context, node.left, node.right);
    case 'ConditionalExpression': {
      const { decision } = context;
      context.decision ??= decisionLines(context, node);
      visit(context, node.test);
      context.decision = decision;
      visit(context, node.consequent);
      return visit(context, node.alternate);
    }
    case 'AwaitExpression': {
      const awaited = context.bindings.of.get(unwrapped(node.argument));
      if (awaited?.kind === 'parameter' && awaited.owner === context.body.node)
        context.body.info.awaitsArgument = true;
      context.reserve(node)(context.call('resume'), ')');
      const site = suspensionSite(context, node, isWork(context, unwrapped(node.argument)));
      context.reserve(node.argument)(`${context.call('suspend')}${site},`, ')');
      markAwaitedCalls(context, node.argument, 'awaits');
      return visit(context, node.argument);
    }
    case 'YieldExpression':
      return visitYield(context, node);
  }
  for (const child of runningChildren(node)) visit(context, child);
}

export const isRead = ({ type }: Ast.Node): boolean =>
  /^(Identifier|(Chain|Member|Call)Expression)$/.test(type);

/** Visits a name or a chain, and gives the site that reads its value, if one does. */
export function visitRead(context: Context, node: Ast.Node): number | undefined {
  if (node.type !== 'Identifier') {
    const { site, lookup } = visitChain(context, node.type === 'ChainExpression' ? node.expression : node);
    return site ?? lookup;
  }
  const read = readOfName(context, node, {});
  if (read) context.reserve(node)(`${read.probe},`, ')');
  return read?.site;
}

/** Notes that a name is used. If it is tracked, gives its site and its probe, which lacks the closing parenthesis. */
export function readOfName(
  context: Context,
  node: Ast.Node,
  flags: Pick<SiteInfo, 'isQuiet' | 'isDereferenced' | 'fields'>,
): { site: number; probe: string } | undefined {
  const binding = context.bindings.of.get(node);
  context.mention(binding);
  const holder = context.holderOf(binding);
  if (!binding || (!holder && !binding.importedFrom)) return undefined;
  const key = holder
    ? binding.name
    : exportKey([context.table.path, '..', binding.importedFrom!.source], binding.importedFrom!.name);
  const site = context.site(node, { ...context.labelOf(binding), key, ...flags });
  return {
    site,
    probe: holder ? `${context.call('get')}${site},${holder}` : `${context.call('getImport')}${site}`,
  };
}

/**
 * Visits an object that is read as a whole, or by the given keys. Where `mayHoist`, a plain name is left as it
 * is, so that "x is not iterable" still says so, and the probes are given back as statements.
 */
export function visitWhole(
  context: Context,
  outer: Ast.Node,
  mayHoist: boolean,
  keys: (string | undefined)[] = [undefined],
): string {
  const node = unwrapped(outer);
  if (!/^(Identifier|ThisExpression|MemberExpression|CallExpression)$/.test(node.type) || isRequire(node)) {
    visit(context, outer);
    return '';
  }
  const isPlain = node.type === 'ThisExpression' || context.bindings.of.has(node);
  const fill = context.reserve(outer);
  const read = isPlain ? readOfName(context, node, { isQuiet: true, fields: keys }) : undefined;
  const via = isPlain
    ? read?.site
    : node.type === 'Identifier'
      ? undefined
      : visitChain(context, node, { isQuiet: true, fields: keys }).site;
  const open = keys
    .map(
      (key) =>
        `${context.call(key ? 'read' : 'readAll')}${context.site(node, { ...describeObject(context, node), key, via })},`,
    )
    .join('');
  const [before, after] = [open + (read ? `${read.probe},` : ''), ')'.repeat(keys.length + (read ? 1 : 0))];
  if (isPlain && mayHoist) return `${before}${context.textOf(node)}${after};`;
  fill(before, after);
  return '';
}

function visitIn(context: Context, key: Ast.Node, object: Ast.Node): void {
  if (!isAnonymousDefinition(key) && !isAnonymousDefinition(object)) {
    const [keyName, objectName] = [context.body.temporary(), context.body.temporary()];
    const site = context.site(object, describeObject(context, unwrapped(object)));
    context.reserve(key)(`(${keyName}=`, ')');
    context.reserve(object)(
      `(${objectName}=`,
      `,${context.call('readAt')}${site},${objectName},${keyName}),${objectName})`,
    );
  }
  visit(context, key);
  visit(context, object);
}

/** False for a stored promise or a call such as `once(...)`: then the wait is for another task's doing. */
function isWork(context: Context, awaited: Ast.Node): boolean {
  if (awaited.type !== 'CallExpression') return false;
  return !/^(once|on[A-Z]|wait|when|until|acquire|ready)/.test(
    memberName(context, awaited.callee) ?? context.textOf(awaited.callee),
  );
}

export function suspensionSite(context: Context, at: Span, isOnCall: boolean): number {
  return context.site(at, { label: '', key: isOnCall ? 'call' : undefined });
}

function visitYield(context: Context, node: Ast.YieldExpression): void {
  const method = node.delegate ? 'delegate' : context.body.info.isAsync ? 'suspend' : 'leave';
  const leave = context.call(method) + (method === 'leave' ? '' : `${suspensionSite(context, node, false)},`);
  context.reserve(node)(context.call('resume'), node.argument ? ')' : ` ${leave}))`);
  if (!node.argument) return;
  context.reserve(node.argument)(leave, ')');
  if (method === 'suspend') markAwaitedCalls(context, node.argument, 'awaits');
  visit(context, node.argument);
}
