import type * as Ast from 'oxc-parser';
import { type AnyFunction, isAnonymousDefinition, keyName, unwrapped } from '../../syntax/ast';
import { exportKey, forEachTarget } from './bindings';
import { isRequire, visitUnobserved } from './calls';
import { visitChain } from './chains';
import type { Context } from './context';
import { isRead, readOfName, visit, visitRead, visitWhole } from './expressions';
import { isFreshObject, memberName } from './objects';

/** The write probe goes round the whole assignment, so that `f = () => {}` still names its function. */
export function visitAssignment(
  context: Context,
  node: Ast.AssignmentExpression | Ast.UpdateExpression,
): void {
  const [pattern, value] =
    node.type === 'AssignmentExpression' ? [unwrapped(node.left), node.right] : [unwrapped(node.argument)];
  const targetText = context.textOf(pattern);
  const name = pattern.type === 'Identifier' ? pattern.name : memberName(context, pattern);
  // Node reads the names of a CommonJS file's exports from this object as it is written.
  if (targetText === 'module.exports' && context.body.index === 0 && value?.type === 'ObjectExpression') {
    return context.muted(() => visit(context, value));
  }
  const isAlsoRead = node.operator !== '=';
  const isLogical = /^(&&|\|\||\?\?)=$/.test(node.operator);
  const isUpdate =
    (isAlsoRead
      ? !isLogical
      : !isAnonymousDefinition(value!) && mentions(context.textOf(value!), targetText)) || undefined;
  const fields = isUpdate && value?.type === 'ObjectExpression' ? keysOf(value).filter(Boolean) : undefined;
  const offset =
    node.type === 'UpdateExpression' && !node.prefix ? (node.operator === '++' ? 1 : -1) : undefined;
  const fillWhole = context.reserve(node);
  const fillValue = isLogical ? context.reserve(value!) : undefined;
  const hoists: string[] = [];
  let [open, close] = ['', ''];

  const visitTarget = (target: Ast.Node): void => {
    if (target.type === 'Identifier') {
      const binding = context.bindings.of.get(target);
      const read = isAlsoRead && readOfName(context, target, {});
      if (read) hoists.push(`${read.probe})`);
      context.define(binding);
      const holder = context.holderOf(binding);
      if (!holder) return;
      open = `${context.call('set')}${context.site(target, { ...context.labelOf(binding!), key: target.name, isUpdate, fields, offset })},${open}`;
      close += `,${holder})`;
      return;
    }
    const { reference } = visitChain(context, target, { target: { hoists, isAlsoRead } });
    if (!reference) return;
    const site = context.site((target as Ast.MemberExpression).property, {
      ...reference.names,
      isUpdate,
      fields,
      offset,
    });
    open = `${context.call(reference.key ? 'writeAt' : 'write')}${site},${open}`;
    close += `,${reference.object}${reference.key ? `,${reference.key}` : ''})`;
  };
  forEachTarget(pattern, visitTarget, (inner) => visit(context, inner));
  if (value && pattern.type.endsWith('Pattern')) visitWhole(context, value, false, keysOf(pattern));
  else if (value) visit(context, value, name);

  if (fillValue) {
    if (!isAnonymousDefinition(value!)) fillValue(open, close);
    open = close = '';
  }
  if (hoists.length > 0) fillWhole(`(${hoists.join()},${open}`, `${close})`);
  else fillWhole(open, close);
}

/** Whether the target stands in the text as a whole name, and not as a part or a property of another. */
function mentions(text: string, target: string): boolean {
  const pieces = text.split(target);
  return pieces
    .slice(1)
    .some((after, index) => !/([\w$]|(?<!\.)\.)$/.test(pieces[index].slice(-2)) && !/^[\w$]/.test(after));
}

export function visitDelete(context: Context, node: Ast.UnaryExpression): void {
  const target = unwrapped(node.argument);
  if (target.type !== 'MemberExpression') return visitUnobserved(context, target);
  const fill = context.reserve(node);
  const hoists: string[] = [];
  const { reference } = visitChain(context, target, { target: { hoists, isAlsoRead: false } });
  const before = hoists.map((hoist) => `${hoist},`).join('');
  if (!reference) return fill(`(${before}`, ')');
  const site = context.site(target.property, reference.names);
  fill(`(${before}${context.call('remove')}${site},`, `,${reference.object},${reference.key ?? 'void 0'}))`);
}

