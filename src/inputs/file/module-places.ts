/** Finds where the values of an inputs module are written, as far as its syntax shows. */
import type { Expression, Node, ObjectExpression, Program } from 'oxc-parser';
import type { JsonPath } from '../../common/jsonc';

export class ModulePlaces {
  /** What is declared, exported or assigned at the top level, by name. */
  private readonly values = new Map<string, Expression>();

  constructor(program: Program) {
    for (const statement of program.body) {
      const node = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
      if (node?.type === 'VariableDeclaration') {
        for (const { id, init } of node.declarations)
          if (id.type === 'Identifier' && init) this.values.set(id.name, init);
      } else if (node?.type === 'ExportDefaultDeclaration') {
        this.values.set('default', node.declaration as Expression);
      } else if (node?.type === 'ExpressionStatement' && node.expression.type === 'AssignmentExpression') {
        const { left, right } = node.expression;
        if (left.type !== 'MemberExpression' || left.property.type !== 'Identifier') continue;
        this.values.set(left.property.name === 'exports' ? 'default' : left.property.name, right);
      }
    }
  }

  /** Where a value stands, or else the nearest one around it. */
  offsetOf(path: JsonPath): number {
    return this.find(path)?.start ?? 0;
  }

  /** The keys of an object, as far as they are written out. */
  keysOf(path: JsonPath): string[] {
    const node = this.unwrap(this.find(path));
    return node?.type === 'ObjectExpression' ? [...membersOf(node).keys()] : [];
  }

  private find([first, ...rest]: JsonPath): Node | undefined {
    const whole = this.values.get('default');
    let node = this.child(whole, first) ?? this.values.get(String(first));
    if (!node) return whole;
    for (const step of rest) {
      const next = this.child(node, step);
      if (!next) break;
      node = next;
    }
    return node;
  }

  private child(outer: Node | undefined, step: PropertyKey): Node | undefined {
    const node = this.unwrap(outer);
    if (node?.type === 'ObjectExpression') return membersOf(node).get(String(step));
    if (node?.type !== 'ArrayExpression' || typeof step !== 'number') return undefined;
    // Past a spread, indexes no longer match.
    const spread = node.elements.findIndex((element) => element?.type === 'SpreadElement');
    return node.elements[spread < 0 ? step : Math.min(step, spread)] ?? undefined;
  }

  private unwrap(node: Node | undefined, depth = 0): Node | undefined {
    if (!node || depth > 10) return node;
    if (node.type === 'Identifier') return this.unwrap(this.values.get(node.name), depth + 1);
    const isWrapper =
      node.type === 'TSAsExpression' ||
      node.type === 'TSSatisfiesExpression' ||
      node.type === 'ParenthesizedExpression';
    return isWrapper ? this.unwrap(node.expression, depth + 1) : node;
  }
}

function membersOf({ properties }: ObjectExpression): Map<string, Node> {
  const members = new Map<string, Node>();
  for (const property of properties) {
    if (property.type !== 'Property' || property.computed) continue;
    const { key, value } = property;
    if (key.type === 'Identifier') members.set(key.name, value);
    else if (key.type === 'Literal') members.set(String(key.value), value);
  }
  return members;
}
