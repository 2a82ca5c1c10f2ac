/** Syntax with all that can't change behaviour taken out: comments, layout, parentheses and types. */
import type * as Oxc from 'oxc-parser';
import type { Span } from '../../common/lines';

/** A node as the parser gave it. */
type Raw = Span & { type: string; [key: string]: unknown };

export interface Tree extends Span {
  type: string;
  /** The parent's field that holds it, such as `test` or `body`. */
  role: string;
  parent: Tree | undefined;
  kids: Tree[];
  /** Of an identifier, or of a key that is spelled out. */
  name: string | undefined;
  raw: Raw;
}

const TYPE_ROLE =
  /^(typeAnnotation|returnType|typeParameters|typeArguments|superTypeArguments|implements|hashbang)$/;
const TYPE_NODE =
  /^(TS(Interface|TypeAlias|NamespaceExport)Declaration|TSDeclareFunction|TSAbstract\w+|TSIndexSignature|JSXEmptyExpression)$/;
const WRAPPER =
  /^(ParenthesizedExpression|TS(As|Satisfies|NonNull|Instantiation)Expression|TSTypeAssertion)$/;
const HAS_BARE_BODY = /^(If|For|ForIn|ForOf|While|DoWhile)Statement$/;
const BODY_ROLES = new Set(['consequent', 'alternate', 'body']);

interface Grammar {
  roles: string[];
  isType: boolean;
  isWrapper: boolean;
  hasBareBody: boolean;
}

const grammars = new Map<string, Grammar>();

function grammarOf(type: string): Grammar {
  let grammar = grammars.get(type);
  if (!grammar) {
    // Loading the parser takes longer than many a command.
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    const { visitorKeys } = require('oxc-parser') as typeof Oxc;
    const roles = (visitorKeys[type] ?? []).filter((role) => !TYPE_ROLE.test(role));
    grammar = {
      roles,
      isType: TYPE_NODE.test(type),
      isWrapper: WRAPPER.test(type),
      hasBareBody: HAS_BARE_BODY.test(type),
    };
    grammars.set(type, grammar);
  }
  return grammar;
}

export function buildTree(program: unknown): Tree {
  return convert(program as Raw, '', undefined);
}

function convert(outer: Raw, role: string, parent: Tree | undefined): Tree {
  let raw = outer;
  let grammar;
  while ((grammar = grammarOf(raw.type)).isWrapper) raw = raw.expression as Raw;
  if (BODY_ROLES.has(role) && grammarOf(parent!.type).hasBareBody && raw.type !== 'BlockStatement') {
    grammar = grammarOf('BlockStatement');
    raw = { type: 'BlockStatement', start: raw.start, end: raw.end, body: [raw] };
  }
  const { type, start, end } = raw;
  const isSpelledKey = role === 'key' && type === 'Literal' && !parent?.raw.computed;
  const name = isSpelledKey ? String(raw.value) : nameIn(raw);
  const tree: Tree = {
    type: isSpelledKey ? 'Identifier' : type,
    role,
    parent,
    kids: [],
    name,
    raw,
    start,
    end,
  };
  for (const field of grammar.roles) {
    const value = raw[field] as Raw | (Raw | null)[] | null | undefined;
    if (!Array.isArray(value)) {
      if (value) tree.kids.push(convert(value, field, tree));
      continue;
    }
    for (const item of value) {
      if (!item || !isErased(item))
        tree.kids.push(convert(item ?? { type: 'Hole', start, end }, field, tree));
    }
  }
  return tree;
}

function nameIn({ type, name }: Raw): string | undefined {
  if (typeof name !== 'string') return undefined;
  return type === 'PrivateIdentifier' ? `#${name}` : name;
}

function isErased(raw: Raw): boolean {
  const { type } = raw;
  if (type === 'Identifier') return raw.name === 'this';
  if (type === 'EmptyStatement' || grammarOf(type).isType || raw.declare === true) return true;
  if (raw.importKind === 'type' || raw.exportKind === 'type') return true;
  if (type === 'MethodDefinition') return (raw.value as Raw).type === 'TSEmptyBodyFunctionExpression';
  if (type === 'JSXText') return jsxText(raw) === '';
  return type.startsWith('Export') && !!raw.declaration && isErased(raw.declaration as Raw);
}

