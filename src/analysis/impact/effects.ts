/** Where the value of code that runs as its file loads ends up. */
import { isInert, isInertStep } from './inert';
import { declaredBy, type SourceFile } from './source-file';
import {
  chainOf,
  closest,
  contains,
  isClass,
  isFunction,
  keyOf,
  kid,
  rootOf,
  stringIn,
  type Tree,
} from './tree';

/** An export that stands for all of them, as `module.exports` does. */
export const WHOLE = '*';

export type Effect =
  | { kind: 'variable'; name: string; place: Tree }
  | { kind: 'export'; key: string }
  /** One property of a class or function, or of its instances. */
  | { kind: 'member'; owner: Tree; key: string }
  | { kind: 'load'; specifier: string }
  /** It may throw, or change what we can't follow. */
  | { kind: 'anything' };

const ANYTHING: Effect[] = [{ kind: 'anything' }];
const BRANCHING = /^(Conditional|Logical)Expression$/;

/** With `isEdit`, `tree` is itself new or gone; otherwise it only gives another value. */
export function effectsOf(file: SourceFile, tree: Tree, isEdit: boolean): Effect[] {
  const effects: Effect[] = [];
  const loads: string[] = [];
  // In a function without probes, any difference makes it another function.
  const outermost = outermostDeferred(tree);
  let at = outermost ?? tree;
  if (isEdit && !outermost) {
    if (/Statement$|Declaration$|Declarator$/.test(at.type) && !isFunction(at))
      return effectsOfWhole(file, at);
    if (!at.type.endsWith('Specifier') && !isInert(file, at, loads)) return ANYTHING;
  }
  const done = (...last: Effect[]): Effect[] => [
    ...effects,
    ...last,
    ...loads.map((specifier): Effect => ({ kind: 'load', specifier })),
  ];

  for (let from = at; ; from = at, at = at.parent!) {
    if (at.type === 'AssignmentExpression') effects.push(...effectsOfAssignment(file, at, tree));
    else if (at.type === 'ExpressionStatement') return effects.length > 0 ? done() : ANYTHING;
    else if (at.type === 'ExportSpecifier')
      return done(...exportsOf(at), ...(isEdit ? loadOf(at.parent!) : []));
    else if (at.type === 'ExportDefaultDeclaration') return done({ kind: 'export', key: 'default' });
    else if (at.type === 'TSExportAssignment') return done({ kind: 'export', key: WHOLE });
    else if (kid(at, 'source')) {
      const part = from.role === 'specifiers' ? from : at;
      return done(...variablesOf(part), ...exportsOf(part), ...loadOf(at));
    } else if (at.type === 'VariableDeclarator' || at.type.endsWith('Declaration')) {
      const isPart = from.role === 'id' && from !== tree && at.type === 'VariableDeclarator';
      const part = isPart ? closest(tree, ({ parent }) => parent === from)! : at;
      if (isClass(at) && from.role === 'decorators') return ANYTHING;
      return done(...memberOrVariables(part, tree));
    } else if (at !== from && !at.type.endsWith('Specifier')) {
      if (!(BRANCHING.test(at.type) ? isInert(file, at, []) : isInertStep(file, at))) return ANYTHING;
      if (at.type === 'CallExpression' && at.kids[0].name === 'require') loads.push(stringIn(at.kids[1])!);
    }
    if (!at.parent) return ANYTHING;
  }
}

/** The effects of a statement that is added or deleted. */
function effectsOfWhole(file: SourceFile, statement: Tree): Effect[] {
  const { type, kids } = statement;
  if (kid(statement, 'source') || type === 'ExportNamedDeclaration' || type === 'VariableDeclaration') {
    const parts = kids.filter(
      ({ role }) => role !== 'attributes' && (role !== 'source' || kids.length === 1),
    );
    const effects = parts.flatMap((part) => effectsOf(file, part, true));
    return [...effects, ...loadOf(statement)];
  }
  if (!/^(ExpressionStatement|VariableDeclarator|(Class|TSEnum|ExportDefault)Declaration)$/.test(type))
    return ANYTHING;
  const last = kids.at(-1)!;
  let value = last;
  while (value.type === 'AssignmentExpression') value = value.kids[1];
  const loads: string[] = [];
  if (!kids.every((part) => part === last || isInert(file, part, loads))) return ANYTHING;
  return effectsOf(file, value, true);
}

