/**
 * Proves that a file loads without throwing, whatever values its code works out. It knows few forms: arithmetic,
 * branches and loops, a file's own containers, calls of its own functions, and the declaring of tests.
 */
import { isBuiltin } from 'node:module';
import { isSuiteBody } from './effects';
import { isReady, requiredBy } from './inert';
import type { Project } from './project';
import type { SourceFile } from './source-file';
import { isHookCall, isSuiteCall, isTestCall, titleOf } from './test-calls';
import { chainOf, closest, isFunction, keyOf, kid, kidsOf, stringIn, type Tree } from './tree';

const NEVER_THROWS =
  /^(Program|Template\w+|Property|ClassBody|MethodDefinition|PrivateIdentifier|(Object|Array|Unary|Update|Logical|Conditional|Assignment|Sequence)Expression|(Block|Expression|If|For|While|Return|Break|Continue)Statement|Variable(Declaration|Declarator)|(Import|Export)\w*(Declaration|Specifier))$/;
const HARMLESS_CALL =
  /^(Math\.(abs|ceil|floor|max|min|pow|round|sqrt|trunc)|console\.(log|info|warn|error)|Number|String|Boolean)$/;
const ALWAYS_THERE = /^(module\.exports|((module\.)?exports|process\.env|Math)\.\w+)$/;
const ADDS_TO: Record<string, string> = { push: 'Array', set: 'Map', add: 'Set' };

export function loadsSurely(project: Project, path: string): boolean {
  const file = project.file(path);
  const isFound = (specifier: string): boolean =>
    isBuiltin(specifier) ||
    project.version.paths.has(project.resolve(path, specifier) ?? '') ||
    project.version.isInstalled(specifier);
  return !!file && new Proof(file, isFound).holdsFor(file.root);
}

class Proof {
  /** The calls that have led to the code in hand, outermost first. */
  private readonly calls: Tree[] = [];

  constructor(
    private readonly file: SourceFile,
    private readonly isFound: (specifier: string) => boolean,
  ) {}

  readonly holdsFor = (tree: Tree): boolean => {
    const { type, kids, raw, role } = tree;
    if (isFunction(tree)) return !isSuiteBody(tree) || this.holdsFor(kid(tree, 'body')!);
    switch (type) {
      case 'Identifier':
        return this.isSet(tree);
      case 'Literal':
        return role === 'source'
          ? this.isFound(stringIn(tree)!)
          : !raw.bigint && (!raw.regex || raw.value !== null);
      case 'BinaryExpression':
        return !/^in/.test(String(raw.operator)) && kids.every(this.holdsFor);
      case 'MemberExpression':
        if (ALWAYS_THERE.test(chainOf(tree).join('.'))) return true;
        return (
          !!this.containerOf(kids[0]) &&
          (role !== 'left' || keyOf(tree) !== 'length') &&
          kids.every(this.holdsFor)
        );
      case 'ObjectPattern':
        return requiredBy(kid(tree.parent, 'init') ?? tree) !== undefined && kids.every(this.holdsFor);
      case 'ClassDeclaration':
        return !kid(tree, 'superClass') && kids.every(this.holdsFor);
      case 'NewExpression':
        return kids.length === 1 && /^(Weak)?(Map|Set)$/.test(kids[0].name ?? '');
      case 'CallExpression':
        return kidsOf(tree, 'arguments').every(this.holdsFor) && this.holdsForCall(tree);
      default:
        return NEVER_THROWS.test(type) && kids.every(this.holdsFor);
    }
  };

  private holdsForCall(call: Tree): boolean {
    const [callee] = call.kids;
    const required = requiredBy(call);
    if (required !== undefined) return this.isFound(required);
    const isGlobal = !!callee.name && !this.file.bindingAt(callee.name, callee).id;
    if (isSuiteCall(call) || isTestCall(call))
      return isGlobal && titleOf(call) !== undefined && isFunction(call.kids.at(-1));
    if (isHookCall(call)) return isGlobal;
    if (callee.type === 'MemberExpression' && this.containerOf(callee.kids[0]))
      return ADDS_TO[keyOf(callee) ?? ''] === this.containerOf(callee.kids[0]) && this.holdsFor(callee);
    const id = callee.name === undefined ? undefined : this.constantOf(callee);
    const called = kid(id?.parent, 'init') ?? id?.parent;
    if (!called) return HARMLESS_CALL.test(chainOf(callee).join('.'));
    if (!isFunction(called) || called.raw.async || this.calls.includes(call) || !this.isSet(callee))
      return false;
    this.calls.push(call);
    const holds = called.kids.every(this.holdsFor);
    this.calls.pop();
    return holds;
  }

  /** A variable is there by the time that the outermost call is made, and a constant is not assigned to. */
  private isSet(name: Tree): boolean {
    const { id, scope } = this.file.bindingAt(name.name!, name);
    const isWritten =
      (name.role === 'left' && name.parent!.type === 'AssignmentExpression') ||
      name.parent!.type === 'UpdateExpression';
    if (isWritten && !/^(let|var)$/.test(String(id?.parent!.parent!.raw.kind)) && id?.role !== 'params')
      return false;
    const [outermost] = this.calls;
    const isOuter = id && outermost && closest(scope, isFunction) === closest(outermost, isFunction);
    const isDeclaredLater = isOuter && id.start > outermost.start && !isFunction(id.parent);
    return !isDeclaredLater && isReady(this.file, name);
  }

  /** The identifier that declares it, if it is never assigned to. */
  private constantOf(name: Tree): Tree | undefined {
    const { id, mentions } = this.file.bindingAt(name.name!, name);
    const isAssigned = mentions.some(
      ({ role, parent }) => role === 'left' && parent!.type === 'AssignmentExpression',
    );
    return id?.role === 'id' && !isAssigned && id.parent!.parent!.raw.kind !== 'var' ? id : undefined;
  }

  private containerOf(name: Tree): string | undefined {
    const init = name.name === undefined ? undefined : kid(this.constantOf(name)?.parent, 'init');
    if (init?.type === 'NewExpression') return init.kids[0].name;
    // A getter or a setter is code that would run.
    const isPlain = init?.kids.every(({ raw }) => raw.kind !== 'get' && raw.kind !== 'set');
    return isPlain ? /^(Object|Array)Expression$/.exec(init!.type)?.[1] : undefined;
  }
}
