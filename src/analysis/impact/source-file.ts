/** One parsed file, with where each of its variables and property names is used. */
import { addTo } from '../../common/group-by';
import { parse } from '../../syntax/parse';
import { buildTree, closest, isClass, isFunction, keyOf, kid, stringIn, type Tree } from './tree';

export interface Binding {
  name: string;
  /** The identifier that declares it; none for a global. */
  id: Tree | undefined;
  scope: Tree;
  mentions: Tree[];
}

export interface Lookup {
  tree: Tree;
  object: Tree;
  key: Tree;
}

const BLOCK_SCOPES = new Set([
  'BlockStatement',
  'ForStatement',
  'ForInStatement',
  'ForOfStatement',
  'SwitchStatement',
  'CatchClause',
  'ClassExpression',
]);
const NO_VARIABLE_ROLES = new Set(['label', 'imported', 'exported', 'meta']);

export class SourceFile {
  readonly root: Tree;
  /** Every identifier that reads or writes a variable, by name. */
  readonly mentions = new Map<string, Tree[]>();
  /** Member expressions, destructuring properties and strings, by the property that they name. */
  readonly properties = new Map<string, Tree[]>();
  /** Member expressions whose property is worked out. */
  readonly computed: Tree[] = [];
  /** By imported name, the local ones. */
  readonly renames = new Map<string | undefined, string[]>();
  readonly functions: Tree[] = [];
  readonly classes: Tree[] = [];
  /** Calls, assignments, updates and deletions. */
  readonly actions: Tree[] = [];
  /** As in `name in object` and `Reflect.has(object, name)`, where the name is worked out. */
  readonly probes: Lookup[] = [];
  readonly elements: Tree[] = [];
  /** What stops the file from loading though it parses, such as a name that is declared twice. */
  earlyErrors = 0;
  private readonly scopes = new Map<Tree, Map<string, Binding>>();
  private readonly resolved = new Set<string>();

  /** Throws if the text does not parse. */
  constructor(
    readonly path: string,
    readonly text: string,
  ) {
    this.root = buildTree(parse(text, path).program);
    this.index(this.root);
    if (/\.[cm]?tsx?$/.test(path)) this.dropTypeImports();
  }

  /** What `name` means at `place`, with all of that variable's mentions. */
  bindingAt(name: string, place: Tree): Binding {
    if (!this.resolved.has(name)) {
      this.resolved.add(name);
      for (const mention of this.mentions.get(name) ?? []) this.lookUp(name, mention).mentions.push(mention);
    }
    return this.lookUp(name, place);
  }

  /** JSX calls a factory without naming it. */
  makesElementsWith(name: string): boolean {
    if (this.elements.length === 0) return false;
    const chosen = [...this.text.matchAll(/@jsx(?:Frag)?\s+([\w$]+)/g)].map((match) => match[1]);
    return /^(React|h|Fragment)$/.test(name) || chosen.includes(name);
  }

  private lookUp(name: string, place: Tree): Binding {
    for (let scope: Tree | undefined = place; scope; scope = scope.parent) {
      const binding = this.scopes.get(scope)?.get(name);
      if (binding) return binding;
    }
    return this.declare(name, undefined, this.root);
  }

  private declare(name: string, id: Tree | undefined, scope: Tree): Binding {
    let bindings = this.scopes.get(scope);
    if (!bindings) this.scopes.set(scope, (bindings = new Map()));
    const earlier = bindings.get(name)?.id;
    if (id && earlier && (isLexical(id) || isLexical(earlier))) this.earlyErrors++;
    if (!bindings.has(name)) bindings.set(name, { name, id, scope, mentions: [] });
    return bindings.get(name)!;
  }

  private index(tree: Tree): void {
    switch (tree.type) {
      case 'Identifier':
      case 'JSXIdentifier': {
        const scope = scopeDeclaredIn(tree);
        if (scope) this.declare(tree.name!, tree, scope);
        else if (isMention(tree)) addTo(this.mentions, tree.name!, tree);
        break;
      }
      case 'MemberExpression':
      case 'Property': {
        if (tree.parent!.type === 'ObjectExpression') break;
        const key = keyOf(tree);
        if (key === undefined) this.computed.push(tree);
        else addTo(this.properties, key, tree);
        break;
      }
      case 'ImportSpecifier':
        addTo(this.renames, tree.kids[0].name, tree.kids[1].name!);
        break;
      case 'Literal': {
        const text = stringIn(tree);
        if (text && /^[\w$]+$/.test(text)) addTo(this.properties, text, tree);
        if (tree.raw.regex && tree.raw.value === null) this.earlyErrors++;
        break;
      }
      case 'BreakStatement':
      case 'ContinueStatement':
        if (!hasTarget(tree)) this.earlyErrors++;
        break;
      case 'PrivateIdentifier':
        if (tree.role !== 'key' && !isDeclaredPrivate(tree)) this.earlyErrors++;
        break;
      case 'JSXElement':
      case 'JSXFragment':
        this.elements.push(tree);
        break;
      case 'BinaryExpression':
        if (tree.raw.operator === 'in') this.addProbe(tree, tree.kids[1], tree.kids[0]);
        break;
      case 'CallExpression':
        if (tree.kids[0].kids[0]?.name === 'Reflect' && /^(has|get)$/.test(keyOf(tree.kids[0]) ?? ''))
          this.addProbe(tree, tree.kids[1], tree.kids[2]);
        this.actions.push(tree);
        break;
      case 'ImportExpression':
      case 'AssignmentExpression':
      case 'UpdateExpression':
        this.actions.push(tree);
        break;
      default:
        if (isFunction(tree)) this.functions.push(tree);
        else if (isClass(tree)) this.classes.push(tree);
        else if (tree.raw.operator === 'delete') this.actions.push(tree);
    }
    for (const each of tree.kids) this.index(each);
  }