/** Gives the probes that are to run before the statement. */
export function visitDeclarator(
  context: Context,
  { id, init }: Ast.VariableDeclarator,
  isFirst: boolean,
): string {
  visitDeclared(context, id);
  if (id.type !== 'Identifier') {
    const probes = init ? visitWhole(context, init, isFirst, keysOf(id)) : '';
    for (const property of init && id.type === 'ObjectPattern' ? id.properties : []) {
      if (property.type !== 'Property') continue;
      const site = context.table.sites.findLastIndex(({ key }) => key === keyName(property));
      noteCopy(context, property.value, site < 0 ? undefined : site);
    }
    return probes;
  }
  const binding = context.bindings.of.get(id)!;
  const holder = context.holderOf(binding);
  const names = { ...context.labelOf(binding), key: id.name };
  if (holder) {
    const site = context.site(id, names);
    if (binding.exportedAs)
      context.table.exported[exportKey([context.table.path], binding.exportedAs)] = site;
    if (init && !isAnonymousDefinition(init))
      context.reserve(init)(`${context.call('set')}${site},`, `,${holder})`);
  }
  if (!init) return '';
  const value = unwrapped(init);
  const { index, info } = context.body;
  const isMadeByCall = index === 0 && value.type === 'CallExpression' && !isRequire(value);
  // Only objects that are likely to reach another task are worth a name.
  if (isMadeByCall || (isFreshObject(value) && (index === 0 || info.isAsync || binding.isCaptured))) {
    context.reserve(init)(`${context.call('name')}${context.site(id, names)},`, ')');
  }
  const copied =
    value.type === 'LogicalExpression' && value.right.type === 'Literal' ? unwrapped(value.left) : value;
  if (isRead(copied)) noteCopy(context, id, visitRead(context, copied));
  else visit(context, init, id.name);
  return '';
}

function noteCopy({ bindings, body, table }: Context, id: Ast.Node, site: number | undefined): void {
  const binding = bindings.of.get(id);
  if (!binding || binding.isAssigned || site === undefined) return;
  if (table.sites[site].function === body.index && table.sites[site].step === body.step)
    body.copies.set(binding, site);
}

export function visitLoopTarget(context: Context, left: Ast.Node): void {
  visitDeclared(context, left.type === 'VariableDeclaration' ? left.declarations[0].id : left);
}

/** Gives probes for what a function's parameters take out of its arguments. They run as its body starts. */
export function visitParameters(context: Context, node: AnyFunction): string {
  // An arrow has no `arguments`, and a generator's body starts later.
  if (node.type === 'ArrowFunctionExpression' || node.generator) return '';
  const parameters = node.params.filter((each) => each.type !== 'Identifier' || each.name !== 'this');
  const probes = parameters.map((parameter, index) => {
    const pattern = parameter.type === 'AssignmentPattern' ? parameter.left : parameter;
    if (pattern.type !== 'ObjectPattern') return '';
    const step = context.body.beginStep(context.lineOf(pattern));
    forEachTarget(pattern, (target) => context.define(context.bindings.of.get(target)));
    const names = { label: `${context.body.info.name}(${index + 1})`, declared: context.lineOf(pattern) };
    const reads = keysOf(pattern).map(
      (key) =>
        `${context.call(key ? 'read' : 'readAll')}${context.site(pattern, { ...names, key })},arguments[${index}]);`,
    );
    return `${context.call('at')}${step});${reads.join('')}`;
  });
  return probes.join('');
}

function visitDeclared(context: Context, pattern: Ast.Node): void {
  forEachTarget(
    pattern,
    (target) =>
      target.type === 'Identifier'
        ? context.define(context.bindings.of.get(target))
        : visitUnobserved(context, target),
    (value) => visit(context, value),
  );
}

/** The properties that a pattern or literal names; undefined stands for the whole object. */
function keysOf(pattern: Ast.Node): (string | undefined)[] {
  if (pattern.type !== 'ObjectPattern' && pattern.type !== 'ObjectExpression') return [undefined];
  return [
    ...new Set(
      pattern.properties.map((property) => (property.type === 'Property' ? keyName(property) : undefined)),
    ),
  ];
}
