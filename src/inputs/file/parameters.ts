/** The names of a function's parameters, which a CSV file's columns may use. */
import type { Expression, Node } from 'oxc-parser';
import { UsageError } from '../../common/usage-error';
import { parse } from '../../syntax/parse';

/** A name, `...name` for the rest, or the keys of a destructured object. */
export type Parameter = string | string[];

/** `text` is what `toString` gives for a function, a method or a class. A native function has none. */
export function parametersIn(text: string): Parameter[] {
  const node = expressionOf(`(${text})`) ?? expressionOf(`(class { ${text} })`);
  // A method is the only member of the class around it.
  const member =
    node?.type === 'ClassExpression' &&
    node.body.body.find(
      (each) => each.type === 'MethodDefinition' && (each.kind === 'constructor' || !/^class\b/.test(text)),
    );
  const callee = member && 'value' in member ? member.value : node;
  return callee && 'params' in callee ? callee.params.map(parameterOf) : [];
}

function expressionOf(source: string): Expression | undefined {
  try {
    const [statement] = parse(source, 'function.js').program.body;
    return (statement as { expression: { expression: Expression } }).expression.expression;
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

function parameterOf(node: Node): Parameter {
  if (node.type === 'AssignmentPattern') return parameterOf(node.left);
  if (node.type === 'RestElement') return `...${parameterOf(node.argument)}`;
  if (node.type !== 'ObjectPattern') return node.type === 'Identifier' ? node.name : '';
  return node.properties.flatMap((property) =>
    property.type === 'Property' && !property.computed && property.key.type === 'Identifier'
      ? property.key.name
      : [],
  );
}
