import { getOrAdd } from '../../common/get-or-add';
import type { Alias, Signature } from './declarations';
import { type Entry, type Expression, MAX_DEPTH } from './entries';
import type { SourceFile } from './problems';
import type { Member, Term } from './specification';
import type { Token } from './tokens';
import type { Operand, Types } from './types';

export interface Typed extends Operand {
  term: Term;
  depth: number;
}

export interface Definitions {
  files: { signatures: SourceFile; vectors: SourceFile };
  signatures: Map<string, Signature[]>;
  aliases: Map<string, Alias>;
  types: Types;
  vectors: Entry[];
}

/** Where an expression stands. */
export interface Scope {
  file: SourceFile;
  /** Types by name; undefined for a variable whose declaration is wrong. */
  variables: Map<string, string | undefined>;
  /** The variables that the expression uses, numbered in order of first appearance. */
  used: Map<string, number>;
}

/** Turns expressions into typed terms. It gives undefined once a problem is reported, so none is told twice. */
export class Resolver {
  readonly members: Member[] = [];
  private readonly memberIndexes = new Map<Signature, number>();
  private readonly vectorIndexes: Map<string, number>;
  private readonly resolvedVectors = new Map<number, Typed | undefined>();
  private readonly openVectors: string[] = [];
  private depth = 0;

  constructor(private readonly definitions: Definitions) {
    this.vectorIndexes = new Map(definitions.vectors.map(({ name }, index) => [name.text, index]));
  }

  vector(index: number): Typed | undefined {
    if (!this.resolvedVectors.has(index)) {
      const { name, expression } = this.definitions.vectors[index];
      const scope = { file: this.definitions.files.vectors, variables: new Map(), used: new Map() };
      this.openVectors.push(name.text);
      this.resolvedVectors.set(index, expression && this.resolve(expression, scope));
      this.openVectors.pop();
    }
    return this.resolvedVectors.get(index);
  }

  resolve(expression: Expression, scope: Scope): Typed | undefined {
    const isTooDeep = ++this.depth > MAX_DEPTH;
    const typed = isTooDeep ? undefined : this.resolveKind(expression, scope);
    this.depth--;
    if (!isTooDeep && (typed?.depth ?? 0) <= MAX_DEPTH) return typed;
    return scope.file.report(expression, `with its vectors, this nests more than ${MAX_DEPTH} deep.`);
  }

  private resolveKind(expression: Expression, scope: Scope): Typed | undefined {
    if (expression.kind === 'literal') {
      const { type, value } = expression;
      return { type, isLiteral: true, term: { kind: 'literal', value }, depth: 0 };
    }
    if (expression.kind === 'name') {
      const { name, declaredAs } = expression;
      // A wrong declaration has been reported where the declarations were collected.
      return declaredAs && declaredAs !== scope.variables.get(name.text) ? undefined : this.name(name, scope);
    }
    const operands = expression.operands.map((operand) => this.resolve(operand, scope));
    if (expression.kind === 'call') return this.call(expression, operands, scope.file);
    return operands.every((operand) => !!operand)
      ? this.operation(expression.operator, operands, scope.file)
      : undefined;
  }

  private name(name: Token, { file, variables, used }: Scope): Typed | undefined {
    const { text } = name;
    if (variables.has(text)) {
      const index = getOrAdd(used, text, () => used.size);
      const type = variables.get(text);
      return type ? { type, term: { kind: 'variable', index }, depth: 0 } : undefined;
    }
    const index = this.vectorIndexes.get(text);
    if (index === undefined) return this.constant(name, file);
    if (this.openVectors.includes(text)) {
      const cycle = [...this.openVectors.slice(this.openVectors.indexOf(text)), text];
      return file.report(name, `cycle: the vector "${text}" is built from itself (${cycle.join(' → ')}).`);
    }
    const vector = this.vector(index);
    return vector && { type: vector.type, term: { kind: 'vector', index }, depth: vector.depth + 1 };
  }

