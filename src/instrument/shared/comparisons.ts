import type * as Ast from 'oxc-parser';
import { unwrapped } from '../../syntax/ast';
import type { Context } from './context';
import { isRead, visit, visitRead } from './expressions';
import { memberName } from './objects';

/** Tells each number that is read for a `<`, `<=`, `>` or `>=` which way it may move and leave the outcome as it is. */
export function visitComparison(context: Context, node: Ast.BinaryExpression): void {
  const fill = context.reserve(node);
  let [open, close] = ['', ''];
  const visitTerm = (outer: Ast.Node, slope: number): void => {
    const term = unwrapped(outer);
    if (term.type === 'BinaryExpression' && (term.operator === '+' || term.operator === '-')) {
      visitTerm(term.left, slope);
      return visitTerm(term.right, term.operator === '+' ? slope : -slope);
    }
    if (term.type === 'LogicalExpression' && term.right.type === 'Literal')
      return visitTerm(term.left, slope);
    // A collection's growth and shrinkage are told apart already.
    if (!isRead(term) || memberName(context, term) === 'length') return visit(context, outer);
    const hold = context.reserve(term);
    const site = visitRead(context, term) ?? context.body.copies.get(context.bindings.of.get(term));
    if (site === undefined) return;
    const value = context.body.temporary();
    hold(`(${value}=`, ')');
    open = `${context.call('compared')}${site},${open}`;
    close += `,${value},${slope})`;
  };
  const slope = node.operator[0] === '>' ? 1 : -1;
  visitTerm(node.left, slope);
  visitTerm(node.right, -slope);
  fill(open, close);
}
