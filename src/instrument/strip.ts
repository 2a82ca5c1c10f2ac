/**
 * Takes the probes out of a function's text after a compiler has printed it anew, so that their places are
 * no longer known. They are found by their names. Braces and brackets that came with them may stay.
 */
import type * as Ast from 'oxc-parser';
import { RUNTIME } from '../runtime/names';
import { childrenOf, unparenthesized } from '../syntax/ast';
import { parse } from '../syntax/parse';

/** The text may be a function or class, or a method of either kind. */
const CONTEXTS = [
  ['(', '\n)'],
  ['({', '\n})'],
  ['(class{', '\n})'],
];
const TEMPORARY = /^__covt\d*$/i;
/** Where any expression but a sequence may stand without brackets. */
const TAKES_ANY =
  /^(?:(?:Return|Throw|If|While|Switch)Statement|VariableDeclarator|Property|PropertyDefinition|AssignmentPattern|ArrayExpression|SpreadElement)$/;
const BINDS_TIGHTLY = /^(?:Identifier|TemplateLiteral|(?:Member|Call|This|Array)Expression)$/;
const LOOKS_LIKE_STATEMENT = /^(?:\{|(?:async\s+)?function\b|class\b|let\s*\[)/;

const isOurs = (node: Ast.Node | null): boolean =>
  node?.type === 'Identifier' && node.name.startsWith(RUNTIME);

function isTemporary(target: Ast.Node): boolean {
  const node = unparenthesized(target);
  return node.type === 'Identifier' && TEMPORARY.test(node.name);
}

/** True for an expression that holds none of the user's code. */
function isProbe(expression: Ast.Node): boolean {
  const node = unparenthesized(expression);
  switch (node.type) {
    case 'SequenceExpression':
      return node.expressions.every(isProbe);
    case 'UpdateExpression':
      return isProbe(node.argument);
    case 'AssignmentExpression':
      return isProbe(node.left) && !isTemporary(node.left);
    case 'MemberExpression':
      return isProbe(node.object);
    case 'CallExpression':
      return isProbe(node.callee) && !carriedBy(node);
    case 'LogicalExpression':
    case 'BinaryExpression':
      return isProbe(node.left);
    default:
      return isOurs(node);
  }
}

/** The user's expression, if `node` only passes it through a probe. */
function carriedBy(node: Ast.Node): Ast.Node | undefined {
  if (node.type === 'AssignmentExpression' && isTemporary(node.left)) return node.right;
  if (node.type === 'CallExpression' && node.callee.type === 'MemberExpression' && isProbe(node.callee)) {
    const { name } = node.callee.property as Ast.IdentifierName;
    return name === 'giveBack' ? node.arguments[2] : name === 'shield' ? node.arguments[0] : undefined;
  }
  if (node.type === 'MemberExpression' && node.object.type === 'ArrayExpression') {
    const [value, probe] = node.object.elements;
    return probe && isProbe(probe) ? value! : undefined;
  }
  // `(t = test) && (probe, t)`
  const isKeptTest =
    node.type === 'LogicalExpression' && isProbe(node.right) && carriedBy(unparenthesized(node.left));
  return isKeptTest ? node.left : undefined;
}

function isProbeStatement(node: Ast.Node): boolean {
  if (node.type === 'ExpressionStatement') return isProbe(node.expression);
  if (node.type === 'PropertyDefinition')
    return node.key.type === 'PrivateIdentifier' && node.key.name.startsWith(RUNTIME);
  return node.type === 'VariableDeclaration' && node.declarations.every(({ id }) => isOurs(id));
}

/** A finally block of the user's has a probe at each end, even when it is empty. */
function isOurTry(node: Ast.Node): node is Ast.TryStatement {
  return (
    node.type === 'TryStatement' &&
    node.finalizer?.body.length === 1 &&
    isProbeStatement(node.finalizer.body[0])
  );
}

function needsBrackets(node: Ast.Node, parent: Ast.Node | undefined): boolean {
  if (!parent || node.type === 'SequenceExpression') return true;
  if (parent.type === 'CallExpression' || parent.type === 'NewExpression')
    return node.start < parent.callee.end;
  if (BINDS_TIGHTLY.test(node.type) || TAKES_ANY.test(parent.type)) return false;
  if (parent.type === 'ConditionalExpression') return node.start < parent.test.end;
  const isOperation = node.type === 'BinaryExpression' || node.type === 'UnaryExpression';
  return !(
    (isOperation || node.type === 'Literal') &&
    (parent.type === 'LogicalExpression' || parent.type === 'ArrowFunctionExpression')
  );
}

/** A compiler leaves out the brackets of `({ a } = b)` while a probe comes first. */
function isBareExpression(node: Ast.Node, parent: Ast.Node): boolean {
  if (parent.type === 'ArrowFunctionExpression') return parent.expression && node === parent.body;
  return parent.type === 'ExpressionStatement';
}

class Stripper {
  constructor(private readonly source: string) {}

  print(node: Ast.Node, parent?: Ast.Node): string {
    const text = this.source.slice(node.start, node.end);
    if (!text.includes(RUNTIME)) return text;
    if (isProbeStatement(node)) return '';
    const inner = this.userPart(node);
    if (inner !== node) return needsBrackets(inner, parent) ? `(${this.print(inner)})` : this.print(inner);
    if (node.type === 'SequenceExpression')
      return (
        node.expressions
          .filter((each) => !isProbe(each))
          .map((each) => this.print(each))
          .join() || '0'
      );
    if (node.type === 'SpreadElement' && isProbe(node.argument)) return '';
    if (
      node.type === 'WithStatement' &&
      this.source.slice(node.object.start, node.object.end).includes('takeShield')
    ) {
      return this.print(node.body);
    }
    if (isOurTry(node)) return this.print(node.block).slice(1, -1).trim();
    return isProbe(node) ? '0' : this.printChildren(node);
  }

  /** Looks through what probes have put round an expression. */
  private userPart(node: Ast.Node): Ast.Node {
    const value = unparenthesized(node);
    let inner = carriedBy(value);
    if (!inner && value.type === 'SequenceExpression') {
      const parts = value.expressions.filter((each) => !isProbe(each));
      if (parts.length === 1) [inner] = parts;
    }
    return inner ? this.userPart(unparenthesized(inner)) : node;
  }

  private printChildren(node: Ast.Node): string {
    let text = '';
    let at = node.start;
    for (const child of childrenOf(node).sort((a, b) => a.start - b.start)) {
      // A shorthand property has two nodes for one text, and a template's pieces overlap their neighbours.
      if (child.start < at || child.type === 'TemplateElement') continue;
      const before = this.source.slice(at, child.start);
      let printed = this.print(child, node);
      if (isBareExpression(child, node) && LOOKS_LIKE_STATEMENT.test(printed)) printed = `(${printed})`;
      // Without its bracket, the operand of `return(` would run into the keyword.
      const gap = /\w$/.test(before) && /^[\w$\\\P{ASCII}]/u.test(printed) ? ' ' : '';
      text += printed === '' ? before.trimEnd() : before + gap + printed;
      at = child.end;
    }
    return text + this.source.slice(at, node.end);
  }
}

export function stripProbes(text: string): string {
  for (const [open, close] of CONTEXTS) {
    const source = open + text + close;
    try {
      return new Stripper(source)
        .print(parse(source, 'function.cjs').program)
        .slice(open.length, -close.length);
    } catch {
      // Not that kind of text.
    }
  }
  return text;
}