  private constant(name: Token, file: SourceFile): Typed | undefined {
    const { signatures, aliases, types } = this.definitions;
    const { text } = name;
    const signature = signatures.get(text)?.find(({ parameters }) => !parameters);
    const literal = aliases.get(text)?.literal;
    if (literal) {
      const term = { kind: 'literal', value: literal.value } as const;
      return { type: signature?.returns ?? literal.type, isLiteral: !signature, term, depth: 0 };
    }
    if (signature) {
      return { type: signature.returns, term: { kind: 'constant', index: this.member(signature) }, depth: 0 };
    }
    if (signatures.has(text)) return file.report(name, `"${text}" is an operation: call it, as ${text}(…).`);
    if (types.has(text)) return file.report(name, `"${text}" is a type: a variable's name must follow it.`);
    if (aliases.has(text))
      return file.report(name, `the alias "${text}" is no literal, so it needs a signature.`);
    return file.report(
      name,
      file.kind === 'axioms'
        ? `undeclared variable "${text}": no vector or constant has that name. Declare it once, as "Type ${text}".`
        : `unknown name "${text}": it is no vector or constant.`,
    );
  }

  private call(
    call: Expression & { kind: 'call' },
    operands: (Typed | undefined)[],
    file: SourceFile,
  ): Typed | undefined {
    const { signatures, types } = this.definitions;
    const { name } = call;
    const all = signatures.get(name.text) ?? [];
    const callable = all.filter(({ parameters }) => parameters);
    const candidates = callable.filter(({ parameters }) => parameters!.length === operands.length);
    if (candidates.length === 0) {
      const isCast = callable.length === 0 && types.has(name.text);
      if (isCast && operands.length === 1) {
        return operands[0] && { ...operands[0], type: name.text, isLiteral: false };
      }
      if (!isCast && callable.length === 0) {
        const reason =
          all.length > 0 ? 'it is a constant, written without parentheses' : 'it has no signature';
        return file.report(name, `unknown operation "${name.text}": ${reason}.`);
      }
      const arities = isCast ? '1' : [...new Set(callable.map((one) => one.parameters!.length))].join(' or ');
      const noun = arities === '1' ? 'argument' : 'arguments';
      return file.report(name, `"${name.text}" takes ${arities} ${noun}, not ${operands.length}.`);
    }
    if (!operands.every((operand) => !!operand)) return undefined;

    const given = operands.map(({ type }) => type);
    const fits = types.bestFits(candidates, given);
    if (fits.length === 1) {
      const term = { kind: 'call', index: this.member(fits[0]), operands: termsOf(operands) } as const;
      return { type: fits[0].returns, term, depth: depthOver(operands) };
    }
    const listed = (some: Signature[]): string =>
      some.map((one) => `(${one.parameters!.join(', ')})`).join(' or ');
    return file.report(
      call,
      fits.length > 1
        ? `ambiguous call: "${name.text}" with (${given.join(', ')}) could mean ${listed(fits)}.`
        : `type clash: "${name.text}" takes ${listed(candidates)}, not (${given.join(', ')}).`,
    );
  }

  private operation(symbol: Token, operands: Typed[], file: SourceFile): Typed | undefined {
    const { types } = this.definitions;
    const type = types.resultOf(symbol.text, operands);
    if (type === undefined) {
      const given = operands.map((operand) => operand.type);
      return file.report(
        symbol,
        symbol.text === '?'
          ? `type clash: "?:" needs a boolean and two values of one type, not ${given.join(', ')}.`
          : `type clash: "${symbol.text}" does not apply to ${given.join(' and ')}.`,
      );
    }
    let operator = symbol.text;
    if (operator === '/' && types.baseOf(type) === 'int') operator = 'div';
    if (operator === '-' && operands.length === 1) operator = 'neg';
    const values = operator === '?' ? operands.slice(1) : operands;
    return {
      type,
      isLiteral: values.every(({ isLiteral }) => isLiteral),
      term: { kind: 'operator', operator, operands: termsOf(operands) },
      depth: depthOver(operands),
    };
  }

  private member(signature: Signature): number {
    if (!this.memberIndexes.has(signature)) {
      const { name, parameters, receiver, mutates } = signature;
      const text = this.definitions.aliases.get(name.text)?.text ?? name.text;
      const place = this.definitions.files.signatures.placeOf(name);
      this.memberIndexes.set(signature, this.members.length);
      this.members.push({ text, arity: parameters?.length, receiver, mutates, place });
    }
    return this.memberIndexes.get(signature)!;
  }
}

const termsOf = (operands: Typed[]): Term[] => operands.map(({ term }) => term);
const depthOver = (operands: Typed[]): number =>
  operands.reduce((most, { depth }) => Math.max(most, depth), 0) + 1;