  private addProbe(tree: Tree, object: Tree, key: Tree | undefined): void {
    if (key && stringIn(key) === undefined) this.probes.push({ tree, object, key });
  }

  /** TypeScript erases imports that no value needs. */
  private dropTypeImports(): void {
    const isUsed = ({ role, raw }: Tree): boolean => {
      const name = (raw.local as { name: string } | undefined)?.name;
      return role !== 'specifiers' || this.mentions.has(name!) || this.makesElementsWith(name!);
    };
    this.root.kids = this.root.kids.filter((statement) => {
      if (statement.type !== 'ImportDeclaration') return true;
      statement.kids = statement.kids.filter(isUsed);
      return (statement.raw.specifiers as unknown[]).length === 0 || statement.kids[0].role === 'specifiers';
    });
  }
}

function hasTarget(jump: Tree): boolean {
  const label = kid(jump, 'label')?.name;
  const isTarget = ({ type, kids }: Tree): boolean =>
    label === undefined
      ? /^(For|While|DoWhile)/.test(type) || (type === 'SwitchStatement' && jump.type === 'BreakStatement')
      : type === 'LabeledStatement' && kids[0].name === label;
  const found = closest(jump, (tree) => isFunction(tree) || isTarget(tree));
  return !!found && !isFunction(found);
}

function isDeclaredPrivate(use: Tree): boolean {
  return !!closest(
    use,
    ({ type, kids }) => type === 'ClassBody' && kids.some((each) => keyOf(each) === use.name),
  );
}

function isLexical(id: Tree): boolean {
  const declaration = closest(id.parent, (tree) => isFunction(tree) || tree.type.endsWith('Declaration'));
  if (declaration?.type !== 'FunctionDeclaration')
    return (
      /^(Class|Import)/.test(declaration?.type ?? '') || /^(let|const)$/.test(String(declaration?.raw.kind))
    );
  const scope = scopeDeclaredIn(id)!;
  return scope.raw.sourceType === 'module';
}

export function isMention({ role, parent, type, name }: Tree): boolean {
  if (role === 'key' || role === 'property') return parent!.raw.computed === true;
  if (type === 'JSXIdentifier')
    return role === 'object' || (parent!.type !== 'JSXAttribute' && /^[A-Z]/.test(name!));
  if (parent!.type === 'ExportSpecifier' && parent!.parent!.raw.source) return false;
  return !NO_VARIABLE_ROLES.has(role) && parent!.type !== 'TSEnumMember';
}

/** If the identifier declares a variable, the scope that gets it. */
export function scopeDeclaredIn(id: Tree): Tree | undefined {
  let pattern = id;
  while (isInPattern(pattern)) pattern = pattern.parent!;
  const holder = pattern.parent!;
  const isWhole = (tree: Tree): boolean => isFunction(tree) || !tree.parent;
  const isBlock = (tree: Tree): boolean =>
    isWhole(tree) || (BLOCK_SCOPES.has(tree.type) && !isFunction(tree.parent));
  if (pattern.role === 'params' || pattern.role === 'param') return holder;
  if (pattern.role === 'local') return holder.type.startsWith('Import') ? holder.parent!.parent : undefined;
  if (pattern.role !== 'id' || holder.type === 'TSEnumMember') return undefined;
  if (holder.type.endsWith('Expression')) return holder;
  // In sloppy code, a function in a block is visible outside it too.
  const isHoisted = holder.type === 'FunctionDeclaration' || holder.parent!.raw.kind === 'var';
  return closest(holder.parent, isHoisted ? isWhole : isBlock);
}

function isInPattern({ role, parent }: Tree): boolean {
  switch (parent?.type) {
    case 'ArrayPattern':
    case 'ObjectPattern':
    case 'RestElement':
    case 'TSParameterProperty':
      return role !== 'decorators';
    case 'AssignmentPattern':
      return role === 'left';
    case 'Property':
      return role === 'value' && parent.parent!.type === 'ObjectPattern';
    default:
      return false;
  }
}

/** The identifiers in `tree` that declare variables which are visible outside it. */
export function declaredBy(tree: Tree): Tree[] {
  if (tree.type === 'Identifier') return scopeDeclaredIn(tree) ? [tree] : [];
  const isOutside = (id: Tree): boolean => !closest(scopeDeclaredIn(id), (scope) => scope === tree);
  const isClosed = isFunction(tree) || tree.type.startsWith('Class');
  return tree.kids
    .filter(({ role }) => !isClosed || role === 'id')
    .flatMap(declaredBy)
    .filter(isOutside);
}
