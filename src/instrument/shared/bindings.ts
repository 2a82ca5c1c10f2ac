/** Resolves each name to its declaration, and finds the variables that two calls can both reach. */
import { posix } from 'node:path';
import type * as Ast from 'oxc-parser';
import { childrenOf, forEachBoundName, unwrapped } from '../../syntax/ast';

export interface Binding {
  name: string;
  kind: 'var' | 'let' | 'parameter' | 'constant' | 'loop';
  /** Offset of the declaration. */
  at: number;
  /** The function, or the program. */
  owner: Ast.Node;
  /** The block that makes it anew on each run, unless that is the owner's body. */
  block?: Ast.Node;
  init?: Ast.Node;
  isCaptured?: boolean;
  isAssigned?: boolean;
  exportedAs?: string;
  importedFrom?: { source: string; name: string };
}

interface Scope {
  names: Map<string, Binding>;
  parent?: Scope;
  owner: Ast.Node;
  block?: Ast.Node;
  holdsVars: boolean;
}

export interface Bindings {
  /** For each identifier that uses or declares a variable of this file. */
  of: Map<Ast.Node, Binding>;
  all: Binding[];
}

export function isFunction(node: Ast.Node): node is Ast.Function | Ast.ArrowFunctionExpression {
  return /^(Function(Declaration|Expression)|ArrowFunctionExpression)$/.test(node.type);
}

/** The children that run: no types, labels or fixed property names. */
export function runningChildren(node: Ast.Node): Ast.Node[] {
  if ('declare' in node && node.declare) return [];
  if (unwrapped(node) !== node) return [unwrapped(node)];
  if (/^(Import(Declaration|Attribute)|ExportAll|Break|Continue|MetaProperty)/.test(node.type)) return [];
  if (node.type === 'LabeledStatement') return [node.body];
  const fixedName =
    'computed' in node && !node.computed && ('key' in node ? node.key : 'property' in node && node.property);
  return childrenOf(node).filter(
    (child) =>
      (child !== fixedName || ('value' in node && node.value === child)) &&
      (!child.type.startsWith('TS') ||
        unwrapped(child) !== child ||
        /^TS(Module|ParameterProperty|ExportAssignment)/.test(child.type)),
  );
}

/** State that outlives a call: a variable that inner functions or other modules see, and that can change. */
export function isTracked({ kind, owner, init, isCaptured, isAssigned, exportedAs }: Binding): boolean {
  if (kind === 'constant' || kind === 'loop' || (!isCaptured && !exportedAs)) return false;
  return !!isAssigned || (owner.type === 'Program' && init?.type === 'Literal');
}

