/** The ways in which code leaves a value behind for later calls. */
import type { SourceFile } from './source-file';
import { isHookCall } from './test-calls';
import {
  chainOf,
  closest,
  contains,
  isFunction,
  keyOf,
  kid,
  kidsOf,
  rootOf,
  stringIn,
  type Tree,
} from './tree';

const MUTATING =
  /^(set|add|push|unshift|pop|shift|splice|delete|clear|sort|reverse|fill|put|insert|on|once|off|(add|remove)(All)?Listeners?)$/;
const AT_ONCE = /^(forEach|each|map|flatMap|filter|reduce|some|every|find|replace)$/;
const DEFINING = /^(Object|Reflect)\.(assign|set|definePropert(y|ies))$/;
export const CACHING = /memo|once|lazy|cache/i;

/** What an action writes to. */
export function targetsOf(action: Tree): Tree[] {
  const partsOf = (target: Tree): Tree[] => {
    if (/^(Array|Object)Pattern$/.test(target.type)) return target.kids.flatMap(partsOf);
    if (/^(AssignmentPattern|RestElement)$/.test(target.type)) return partsOf(target.kids[0]);
    return target.type === 'Property' ? partsOf(kid(target, 'value')!) : [target];
  };
  const target = targetOf(action);
  return target ? partsOf(target) : [];
}

/** The property of `this` that a target is, or lies in. */
export function fieldOf(target: Tree): string | undefined {
  const [root, key] = chainOf(target);
  return root === 'this' ? key : undefined;
}

/** True if a function writes into the object that it gets as its nth argument. */
export function fillsArgument(file: SourceFile, callee: Tree, nth: number): boolean {
  const parameter = kidsOf(callee, 'params')[nth];
  const id = parameter?.type === 'AssignmentPattern' ? parameter.kids[0] : parameter;
  if (!id?.name) return false;
  return file.bindingAt(id.name, id).mentions.some((mention) => {
    const action = closest(mention.parent, ({ type }) => type !== 'MemberExpression')!;
    const isInto = (target: Tree): boolean =>
      rootOf(target) === mention && (target !== mention || action.type === 'CallExpression');
    return /^(Call|Assignment|Update)Expression$/.test(action.type) && targetsOf(action).some(isInto);
  });
}

function targetOf(action: Tree): Tree | undefined {
  if (action.type === 'ImportExpression') return undefined;
  const [first, second] = action.kids;
  if (action.type !== 'CallExpression') return keyOf(first) === 'lastIndex' ? undefined : first;
  if (first.type !== 'MemberExpression') return undefined;
  if (DEFINING.test(chainOf(first).join('.'))) return second;
  return MUTATING.test(keyOf(first) ?? '') ? first.kids[0] : undefined;
}

/** What a variable was taken from, as in `const { sizes } = registry` or `(cache = known) => ...`. */
export function sourceOfAlias(id: Tree | undefined): Tree | undefined {
  if (id?.role === 'left') return id.parent!.kids[1];
  const declarator = closest(id, (tree) => tree.type === 'VariableDeclarator' || isFunction(tree));
  let source = kid(declarator, 'init');
  // As in `const row = (table[key] ??= {})` and `const list = lists.get(key) ?? []`.
  while (source && /^(Logical|Assignment)Expression$/.test(source.type)) source = source.kids[0];
  return source?.type === 'CallExpression' && keyOf(source.kids[0]) === 'get'
    ? source.kids[0].kids[0]
    : source;
}

export function isResetByHook(mention: Tree): boolean {
  return (
    mention.role === 'left' &&
    /Each$/.test(chainOf(closest(mention, isHookCall)?.kids[0] ?? mention).at(-1) ?? '')
  );
}

/** The callback of a `forEach`, say, is part of the call that it stands in. */
export function hostOf(writer: Tree): Tree {
  const isAtOnce = writer.role === 'arguments' && AT_ONCE.test(chainOf(writer.parent!.kids[0]).at(-1) ?? '');
  const around = isAtOnce && closest(writer.parent, isFunction);
  return around ? hostOf(around) : writer;
}

export function exportsContainer(text = ''): boolean {
  const value = /(?:module\.exports\s*=|export default|export =)\s*(\[|\w+)/.exec(text)?.[1];
  if (value === '[' || value === 'new') return true;
  return !!value && new RegExp(`\\b${value}\\s*(:.*)?=\\s*(new |\\[)`).test(text);
}

export function isContainer(id: Tree): boolean {
  return /^(Array|Object|New)Expression$/.test(kid(id.parent, 'init')?.type ?? '');
}

/** The property that a function fills in after looking whether it is there, as in `this.table ??= build()`. */
export function lazyKey(file: SourceFile, writer: Tree, action: Tree, target: Tree): string | undefined {
  const [root, ...steps] = chainOf(target);
  if (writer.parent!.raw.kind === 'constructor' || (steps.length === 0 && action.type !== 'CallExpression'))
    return undefined;
  if (writer.parent!.raw.kind === 'get') return steps[0] ?? stringIn(action.kids[2]) ?? keyOf(writer.parent);
  if (CACHING.test(root ?? '')) return root;
  const key = steps.findLast((step) => step !== undefined);
  if (key === undefined || !mayOutliveCall(file, rootOf(target), action)) return undefined;
  if (/^(\?\?|\|\|)=$/.test(String(action.raw.operator))) return key;
  const isLook = (read: Tree): boolean =>
    contains(writer, read) &&
    read.start !== target.start &&
    read.start < action.end &&
    (read.type === 'Property' || chainOf(read)[0] === root) &&
    isTested(file, read);
  return file.properties.get(key)?.some(isLook) ? key : undefined;
}

/** `this` may, and so may what is taken from it; a parameter counts if it is given the result of a call. */
function mayOutliveCall(file: SourceFile, root: Tree, action: Tree): boolean {
  const id = root.name === undefined ? undefined : file.bindingAt(root.name, root).id;
  const init = kid(id?.parent, 'init');
  if (!id || init) return chainOf(init ?? root)[0] === 'this';
  return action.kids.slice(1).some(({ type }) => type === 'CallExpression' || type === 'AwaitExpression');
}

/** True if the value decides something, at once or through a variable. */
function isTested(file: SourceFile, read: Tree): boolean {
  const use = closest(
    read,
    ({ role, parent }) =>
      role === 'test' ||
      role === 'init' ||
      isFunction(parent) ||
      /^LogicalExpression$|Statement$|^Program$/.test(parent!.type),
  )!;
  if (use.role !== 'init') return use.role === 'test' || use.parent!.type === 'LogicalExpression';
  const id = use.parent!.kids[0];
  return (
    read.type !== 'Identifier' &&
    !!id.name &&
    file.bindingAt(id.name, id).mentions.some((each) => isTested(file, each))
  );
}
