import type * as Ast from 'oxc-parser';
import type { Span } from '../common/lines';

export type AnyFunction = Ast.Function | Ast.ArrowFunctionExpression;
export type Link = Ast.MemberExpression | Ast.CallExpression;

export const spanOf = ({ start, end }: Span): Span => ({ start, end });
export const emptyAt = (offset: number): Span => ({ start: offset, end: offset });
export const insideOf = ({ start, end }: Span): Span => ({ start: start + 1, end: end - 1 });

/** Looks through parentheses and type operators, which do nothing at run time. */
export function unwrapped(node: Ast.Node): Ast.Node {
  for (;;) {
    switch (node.type) {
      case 'ParenthesizedExpression':
      case 'TSAsExpression':
      case 'TSSatisfiesExpression':
      case 'TSTypeAssertion':
      case 'TSNonNullExpression':
      case 'TSInstantiationExpression':
        node = node.expression;
        break;
      default:
        return node;
    }
  }
}

export function unparenthesized(node: Ast.Node): Ast.Node {
  while (node.type === 'ParenthesizedExpression') node = node.expression;
  return node;
}

/** True for what takes its name from the variable, field or default that it is given to. */
export function isAnonymousDefinition(node: Ast.Node): boolean {
  const value = unwrapped(node);
  if (value.type === 'ArrowFunctionExpression') return true;
  return (value.type === 'FunctionExpression' || value.type === 'ClassExpression') && !value.id;
}

export function isDirective(node: Ast.Node): node is Ast.Directive {
  return node.type === 'ExpressionStatement' && typeof node.directive === 'string';
}

/** The name of a property or class member, unless it is computed. */
export function keyName({ key, computed }: { key: Ast.Node; computed: boolean }): string | undefined {
  if (computed) return undefined;
  if (key.type === 'PrivateIdentifier') return `#${key.name}`;
  return key.type === 'Literal' ? String(key.value) : (key as Ast.IdentifierName).name;
}

export function forEachBoundName(pattern: Ast.Node | null, visit: (name: string) => void): void {
  switch (pattern?.type) {
    case 'Identifier':
      return visit(pattern.name);
    case 'ObjectPattern':
      return pattern.properties.forEach((property) => forEachBoundName(property, visit));
    case 'ArrayPattern':
      return pattern.elements.forEach((element) => forEachBoundName(element, visit));
    case 'Property':
      return forEachBoundName(pattern.value, visit);
    case 'AssignmentPattern':
      return forEachBoundName(pattern.left, visit);
    case 'RestElement':
      return forEachBoundName(pattern.argument, visit);
    case 'TSParameterProperty':
      return forEachBoundName(pattern.parameter, visit);
    default:
  }
}

/** The declaration under an `export`, or the statement itself. */
export function declarationOf(node: Ast.Node): Ast.Node {
  const isExport = node.type === 'ExportNamedDeclaration' || node.type === 'ExportDefaultDeclaration';
  return (isExport && node.declaration) || node;
}

/** A statement's whole text: decorators may stand before its `export`. */
export function statementSpan(node: Ast.Node): Span {
  const declaration = declarationOf(node);
  if (declaration.type !== 'ClassDeclaration') return node;
  return { start: Math.min(node.start, declaration.decorators[0]?.start ?? node.start), end: node.end };
}

export function childrenOf(node: Ast.Node): Ast.Node[] {
  return Object.values(node)
    .flat()
    .filter((value): value is Ast.Node => typeof value?.type === 'string');
}
