import type * as Ast from 'oxc-parser';
import type { Span } from '../common/lines';
import { isAnonymousDefinition, keyName, spanOf, unparenthesized } from './ast';
import { walkUnitBody } from './blocks';
import { declarationsClash, walkDecorators, walkFunction } from './functions';
import { walkAside } from './patterns';
import { newPlan, Walk } from './walk';

type Field = Ast.PropertyDefinition | Ast.AccessorProperty;

export function walkClass(walk: Walk, node: Ast.Class, givenName: string | undefined): void {
  if (node.declare) return;
  const { flows } = walk;
  const className = node.id?.name ?? givenName;
  // The class's own name is not ready in its heritage and keys, whatever else has that name outside.
  const depth = walk.scope.open(node.id ? [{ ...node, type: 'ClassDeclaration' }] : []);
  flows.mayThrow();
  walkDecorators(walk, node);
  if (node.superClass) walk.expression(node.superClass);
  flows.mayThrow();

  let fields: Walk | undefined;
  for (const member of node.body.body) {
    if (member.type === 'TSIndexSignature') continue;
    if (member.type === 'StaticBlock') {
      walkStaticBlock(walk, member, className);
      continue;
    }
    walkDecorators(walk, member);
    const isMethod = member.type === 'MethodDefinition' || member.type === 'TSAbstractMethodDefinition';
    const isTypeOnly = isMethod
      ? !member.value.body
      : member.type.startsWith('TSAbstract') || (member as Field).declare;
    if (isTypeOnly) continue;
    if (member.computed) {
      walk.expression(member.key);
      flows.mayThrow();
    }

    const key = keyName(member) ?? `[${walk.file.source.slice(member.key.start, member.key.end)}]`;
    const name = className ? `${className}.${key}` : key;
    if (isMethod) {
      const isDerivedConstructor = member.kind === 'constructor' && node.superClass !== null;
      walkFunction(walk, member.value, { name, member, isDerivedConstructor });
    } else if (!walk.file.hints.ignoresAllOf(member)) {
      const field = member as Field;
      if (field.value) walkField((fields ??= initializer(walk, className, 'fields', node.body)), field, name);
      if (fields) walk.terminate(field);
    }
  }
  if (fields) walk.file.onUnit(fields);
  walk.scope.close(depth);
}

function initializer(outer: Walk, className: string | undefined, what: string, span: Span): Walk {
  const name = `${className ?? 'class'} (${what})`;
  const nameSpan = { start: span.start, end: span.start + 1 };
  const plan = newPlan(
    { kind: 'initializer', name, nameSpan, body: spanOf(span), parent: outer.index },
    span,
  );
  const walk = new Walk(outer.file, plan);
  walk.earlyInside = plan.early = outer.earlyInside;
  walk.thisIsReady = true;
  return walk;
}

function walkField(walk: Walk, field: Field, name: string): void {
  const value = field.value!;
  walk.followsFunction = false;
  // A function under a computed key gets a name that only the running program knows, so it can't be wrapped.
  const site =
    field.computed && isAnonymousDefinition(value)
      ? walk.site(field.static ? 'static-field' : 'field', field)
      : walk.siteBefore(value, keyName(field));
  walkAside(walk, value, { name, site, statement: unparenthesized(value) });
}

function walkStaticBlock(outer: Walk, block: Ast.StaticBlock, className: string | undefined): void {
  if (block.body.length === 0 || outer.file.hints.ignoresAllOf(block)) return;
  const walk = initializer(outer, className, 'static block', block);
  walk.plan.body = { start: block.body[0].start, end: block.end - 1 };
  walkUnitBody(walk, block.body);
  if (declarationsClash(walk, block.body)) walk.plan.fitsInTry = false;
  walk.file.onUnit(walk);
}
