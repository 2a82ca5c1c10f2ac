/** A constant that gets another shape can make plain code throw as its module loads, as `limits.most` does. */
import { outermostDeferred } from './effects';
import { chainOf, isCall, kid, type Tree } from './tree';

/** What is in doubt about a changed value: nothing but its content, its parts, or that it is there at all. */
export type Doubt = 'content' | 'parts' | 'presence';

const NEEDS_OBJECT = /^(Object\.(?!freeze)|Array|Buffer)|(Map|Set|Array)$/;
const MAKES_PRIMITIVE = /^(Binary|Unary)Expression$|^TemplateLiteral$/;
const HOLDS = /^((Object|Array)Expression|ClassBody)$/;

/** The doubt about an edit's own place. */
export function doubtOfEdit(tree: Tree | undefined, other: Tree | undefined): Doubt {
  if (tree?.role === 'superClass' && tree.name && other?.name) return 'parts';
  const isPlain = (each: Tree | undefined): boolean =>
    each?.type === 'Literal' &&
    each.raw.value !== null &&
    each.role !== 'source' &&
    each.parent!.kids[0].name !== 'require';
  return isPlain(tree) && isPlain(other) && typeof tree!.raw.value === typeof other!.raw.value
    ? 'content'
    : 'presence';
}

/** Follows the value of `tree` to the variable or export that gets it. Undefined if a step on the way may throw. */
export function doubtAfter(tree: Tree, start: Doubt): Doubt | undefined {
  if (outermostDeferred(tree)) return 'content';
  let doubt = start;
  for (let at = tree; at.parent && !/Statement$|Declaration$/.test(at.type); at = at.parent) {
    const { parent, role } = at;
    const pattern = role === 'init' && parent.kids[0].type.endsWith('Pattern') ? parent.kids[0] : undefined;
    if (doubt === 'presence' && (pattern || needsPresence(at))) return undefined;
    if (pattern && doubt === 'parts') return isNested(pattern) ? undefined : 'presence';
    if (role === 'object' && parent.role !== 'callee') doubt = doubt === 'content' ? doubt : 'presence';
    else if (
      role === 'property' ||
      role === 'test' ||
      (role === 'left' && parent.type === 'LogicalExpression' && doubt !== 'content')
    )
      doubt = 'presence';
    else if (MAKES_PRIMITIVE.test(parent.type)) doubt = 'content';
    else if (isCall(parent)) doubt = parent.kids[0].name === 'require' ? doubt : 'parts';
    else if (HOLDS.test(parent.type) && doubt === 'presence' && !listsExports(parent)) doubt = 'parts';
  }
  return doubt;
}

function needsPresence({ role, parent }: Tree): boolean {
  if (role === 'object') return !parent!.raw.optional;
  if (role === 'arguments') return NEEDS_OBJECT.test(chainOf(parent!.kids[0]).join('.'));
  if (role === 'right') return /^in(stanceof)?$/.test(String(parent!.raw.operator));
  return role === 'superClass' || (parent!.type === 'SpreadElement' && parent!.role !== 'properties');
}

function isNested(pattern: Tree): boolean {
  return pattern.kids.some((part) => {
    const target = kid(part, 'value') ?? part;
    return /^(Object|Array)Pattern$/.test((kid(target, 'left') ?? target).type);
  });
}

/** Each of its properties is followed as an export of its own. */
function listsExports({ role, parent }: Tree): boolean {
  return role === 'right' && chainOf(parent!.kids[0]).at(-1) === 'exports';
}
