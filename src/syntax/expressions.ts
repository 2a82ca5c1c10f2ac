import type * as Ast from 'oxc-parser';
import { childrenOf, emptyAt, keyName, unwrapped } from './ast';
import { walkCallee, walkChain, walkLinks } from './chains';
import { walkClass } from './classes';
import { walkLogical, walkLogicalAssignment, walkTernary } from './conditions';
import { walkFunction } from './functions';
import { walkPattern } from './patterns';
import type { Walk } from './walk';

/** Walks an expression in the order of evaluation, saying wherever it may throw. */
export function walkExpression(walk: Walk, node: Ast.Node, name: string | undefined): void {
  const { flows } = walk;
  switch (node.type) {
    case 'Identifier':
      return walk.scope.canRead(node.name) ? undefined : flows.mayThrow();
    case 'Literal':
    case 'PrivateIdentifier':
      return;
    case 'ThisExpression':
      return walk.thisIsReady ? undefined : flows.mayThrow();
    case 'MemberExpression':
    case 'CallExpression':
      return walkLinks(walk, node);
    case 'BinaryExpression':
      return walkBinary(walk, node);
    case 'AssignmentExpression':
      return walkAssignment(walk, node);
    case 'LogicalExpression':
      return walkLogical(walk, node, name);
    case 'ConditionalExpression':
      return walkTernary(walk, node, name);
    case 'UnaryExpression':
      return walkUnary(walk, node);
    case 'ChainExpression': {
      const stopped = walkChain(walk, node);
      flows.flow = flows.joinAll([...stopped, flows.flow]);
      return flows.offer(walk.site('after', node));
    }
    case 'FunctionExpression':
    case 'ArrowFunctionExpression':
      walk.followsFunction ||= !node.id;
      return walkFunction(walk, node, { name });
    case 'ClassExpression':
      walkClass(walk, node, name);
      walk.followsFunction ||= !node.id;
      return;
    case 'ObjectExpression':
      return walkProperties(walk, node.properties);
    case 'ArrayExpression':
      return walk.expressions(node.elements);
    case 'SequenceExpression':
      return walk.expressions(node.expressions);
    case 'UpdateExpression':
    case 'SpreadElement':
      walk.expression(node.argument);
      return flows.mayThrow();
    case 'AwaitExpression':
    case 'YieldExpression':
      return walkSuspension(walk, node);
    case 'NewExpression':
      walk.expression(node.callee);
      walk.expressions(node.arguments);
      return flows.mayThrow();
    case 'TaggedTemplateExpression':
      walkCallee(walk, node.tag);
      walk.expressions(node.quasi.expressions);
      return flows.mayThrow();
    case 'TemplateLiteral':
      for (const each of node.expressions) {
        walk.expression(each);
        flows.mayThrow();
      }
      return;
    default: {
      const value = unwrapped(node);
      if (value !== node) return walk.expression(value, name);
      // Imports and JSX: their parts run in the order of the text, and any step may throw.
      for (const child of childrenOf(node)) if (!child.type.startsWith('TSType')) walk.expression(child);
      return flows.mayThrow();
    }
  }
}

/** In a loop, as generated code joins thousands of strings in one expression. */
function walkBinary(walk: Walk, node: Ast.BinaryExpression | Ast.PrivateInExpression): void {
  const operations = [node];
  let first: Ast.Node = node.left;
  for (; first.type === 'BinaryExpression'; first = first.left) operations.push(first);
  walk.expression(first);
  for (let index = operations.length - 1; index >= 0; index--) {
    const { operator, right } = operations[index];
    walk.expression(right);
    if (operator !== '===' && operator !== '!==') walk.flows.mayThrow();
  }
}

function walkUnary(walk: Walk, node: Ast.UnaryExpression): void {
  const { operator, argument } = node;
  if (operator === 'delete') {
    walkCallee(walk, argument);
    walk.flows.mayThrow();
    return walk.flows.offer(walk.site('after', node));
  }
  walk.expression(argument);
  const converts = operator !== '!' && operator !== 'typeof' && operator !== 'void';
  if (converts && !(argument.type === 'Literal' && typeof argument.value === 'number')) walk.flows.mayThrow();
}

function walkAssignment(walk: Walk, node: Ast.AssignmentExpression): void {
  const { left, right, operator } = node;
  if (left.type === 'ObjectPattern' || left.type === 'ArrayPattern') {
    walk.expression(right);
    walkPattern(walk, left);
    return walk.flows.offer(walk.site('after', node));
  }
  const name = right.type === 'Literal' || right.type === 'Identifier' ? undefined : assignedName(left);
  if (operator === '&&=' || operator === '||=' || operator === '??=')
    return walkLogicalAssignment(walk, node, name);
  walk.expression(left);
  walk.expression(right, name);
  if (operator !== '=' || left.type !== 'Identifier' || !walk.scope.canWrite(left.name))
    walk.flows.mayThrow();
}

/** What people call a function that is assigned to this target. */
function assignedName(target: Ast.Node): string | undefined {
  if (target.type === 'Identifier') return target.name;
  if (target.type !== 'MemberExpression') return undefined;
  const { object, property, computed } = target;
  const name = keyName({ key: property, computed });
  if (name === 'exports') return 'module.exports';
  const isMethod =
    object.type === 'MemberExpression' &&
    keyName({ key: object.property, computed: object.computed }) === 'prototype';
  return name && isMethod && object.object.type === 'Identifier' ? `${object.object.name}.${name}` : name;
}

function walkProperties(walk: Walk, properties: Ast.ObjectPropertyKind[]): void {
  for (let index = 0; index < properties.length; index++) walkProperty(walk, properties[index]);
}

function walkProperty(walk: Walk, property: Ast.ObjectPropertyKind): void {
  if (property.type === 'SpreadElement') return walk.expression(property);
  const { key, value, computed, method, kind } = property;
  if (computed) {
    walk.expression(key);
    walk.flows.mayThrow();
  }
  const name = keyName(property);
  if (!method && kind === 'init') return walk.expression(value, name);
  walkFunction(walk, value as Ast.Function, { name, member: property });
}

function walkSuspension(walk: Walk, node: Ast.AwaitExpression | Ast.YieldExpression): void {
  const { flows, plan } = walk;
  const { argument } = node;
  if (argument) walk.expression(argument);
  // In a loop's or a catch's pattern, the unit's register is out of reach.
  if (flows !== walk.ownFlows) plan.fitsInTry = false;
  // Outside a try, the path so far is counted at all times.
  if (!plan.fitsInTry) return flows.mayThrow();
  plan.suspends = true;
  flows.offerLastResort(argument ? walk.site('after', argument) : walk.site('operand', emptyAt(node.end)));
  flows.suspend();
}
