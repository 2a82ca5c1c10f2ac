/** Where a property of a class may be looked up. */
import { ownName } from './names';
import type { Project } from './project';
import type { Lookup, SourceFile } from './source-file';
import { chainOf, closest, isClass, isFunction, keyOf, kid, rootOf, type Tree } from './tree';

/** The language, Node or a test runner looks for these on any object that it is handed. */
const IMPLICIT =
  /^(constructor|toString|toLocaleString|valueOf|toJSON|then|next|return|throw|length|inspect|handleEvent|asymmetricMatch|write|end|pipe|destroy|on|once|emit)$/;
const ENUMERATING = /^(Object|Reflect|JSON)$/;

export function isImplicit(project: Project, file: SourceFile, owner: string, key: string): boolean {
  const definition = definitionOf(file, owner);
  const isOldStyleHeir = !isClass(definition) && /\binherits\s*\(|\.prototype\s*=/.test(file.text);
  return (
    IMPLICIT.test(key) || isOldStyleHeir || (!!definition && ancestorsOf(project, definition) === undefined)
  );
}

function definitionOf(file: SourceFile, name: string): Tree | undefined {
  const { id } = file.bindingAt(name, file.root);
  return id && (kid(id.parent, 'init') ?? id.parent!);
}

/** The classes that `heir` extends, found by name. Undefined if one of them is not in the project. */
function ancestorsOf(project: Project, heir: Tree, found: Tree[] = []): Tree[] | undefined {
  const parent = kid(heir, 'superClass');
  if (!parent) return found;
  const name = chainOf(parent).at(-1);
  const namesakes = name
    ? project
        .filesWith(`class ${name}`)
        .flatMap(({ classes }) => classes.filter((each) => ownName(each) === name))
    : [];
  const fresh = namesakes.filter((each) => !found.includes(each));
  found.push(...fresh);
  return namesakes.length > 0 && fresh.every((each) => ancestorsOf(project, each, found)) ? found : undefined;
}

export function mayInherit(project: Project, heir: Tree, key: string): boolean {
  if (key === 'constructor') return !!kid(heir, 'superClass');
  const defines = (ancestor: Tree): boolean =>
    kid(ancestor, 'body')!.kids.some((member) => keyOf(member) === key);
  return key in Object.prototype || (ancestorsOf(project, heir)?.some(defines) ?? true);
}

/** Expressions that name the property or may work its name out, and the functions that have its name. */
export function lookupsOf(
  project: Project,
  isWanted: (path: string) => boolean,
  home: SourceFile,
  owner: string,
  key: string,
): [SourceFile, Tree][] {
  const definition = definitionOf(home, owner);
  const ancestors = (definition && ancestorsOf(project, definition)) ?? [];
  return project.filesWith('', isWanted).flatMap((file) => {
    const isOwner = (tree: Tree): boolean =>
      chainOf(tree).includes(owner) ||
      (file === home && chainOf(tree)[0] === 'this') ||
      (tree.type === 'ThisExpression' && ancestors.includes(closest(tree, isClass)!));
    const lookups = [
      ...(file.properties.get(key) ?? []),
      ...file.computed.filter(
        (tree) => tree.type !== 'MemberExpression' || isOwner(tree.kids[0]) || calledIn(file).has(tree),
      ),
      ...file.probes.flatMap(({ tree, object }) => (isOwner(object) || calledIn(file).has(tree) ? tree : [])),
      ...(file.mentions.get(owner) ?? []).filter(isEnumerated),
      ...file.functions.filter((tree) => ownName(tree) === key),
    ];
    return lookups.map((tree): [SourceFile, Tree] => [file, tree]);
  });
}

const called = new WeakMap<SourceFile, Set<Tree>>();

/** The worked-out lookups whose result is called, and those in the same function that first ask if it is there. */
function calledIn(file: SourceFile): Set<Tree> {
  if (called.has(file)) return called.get(file)!;
  const members = file.computed
    .filter(({ type }) => type === 'MemberExpression')
    .map((tree): Lookup => ({ tree, object: tree.kids[0], key: tree.kids[1] }));
  const textOf = ({ start, end }: Tree): string => file.text.slice(start, end);
  const signOf = ({ tree, object, key }: Lookup): string =>
    `${closest(tree, isFunction)?.start} ${textOf(object)} ${textOf(key)}`;
  const signs = new Set(members.filter(({ tree }) => isCalled(file, tree)).map(signOf));
  const alike = [...members, ...file.probes].filter((each) => signs.has(signOf(each)));
  called.set(file, new Set(alike.map(({ tree }) => tree)));
  return called.get(file)!;
}

function isCalled(file: SourceFile, tree: Tree): boolean {
  const { role, parent } = tree;
  if (role === 'callee' || (role === 'object' && /^(call|apply|bind)$/.test(keyOf(parent) ?? '')))
    return true;
  if (/^(Logical|Chain|Conditional)Expression$/.test(parent!.type)) return isCalled(file, parent!);
  const id = role === 'init' && tree.type !== 'Identifier' ? parent!.kids[0] : undefined;
  return !!id?.name && file.bindingAt(id.name, id).mentions.some((mention) => isCalled(file, mention));
}

function isEnumerated(mention: Tree): boolean {
  const { role, parent } = keyOf(mention.parent) === 'prototype' ? mention.parent! : mention;
  if (parent!.type === 'SpreadElement' || (parent!.type === 'ForInStatement' && role === 'right'))
    return true;

  return role === 'arguments' && ENUMERATING.test(rootOf(parent!.kids[0]).name ?? '');
}

/** The constructor, or the factory, of the object whose method this is. */
export function makerOfThis(file: SourceFile, method: Tree): Tree | undefined {
  const owner = closest(
    method,
    (tree) => isClass(tree) || tree.type === 'ObjectExpression' || tree.type === 'AssignmentExpression',
  );
  if (isClass(owner)) {
    const isStatic = closest(method, ({ parent }) => parent?.type === 'ClassBody')?.raw.static;
    return isStatic
      ? undefined
      : kid(
          kid(owner, 'body')!.kids.find(({ raw }) => raw.kind === 'constructor'),
          'value',
        );
  }
  const [name, prototype] = owner?.type === 'AssignmentExpression' ? chainOf(owner.kids[0]) : [];
  const maker =
    name && prototype === 'prototype' ? file.bindingAt(name, method).id?.parent : closest(owner, isFunction);
  return [maker, kid(maker, 'init')].find(isFunction);
}