export function resolveBindings(program: Ast.Program): Bindings {
  const bindings: Bindings = { of: new Map(), all: [] };
  const references: { node: Ast.Node & { name: string }; scope: Scope }[] = [];
  const assigned = new Set<Ast.Node>();
  const exported = new Map<Ast.Node, string>();

  const declare = (
    scope: Scope,
    pattern: Ast.Node | null,
    kind: Binding['kind'],
    more: Partial<Binding> = {},
  ): void =>
    forEachBoundName(pattern, (name) => {
      const known = scope.names.get(name);
      if (known) return void (known.isAssigned ||= !!more.init);
      const binding = { name, kind, at: pattern!.start, owner: scope.owner, block: scope.block, ...more };
      scope.names.set(name, binding);
      bindings.all.push(binding);
    });

  const visit = (node: Ast.Node, outer: Scope, parent?: Ast.Node): void => {
    const open = (more: Partial<Scope>): Scope => ({
      ...outer,
      names: new Map(),
      parent: outer,
      holdsVars: false,
      ...more,
    });
    let scope = outer;
    if (isFunction(node)) {
      scope = open({ owner: node, block: undefined, holdsVars: true });
      for (const parameter of node.params) declare(scope, parameter, 'parameter');
      declare(node.type === 'FunctionDeclaration' ? outer : scope, node.id, 'constant');
    }
    switch (node.type) {
      case 'Identifier':
        references.push({ node, scope });
        break;
      case 'BlockStatement':
        if (!isFunction(parent!)) scope = open({ block: node });
        break;
      case 'StaticBlock':
      case 'TSModuleBlock':
        scope = open({ owner: node, block: undefined, holdsVars: true });
        break;
      case 'ForInStatement':
      case 'ForOfStatement':
        forEachTarget(node.left, (target) => assigned.add(target));
        scope = open({});
        break;
      case 'ForStatement':
      case 'SwitchStatement':
        scope = open({});
        break;
      case 'CatchClause':
        declare((scope = open({})), node.param, 'constant');
        break;
      case 'ClassExpression':
        declare((scope = open({})), node.id, 'constant');
        break;
      case 'ClassDeclaration':
        declare(scope, node.id, 'constant');
        break;
      case 'ImportDeclaration':
        for (const specifier of node.specifiers) {
          const name =
            specifier.type === 'ImportSpecifier' && 'name' in specifier.imported && specifier.imported.name;
          const source = node.source.value;
          declare(
            scope,
            specifier.local,
            'constant',
            name && source.startsWith('.') ? { importedFrom: { source, name } } : {},
          );
        }
        break;
      case 'ExportNamedDeclaration':
        if (node.source) return;
        break;
      case 'ExportSpecifier':
        if ('name' in node.exported) exported.set(node.local, node.exported.name);
        return visit(node.local, scope);
      case 'VariableDeclaration': {
        if (node.declare) break;
        let home = scope;
        while (node.kind === 'var' && !home.holdsVars) home = home.parent!;
        const isLoop = parent!.type.startsWith('For');
        const kind = node.kind === 'var' ? 'var' : node.kind !== 'let' ? 'constant' : isLoop ? 'loop' : 'let';
        for (const { id, init } of node.declarations) {
          const exportedAs =
            parent!.type === 'ExportNamedDeclaration' && id.type === 'Identifier' ? id.name : undefined;
          declare(home, id, kind, { init: init ? unwrapped(init) : undefined, exportedAs });
        }
        break;
      }
      case 'AssignmentExpression':
      case 'UpdateExpression':
        forEachTarget('left' in node ? node.left : node.argument, (target) => assigned.add(target));
    }
    for (const child of runningChildren(node)) visit(child, scope, node);
  };
  visit(program, { names: new Map(), owner: program, holdsVars: true });

  for (const { node, scope } of references) {
    let home: Scope | undefined = scope;
    while (home && !home.names.has(node.name)) home = home.parent;
    const binding = home?.names.get(node.name);
    if (!binding) continue;
    bindings.of.set(node, binding);
    binding.isCaptured ||= binding.owner !== scope.owner;
    binding.isAssigned ||= assigned.has(node);
    binding.exportedAs ??= exported.get(node);
  }
  return bindings;
}

/** Visits the names and members that a pattern assigns to, and the defaults and computed keys within it. */
export function forEachTarget(
  pattern: Ast.Node | null,
  visit: (target: Ast.Node) => void,
  visitValue: (value: Ast.Node) => void = () => {},
): void {
  const node = pattern && unwrapped(pattern);
  const inner = (part: Ast.Node | null): void => forEachTarget(part, visit, visitValue);
  switch (node?.type) {
    case 'Identifier':
    case 'MemberExpression':
      return visit(node);
    case 'ObjectPattern':
      return node.properties.forEach(inner);
    case 'ArrayPattern':
      return node.elements.forEach(inner);
    case 'Property':
      if (node.computed) visitValue(node.key);
      return inner(node.value);
    case 'AssignmentPattern':
      inner(node.left);
      return visitValue(node.right);
    case 'RestElement':
      return inner(node.argument);
    default:
  }
}

/** Pairs an import with its export. The parts join to a module's path, spelled as a file or as an import. */
export function exportKey(parts: string[], name: string): string {
  const module = posix
    .resolve('/', ...parts)
    .replace(/\.[cm]?[jt]sx?$/, '')
    .replace(/\/(index)?$/, '');
  return `${module}#${name}`;
}
