/**
 * Expressions that decide. Where one condition settles the next, as a false `a` does in `a && b || c`, the
 * flow goes straight to where it must end up, so the graph holds no path that logic rules out.
 */
import type * as Ast from 'oxc-parser';
import { emptyAt, unparenthesized, unwrapped } from './ast';
import { PRESENCE, walkChain } from './chains';
import { arm, type SourceFlow, type Split, type Walk } from './walk';

const TRUTH = ['true', 'false'];

const swapped = ({ yes, no }: Split): Split => ({ yes: no, no: yes });

function decidesInside(node: Ast.Node): boolean {
  const value = unwrapped(node);
  if (value.type === 'UnaryExpression' && value.operator === '!') return decidesInside(value.argument);
  return value.type === 'ChainExpression' || (value.type === 'LogicalExpression' && value.operator !== '??');
}

/** Walks a test. The outcome `free` gets by without a probe where it can, and keeps its value. */
export function splitByTruth(walk: Walk, node: Ast.Node, free: boolean): Split {
  const { flows } = walk;
  const value = unwrapped(node);
  if (!decidesInside(value)) {
    walk.expression(node);
    const split = walk.fork(unparenthesized(node), TRUTH, free ? 0 : 1);
    const other = free ? split.no : split.yes;
    if (other) other.site = walk.site(free ? 'falsy' : 'truthy', node);
    return split;
  }
  if (value.type === 'UnaryExpression') return swapped(splitByTruth(walk, value.argument, !free));
  if (value.type === 'ChainExpression') return splitChain(walk, value, TRUTH, 'truthy-value');

  const logical = value as Ast.LogicalExpression;
  const skipped = enterRight(walk, logical);
  const { yes, no } = splitByTruth(walk, logical.right, free);
  return logical.operator === '&&'
    ? { yes, no: flows.join(skipped, no) }
    : { yes: flows.join(skipped, yes), no };
}

/** Splits into present and nullish. */
function splitByPresence(walk: Walk, node: Ast.Node): Split {
  const value = unwrapped(node);
  if (value.type === 'ChainExpression') return splitChain(walk, value, PRESENCE, 'present');
  if (value.type === 'LogicalExpression' && value.operator === '??') {
    const skipped = enterRight(walk, value);
    const { yes, no } = splitByPresence(walk, value.right);
    return { yes: walk.flows.join(skipped, yes), no };
  }
  walk.expression(node);
  return walk.fork(unparenthesized(node), PRESENCE, 0);
}

/** A chain that stops short gives `undefined`, which settles any test of its value. */
function splitChain(
  walk: Walk,
  chain: Ast.ChainExpression,
  outcomes: string[],
  site: 'truthy-value' | 'present',
): Split {
  const stopped = walkChain(walk, chain);
  const { yes, no } = walk.fork(chain, outcomes, 1);
  if (yes) yes.site = walk.site(site, chain);
  return { yes, no: walk.flows.joinAll([...stopped, no]) };
}

/** Walks the left side and goes on towards the right. Returns the flow that skips the right side. */
function enterRight(walk: Walk, node: Ast.LogicalExpression): SourceFlow {
  const { operator, left, right } = node;
  const split = operator === '??' ? splitByPresence(walk, left) : splitByTruth(walk, left, operator === '||');
  return takeRight(walk, 'logical', node, operator, split, walk.siteBefore(right));
}

function takeRight(
  walk: Walk,
  kind: 'logical' | 'logical-assignment',
  node: Ast.LogicalExpression | Ast.AssignmentExpression,
  operator: string,
  split: Split,
  site: ReturnType<Walk['site']>,
): SourceFlow {
  const labels = operator === '??' ? PRESENCE : TRUTH;
  const onwardOutcome = operator === '&&' ? 0 : 1;
  const { yes: onward, no: skipped } = onwardOutcome === 0 ? split : swapped(split);
  const marks = walk.decision(kind, node, [
    arm(labels[onwardOutcome], node.right),
    arm(labels[1 - onwardOutcome], emptyAt(node.left.end)),
  ]);
  walk.flows.mark(marks[1], skipped);
  walk.take(onward, marks[0]);
  walk.flows.offer(site);
  return skipped;
}

function rejoin(walk: Walk, node: Ast.Node, other: SourceFlow): void {
  walk.flows.flow = walk.flows.join(other, walk.flows.flow);
  walk.flows.offer(walk.site('after', node));
}

export function walkLogical(walk: Walk, node: Ast.LogicalExpression, name?: string): void {
  const skipped = enterRight(walk, node);
  walk.expression(node.right, name);
  rejoin(walk, node, skipped);
}

export function walkLogicalAssignment(walk: Walk, node: Ast.AssignmentExpression, name?: string): void {
  const { left, right } = node;
  const operator = node.operator.slice(0, -1);
  walk.expression(left);
  const split = walk.fork(left, operator === '??' ? PRESENCE : TRUTH, operator === '&&' ? 1 : 0);
  // In parentheses, a variable lends no name.
  const isBare = left.type === 'Identifier' && left.start === node.start;
  const site = walk.siteBefore(right, isBare ? left.name : undefined);
  const skipped = takeRight(walk, 'logical-assignment', node, operator, split, site);
  walk.expression(right, name);
  walk.flows.mayThrow();
  rejoin(walk, node, skipped);
}

export function walkTernary(walk: Walk, node: Ast.ConditionalExpression, name?: string): void {
  const { consequent, alternate } = node;
  const marks = walk.decision('ternary', node, [arm('true', consequent), arm('false', alternate)]);
  const { yes, no } = splitByTruth(walk, node.test, false);
  walk.take(yes, marks[0]);
  walkChoice(walk, consequent, name);
  const afterConsequent = walk.flows.flow;
  walk.take(no, marks[1]);
  walkChoice(walk, alternate, name);
  rejoin(walk, node, afterConsequent);
}

function walkChoice(walk: Walk, value: Ast.Node, name: string | undefined): void {
  walk.flows.offer(walk.site('before', value));
  walk.expression(value, name);
}
