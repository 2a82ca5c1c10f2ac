/** What people call the things that a file defines. */
import { sourceWords } from '../words';
import { declaredBy } from './source-file';
import { chainOf, closest, isClass, isFunction, keyOf, kid, type Tree } from './tree';

const isField = ({ type }: Tree): boolean => type === 'PropertyDefinition' || type === 'AccessorProperty';

/** The function, class or field that a statement, property or class member defines. */
export function definitionIn(tree: Tree | undefined): Tree | undefined {
  if (!tree) return undefined;
  if (isField(tree) || tree.type === 'FunctionDeclaration' || tree.type === 'ClassDeclaration') return tree;
  if (tree.type === 'VariableDeclaration')
    return tree.kids.length === 1 ? definitionIn(tree.kids[0]) : undefined;
  const value = tree.kids.find(({ role }) => /^(declaration|expression|init|value)$/.test(role));
  const inner = tree.type === 'AssignmentExpression' ? tree.kids[1] : value;
  return isFunction(inner) || isClass(inner) ? inner : definitionIn(inner);
}

/** The name that callers use: a variable's or a property's. */
export function ownName(definition: Tree): string | undefined {
  if (isField(definition)) return keyOf(definition);
  const { parent, role } = definition;
  if (role === 'value') return keyOf(parent);
  if (parent?.type === 'VariableDeclarator') return parent.kids[0].name;
  const assigned = parent?.type === 'AssignmentExpression' ? chainOf(parent.kids[0]).at(-1) : undefined;
  return (assigned === 'exports' ? undefined : assigned) ?? kid(definition, 'id')?.name;
}

/** Such as `parse` or `Parser.next`. */
export function qualifiedName(definition: Tree): string {
  const member = definition.role === 'value' ? definition.parent! : definition;
  const own = ownName(definition);
  if (member.parent?.type === 'ClassBody')
    return `${qualifiedName(member.parent.parent!)}.${own ?? '[computed]'}`;
  if (definition.parent?.type === 'AssignmentExpression') {
    const [root, middle] = chainOf(definition.parent.kids[0]);
    if (middle === 'prototype' && own !== middle) return `${root}.${own}`;
  }
  return own ?? (definition.parent?.type === 'ExportDefaultDeclaration' ? 'default' : '(anonymous)');
}

/** The function or field that an edit is counted to: the nearest with a name, or else the outermost. */
export function holderOf(tree: Tree): Tree | undefined {
  let outermost: Tree | undefined;
  for (let at = tree.parent; at; at = at.parent) {
    if (!isFunction(at) && !isField(at)) continue;
    if (ownName(at) !== undefined) return at;
    outermost = at;
  }
  return outermost;
}

export function functionName(holder: Tree): string {
  const name = qualifiedName(holder);
  const variable = name === '(anonymous)' && closest(holder, ({ type }) => type === 'VariableDeclarator');
  return (variable && variable.kids[0].name) || name;
}

/** The variable or property that module-level code sets, or else the code's own first words. */
export function moduleLevelName(tree: Tree, text: string): string {
  const part = closest(
    tree,
    ({ type, parent }) => type === 'VariableDeclarator' || type.endsWith('Specifier') || !parent?.parent,
  )!;
  const declared = declaredBy(part).map(({ name }) => name);
  if (declared.length > 0) return declared.join(', ');
  const assignment = kid(part, 'expression');
  return sourceWords(text, assignment?.type === 'AssignmentExpression' ? assignment.kids[0] : part);
}
