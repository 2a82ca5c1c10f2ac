/** Finds the functions and methods that a module exports, which are those that an inputs file can call. */
import type * as Ast from 'oxc-parser';
import type { Span } from '../../common/lines';

export interface Parameter {
  name: string;
  /** A JSON value of the right shape, to be typed over. */
  sample: string;
}

export interface Signature extends Span {
  /** The export, then properties: `['parse']`, `['default', 'parse']` or `['Parser', 'next']`. */
  path: string[];
  /** What people call it: the declared name of a default export, say. */
  name: string;
  parameters: Parameter[];
  /** For a method of instances: what the class's constructor takes. */
  construction?: Parameter[];
}

type Bindings = Map<string, Ast.Node>;

export function signaturesOf(program: Ast.Program, source: string): Signature[] {
  const bindings: Bindings = new Map(program.body.flatMap(declared));
  const found = program.body
    .flatMap((statement) => exported(statement, source))
    .flatMap(([path, node]) => signaturesAt(path, node, bindings));
  // A function may be exported under several names; the first will do.
  return [...new Map(found.toReversed().map((signature) => [signature.start, signature])).values()].reverse();
}

function declared(node: Ast.Node | null): [string, Ast.Node][] {
  switch (node?.type) {
    case 'ExportNamedDeclaration':
    case 'ExportDefaultDeclaration':
      return declared(node.declaration);
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
      return node.id ? [[node.id.name, node]] : [];
    case 'VariableDeclaration':
      return node.declarations.flatMap(({ id, init }) =>
        id.type === 'Identifier' && init ? [[id.name, init]] : [],
      );
    default:
      return [];
  }
}

function exported(node: Ast.Node, source: string): [string[], Ast.Node][] {
  switch (node.type) {
    case 'ExportNamedDeclaration':
      if (node.source) return [];
      if (node.declaration) return declared(node).map(([name, value]) => [[name], value]);
      return node.specifiers.map((specifier) => [[keyName(specifier.exported)!], specifier.local]);
    case 'ExportDefaultDeclaration':
      return [[['default'], node.declaration]];
    case 'TSExportAssignment':
      return [[[], node.expression]];
    case 'ExpressionStatement':
      return exported(node.expression, source);
    case 'AssignmentExpression': {
      const target = /^(?:module\.)?exports(?:\.([\w$]+))?$/.exec(
        source.slice(node.left.start, node.left.end),
      );
      return target ? [[target[1] ? [target[1]] : [], node.right]] : [];
    }
    default:
      return [];
  }
}

function signaturesAt(path: string[], node: Ast.Node, bindings: Bindings): Signature[] {
  const exportPath = path.length > 0 ? path : ['default'];
  switch (node.type) {
    case 'Identifier': {
      // Each binding is followed once, since bindings can refer to each other.
      const rest = new Map(bindings);
      return rest.delete(node.name) ? signaturesAt(path, bindings.get(node.name)!, rest) : [];
    }
    case 'ParenthesizedExpression':
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
      return signaturesAt(path, node.expression, bindings);
    case 'AssignmentExpression':
      return signaturesAt(path, node.right, bindings);
    case 'FunctionDeclaration':
    case 'FunctionExpression':
    case 'ArrowFunctionExpression': {
      const name = exportPath.at(-1) === 'default' ? (node.id?.name ?? 'default') : exportPath.at(-1)!;
      return [{ path: exportPath, name, parameters: parametersOf(node), start: node.start, end: node.end }];
    }
    case 'ObjectExpression':
      return node.properties.flatMap((property) => {
        if (property.type !== 'Property' || property.kind !== 'init' || property.computed) return [];
        return signaturesAt([...path, keyName(property.key)!], property.value, bindings);
      });
    case 'ClassDeclaration':
    case 'ClassExpression':
      return methodsOf(path, exportPath, node);
    default:
      return [];
  }
}

function methodsOf(staticPath: string[], classPath: string[], { body }: Ast.Class): Signature[] {
  const methods = body.body.flatMap((member) =>
    member.type === 'MethodDefinition' && member.value.body ? member : [],
  );
  const constructor = methods.find(({ kind }) => kind === 'constructor');
  return methods.flatMap(({ kind, key, computed, accessibility, value, static: isStatic, start, end }) => {
    const name = computed ? undefined : keyName(key);
    if (kind !== 'method' || name === undefined || (accessibility ?? 'public') !== 'public') return [];
    const construction = isStatic ? undefined : constructor ? parametersOf(constructor.value) : [];
    return {
      path: [...(isStatic ? staticPath : classPath), name],
      name,
      parameters: parametersOf(value),
      construction,
      start,
      end,
    };
  });
}

function keyName(key: Ast.Node): string | undefined {
  if (key.type === 'Identifier') return key.name;
  return key.type === 'Literal' ? String(key.value) : undefined;
}

function parametersOf({ params }: Ast.Function | Ast.ArrowFunctionExpression): Parameter[] {
  return params.map(parameterOf).filter(({ name }) => name !== 'this');
}

function parameterOf(node: Ast.Node): Parameter {
  switch (node.type) {
    case 'Identifier':
      return {
        name: node.name,
        sample: sampleOf((node.typeAnnotation as Ast.TSTypeAnnotation | null)?.typeAnnotation),
      };
    case 'TSParameterProperty':
      return parameterOf(node.parameter);
    case 'RestElement':
      return { name: `...${parameterOf(node.argument).name}`, sample: 'null' };
    case 'AssignmentPattern': {
      const { name, sample } = parameterOf(node.left);
      return { name, sample: sample === 'null' ? sampleOf(node.right) : sample };
    }
    case 'ObjectPattern': {
      const fields = node.properties.flatMap((field) =>
        field.type === 'Property' && !field.computed
          ? `${JSON.stringify(keyName(field.key))}: ${parameterOf(field.value).sample}`
          : [],
      );
      return { name: 'options', sample: `{ ${fields.join(', ')} }` };
    }
    default:
      return { name: 'list', sample: '[]' };
  }
}

const SAMPLES: Partial<Record<Ast.Node['type'], string>> = {
  TSNumberKeyword: '0',
  TSStringKeyword: '""',
  TSBooleanKeyword: 'false',
  TSArrayType: '[]',
  TSTupleType: '[]',
  ArrayExpression: '[]',
  TSTypeLiteral: '{}',
  ObjectExpression: '{}',
};

/** Of a type, or of a default value. */
function sampleOf(node: Ast.Node | undefined): string {
  if (node?.type === 'TSUnionType') return sampleOf(node.types[0]);
  if (node?.type === 'TSLiteralType') return sampleOf(node.literal);
  if (node?.type === 'Literal' && !('bigint' in node || 'regex' in node)) return JSON.stringify(node.value);
  return (node && SAMPLES[node.type]) ?? 'null';
}
