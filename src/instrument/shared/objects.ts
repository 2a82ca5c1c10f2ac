import type * as Ast from 'oxc-parser';
import { unwrapped } from '../../syntax/ast';
import type { Context } from './context';

const MAX_LABEL_DEPTH = 3;

/** The name of a member that is not computed. */
export function memberName(context: Context, outer: Ast.Node | undefined): string | undefined {
  const node = outer && unwrapped(outer);
  return node?.type === 'MemberExpression' && !node.computed ? context.textOf(node.property) : undefined;
}

/** What to call an object after the expression that gives it, such as `accounts[]` for `accounts.get(id)`. */
export function describeObject(
  context: Context,
  outer: Ast.Node,
  depth = 0,
): { label: string; declared?: number } {
  const node = unwrapped(outer);
  const extended = (inner: Ast.Node, suffix: string): { label: string; declared?: number } => {
    const { label, declared } = describeObject(context, inner, depth + 1);
    return { label: label + suffix, declared };
  };
  if (node.type === 'ThisExpression') return context.self;
  if (node.type === 'Identifier') {
    const binding = context.bindings.of.get(node);
    return binding ? context.labelOf(binding) : { label: node.name };
  }
  if (depth < MAX_LABEL_DEPTH && node.type === 'MemberExpression') {
    return extended(node.object, node.computed ? '[]' : `.${memberName(context, node)}`);
  }
  if (depth < MAX_LABEL_DEPTH && node.type === 'CallExpression') {
    const isLookup = /^(get|at|find|pop|shift)$/.test(memberName(context, node.callee) ?? '');
    return isLookup
      ? extended((unwrapped(node.callee) as Ast.MemberExpression).object, '[]')
      : extended(node.callee, '()');
  }
  return { label: '(object)', declared: context.lineOf(node) };
}

export function isFreshObject(node: Ast.Node | undefined): boolean {
  return /^(Object|Array|New)Expression$/.test(node?.type ?? '');
}

/** What goes into an object that this function made for itself comes out of it again. */
export function defineLocalObject(context: Context, root: Ast.Node): void {
  const binding = context.bindings.of.get(root);
  if (binding && isFreshObject(binding.init) && !binding.isCaptured && binding.owner.type !== 'Program')
    context.define(binding);
}

/** Node finds a CommonJS file's exports by these very words, which compilers write. */
export function declaresExports(context: Context, node: Ast.Node): boolean {
  if (context.body.index > 0 || node.end - node.start > 1000) return false;
  return /^Object\.(defineProperty\(exports,|keys\(\w+\)\.forEach\([^]*\bexports\b)/.test(
    context.textOf(node),
  );
}
