/** Inert code only makes values: as its module loads, it neither throws nor touches anything else. */
import { isMention, scopeDeclaredIn, type SourceFile } from './source-file';
import { chainOf, closest, isFunction, keyOf, rootOf, stringIn, type Tree } from './tree';

const PLAIN =
  /^(Literal|Hole|Template\w+|Property|SpreadElement|RestElement|\w+Pattern|(Object|Array|Binary|Logical|Conditional|Sequence|Chain|This|Function|ArrowFunction|Class)Expression|MetaProperty|PrivateIdentifier|ClassBody|\w+Definition|TSEnum\w+)$/;
const WITHOUT_LOOKUP =
  /^(Literal|Template\w+|Property|(Object|Array|Unary|Binary|Logical|Conditional)Expression|(Block|Return|If)Statement)$/;
const PURE_GLOBAL =
  /^(Object\.(freeze|keys|values|entries|fromEntries|create)|(Math|Number|Symbol|String)(\.\w+)?|Array(\.(from|of|isArray))?|JSON\.stringify|Buffer\.from|Boolean|parseInt|parseFloat|Date|(Weak)?(Map|Set)|\w*Error|(Uint|Int|Float)\d+Array)$/;
const PURE_METHOD =
  /^(join|split|slice|concat|trim|includes|indexOf|toUpperCase|toLowerCase|map|filter|flat|flatMap|bind)$/;
const CALLS_BACK = /^(map|filter|flatMap|from)$/;
/** The names that CommonJS and the test runners give every file. */
const PROVIDED = /^(module|exports|require|__dirname|__filename|jest|vi|expect)$/;

/** The specifier of a `require` with a literal argument. */
export function requiredBy(tree: Tree): string | undefined {
  return tree.type === 'CallExpression' && tree.kids[0].name === 'require'
    ? stringIn(tree.kids[1])
    : undefined;
}

/** Judges one step, given that its parts are inert. Modules that it requires are judged apart. */
export function isInertStep(file: SourceFile, tree: Tree): boolean {
  const isGlobal = (root: Tree): boolean => !!root.name && !file.bindingAt(root.name, root).id;
  switch (tree.type) {
    case 'Identifier':
      return isReady(file, tree);
    case 'UnaryExpression':
      return tree.raw.operator !== 'delete';
    case 'MemberExpression': {
      // One step from a variable is taken on trust; further steps meet values that may now be missing.
      const steps = chainOf(tree).filter((key) => key !== 'prototype');
      return steps.length <= 2 || isGlobal(rootOf(tree));
    }
    case 'CallExpression':
    case 'NewExpression': {
      const callee = tree.kids[0];
      if (requiredBy(tree) !== undefined) return true;
      if (
        CALLS_BACK.test(keyOf(callee) ?? '') &&
        !tree.kids.slice(keyOf(callee) === 'from' ? 2 : 1).every((each) => takesAnything(file, each))
      )
        return false;
      if (isGlobal(rootOf(callee))) return PURE_GLOBAL.test(chainOf(callee).join('.'));
      return callee.type === 'MemberExpression' && PURE_METHOD.test(keyOf(callee) ?? '');
    }
    case 'Literal':
      return !tree.raw.regex || tree.raw.value !== null;
    default:
      return PLAIN.test(tree.type);
  }
}

/** True of a callback that neither throws nor touches anything, whatever it is given. */
function takesAnything(file: SourceFile, callback: Tree): boolean {
  if (!isFunction(callback)) return /^(String|Number|Boolean)$/.test(callback.name ?? '');
  const isPlain = (tree: Tree): boolean =>
    (tree.type === 'Identifier' ? isReady(file, tree) : WITHOUT_LOOKUP.test(tree.type)) &&
    tree.kids.every(isPlain);
  return callback.kids.every(isPlain);
}

/** Judges all of an expression that runs at once, and adds what it requires to `loads`. */
export function isInert(file: SourceFile, tree: Tree, loads: string[]): boolean {
  if (isFunction(tree) || (tree.type === 'PropertyDefinition' && !tree.raw.static && !tree.raw.computed))
    return true;
  const required = requiredBy(tree);
  if (required !== undefined) loads.push(required);
  return isInertStep(file, tree) && tree.kids.every((each) => isInert(file, each, loads));
}

/** False if the name is missing, or is declared further down. */
export function isReady(file: SourceFile, id: Tree): boolean {
  const name = id.name!;
  if (scopeDeclaredIn(id) || !isMention(id)) return true;
  const declared = file.bindingAt(name, id).id;
  if (!declared) return name in globalThis || PROVIDED.test(name);
  const declaration = closest(declared, ({ type }) => type.endsWith('Declaration'));
  const isHoisted = /^(Function|Import)/.test(declaration?.type ?? '') || declaration?.raw.kind === 'var';
  return isHoisted || declared.start < id.start;
}