function jsxText(raw: Raw): string {
  return String(raw.value)
    .replace(/^[ \t]*[\r\n][ \t\r\n]*|[ \t]*[\r\n][ \t\r\n]*$/g, '')
    .replace(/[ \t]*[\r\n][ \t\r\n]*/g, ' ');
}

const MEANINGFUL = [
  'operator',
  'prefix',
  'kind',
  'computed',
  'static',
  'async',
  'generator',
  'delegate',
  'await',
];

/** What a node says besides its type and its kids. */
export function labelOf({ type, name, raw, parent }: Tree): string {
  if (name !== undefined) return name;
  if (type === 'Literal') {
    return raw.regex ? JSON.stringify(raw.regex) : typeof raw.value + String(raw.value);
  }
  if (type === 'JSXText') return jsxText(raw);
  if (type === 'TemplateElement') {
    const text = raw.value as { raw: string; cooked: string };
    return parent?.role === 'quasi' ? text.raw.replace(/\r\n?/g, '\n') : text.cooked;
  }
  // In a declaration, `optional` is a type's question mark.
  let label = raw.optional && (type === 'MemberExpression' || type === 'CallExpression') ? '?.' : '';
  for (const key of MEANINGFUL) if (raw[key]) label += ` ${key} ${raw[key]}`;
  return label;
}

export function kid(tree: Tree | undefined, role: string): Tree | undefined {
  return tree?.kids.find((each) => each.role === role);
}

export function kidsOf(tree: Tree | undefined, role: string): Tree[] {
  return tree?.kids.filter((each) => each.role === role) ?? [];
}

export function isFunction(tree: Tree | undefined): boolean {
  const type = tree?.type;
  return (
    type === 'FunctionDeclaration' || type === 'FunctionExpression' || type === 'ArrowFunctionExpression'
  );
}

export function isClass(tree: Tree | undefined): boolean {
  return tree?.type === 'ClassDeclaration' || tree?.type === 'ClassExpression';
}

export function isCall(tree: Tree | undefined): boolean {
  return tree?.type === 'CallExpression' || tree?.type === 'NewExpression';
}

/** The tree itself or its nearest ancestor that passes the test. */
export function closest(tree: Tree | undefined, test: (tree: Tree) => boolean): Tree | undefined {
  while (tree && !test(tree)) tree = tree.parent;
  return tree;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** Return false from `visit` to pass over a tree's kids. */
export function walk(tree: Tree, visit: (tree: Tree) => boolean | void): void {
  if (visit(tree) !== false) for (const each of tree.kids) walk(each, visit);
}

/** The outermost tree that lies within a span, or else the innermost around it. */
export function treeAt(root: Tree, span: Span): Tree {
  let tree = root;
  while (!contains(span, tree)) {
    const next = tree.kids.find((each) => contains(each, span) || contains(span, each));
    if (!next) break;
    tree = next;
  }
  return tree;
}

export function stringIn(tree: Tree | undefined): string | undefined {
  if (tree?.type === 'TemplateLiteral' && tree.kids.length === 1) return labelOf(tree.kids[0]);
  return tree?.type === 'Literal' && typeof tree.raw.value === 'string' ? tree.raw.value : undefined;
}

/** The property that a member expression, property or class member names; undefined if it is worked out. */
export function keyOf(tree: Tree | undefined): string | undefined {
  const key = kid(tree, tree?.type === 'MemberExpression' ? 'property' : 'key');
  return tree?.raw.computed ? stringIn(key) : key?.name;
}

/** `a.b[c].d` gives `['a', 'b', undefined, 'd']`. It starts with `this`, a variable, or undefined. */
export function chainOf(tree: Tree): (string | undefined)[] {
  if (tree.type === 'MemberExpression') return [...chainOf(tree.kids[0]), keyOf(tree)];
  if (tree.type === 'ChainExpression') return chainOf(tree.kids[0]);
  return [tree.type === 'ThisExpression' ? 'this' : tree.name];
}

export function rootOf(tree: Tree): Tree {
  return tree.type === 'MemberExpression' || tree.type === 'ChainExpression' ? rootOf(tree.kids[0]) : tree;
}