/** The outermost function or instance field around `tree`, short of a test suite's callback. */
export function outermostDeferred(tree: Tree): Tree | undefined {
  let found: Tree | undefined;
  for (let at = tree.parent; at; at = at.parent) {
    if (isSuiteBody(at)) break;
    if (isFunction(at) || (at.type === 'PropertyDefinition' && !at.raw.static)) found = at;
  }
  return found;
}

export function isSuiteBody(tree: Tree): boolean {
  if (!isFunction(tree) || tree.role !== 'arguments') return false;
  return /^(describe|context|suite)$/.test(chainOf(tree.parent!.kids[0])[0] ?? '');
}

function variablesOf(tree: Tree): Effect[] {
  return declaredBy(tree).map((id) => ({ kind: 'variable', name: id.name!, place: id }));
}

/** A class's method stands for itself; anything else, for the variables that are declared. */
function memberOrVariables(declaration: Tree, tree: Tree): Effect[] {
  const definition = isClass(declaration) ? declaration : kid(declaration, 'init');
  const member = closest(tree, ({ parent }) => !!definition && parent?.parent === definition);
  const key =
    isClass(definition) && member?.type === 'MethodDefinition' && tree.role !== 'key' && keyOf(member);
  const owner = kid(declaration, 'id');
  if (key && owner?.name) return [{ kind: 'member', owner, key }];
  const isDefault = declaration.parent!.type === 'ExportDefaultDeclaration';
  return isDefault
    ? [...variablesOf(declaration), { kind: 'export', key: 'default' }]
    : variablesOf(declaration);
}

function exportsOf(tree: Tree): Effect[] {
  if (tree.type === 'ExportNamedDeclaration') return tree.kids.flatMap(exportsOf);
  if (!tree.type.startsWith('Export')) return [];
  const exported = kid(tree, 'exported');
  return [{ kind: 'export', key: exported?.name ?? stringIn(exported) ?? WHOLE }];
}

function loadOf(declaration: Tree): Effect[] {
  const specifier = stringIn(kid(declaration, 'source'));
  return specifier === undefined ? [] : [{ kind: 'load', specifier }];
}

function effectsOfAssignment(file: SourceFile, assignment: Tree, tree: Tree): Effect[] {
  const [target, value] = assignment.kids;
  const root = rootOf(target);
  const { name } = root;
  if (!name) return ANYTHING;
  const { id } = file.bindingAt(name, root);
  const init = id && kid(id.parent, 'init');
  const steps = chainOf(target).slice(1);

  const isExports = id ? !!init && /^(module\.)?exports$/.test(chainOf(init).join('.')) : name === 'exports';
  if (isExports || (!id && name === 'module' && steps.shift() === 'exports')) {
    const property = value.type === 'ObjectExpression' && value.kids.find((each) => contains(each, tree));
    const key = steps.length > 0 ? steps[0] : property && tree.role !== 'key' && keyOf(property);
    return [{ kind: 'export', key: key || WHOLE }];
  }
  if (!id) return ANYTHING;
  const variable: Effect[] = [{ kind: 'variable', name, place: root }];
  if (steps.length === 0) return variable;

  // Writing to an object that has another name somewhere can't be followed.
  let made = init ?? id.parent!;
  while (made.type === 'AssignmentExpression') made = made.kids[1];
  if (/^(Object|Array)Expression$/.test(made.type)) return variable;
  if (id.role !== 'id' || (!isFunction(made) && !isClass(made))) return ANYTHING;
  const key = steps[steps[0] === 'prototype' ? 1 : 0];
  return key ? [{ kind: 'member', owner: id, key }] : variable;
}

/** The exports under which a module-level variable's declaration offers it. */
export function exportedAs(file: SourceFile, id: Tree): string[] {
  const declaration = closest(
    id,
    ({ parent }) => !parent || /^(Program|Export\w+Declaration)$/.test(parent.type),
  );
  const keys: string[] = [];
  if (closest(id.parent!.parent, isFunction)) return keys;
  if (declaration?.parent?.type === 'ExportNamedDeclaration') keys.push(id.name!);
  if (declaration?.parent?.type === 'ExportDefaultDeclaration') keys.push('default');
  for (let value = kid(id.parent, 'init'); value?.type === 'AssignmentExpression'; value = value.kids[1]) {
    for (const effect of effectsOfAssignment(file, value, value))
      if (effect.kind === 'export') keys.push(effect.key);
  }
  return keys;
}
