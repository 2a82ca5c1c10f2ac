import { type Alias, type Signature, WILDCARD } from './declarations';
import type { SourceFile } from './problems';

const PRIMITIVES = ['int', 'double', 'String', 'char', 'boolean'];
/** Java's other numbers, which signatures written for Danish may name. */
const JAVA_NUMBERS = new Map([
  ['long', 'int'],
  ['short', 'int'],
  ['byte', 'int'],
  ['float', 'double'],
]);

export interface Operand {
  type: string;
  /** A bare literal: beside an operator it fits every pseudo-type of its own type. */
  isLiteral?: boolean;
}

/** Which types there are, and how they combine. */
export class Types {
  private readonly names = new Set(PRIMITIVES);
  private readonly bases = new Map(JAVA_NUMBERS);

  constructor(signatures: Signature[], aliases: Map<string, Alias>, aliasFile: SourceFile) {
    for (const { returns, parameters = [] } of signatures) {
      for (const type of [returns, ...parameters]) if (type !== WILDCARD) this.names.add(type);
    }
    for (const { name, text } of aliases.values()) {
      if (!this.names.has(text) && !JAVA_NUMBERS.has(text)) continue;
      const base = this.baseOf(text);
      if (base === name.text) {
        aliasFile.report(name, `cycle: the type "${name.text}" is an alias of itself.`);
      } else if (!PRIMITIVES.includes(name.text)) {
        this.names.add(name.text);
        this.bases.set(name.text, base);
      }
    }
  }

  has(name: string): boolean {
    return this.names.has(name);
  }

  isPrimitive(type: string): boolean {
    return PRIMITIVES.includes(this.baseOf(type));
  }

  baseOf(type: string): string {
    const chain: string[] = [];
    for (; this.bases.has(type); type = this.bases.get(type)!) chain.push(type);
    // So that a long chain is walked once.
    for (const link of chain) this.bases.set(link, type);
    return type;
  }

  /** The signatures that fit best: an exact type beats an int for a double, which beats a wildcard. */
  bestFits(signatures: Signature[], types: string[]): Signature[] {
    const costOf = (parameter: string, type: string): number => {
      if (parameter === type) return 0;
      if (parameter === 'double' && type === 'int') return 1;
      return parameter === WILDCARD ? types.length + 1 : Infinity;
    };
    const costs = signatures.map(({ parameters }) =>
      parameters?.length === types.length
        ? parameters.reduce((sum, parameter, index) => sum + costOf(parameter, types[index]), 0)
        : Infinity,
    );
    const least = Math.min(...costs);
    return signatures.filter((_, index) => costs[index] === least && least < Infinity);
  }

  /** The type of an operator's result; undefined if it does not apply to these operands. */
  resultOf(operator: string, operands: Operand[]): string | undefined {
    const bases = operands.map(({ type }) => this.baseOf(type));
    const [left, right, third] = operands;
    if (operator === '?') return bases[0] === 'boolean' ? this.common(right, third) : undefined;
    if (['!', '&&', '||'].includes(operator)) {
      return bases.every((base) => base === 'boolean') ? 'boolean' : undefined;
    }
    const type = right ? this.common(left, right) : left.type;
    if (operator === '==' || operator === '!=') return type && 'boolean';
    if (operator === '+' && bases.includes('String')) return type ?? 'String';
    if (type === undefined) return undefined;
    const base = this.baseOf(type);
    if (!/^[<>]/.test(operator)) return isNumber(base) ? type : undefined;
    return isNumber(base) || base === 'String' || base === 'char' ? 'boolean' : undefined;
  }

  private common(a: Operand, b: Operand): string | undefined {
    if (a.type === b.type) return a.type;
    if (isNumber(a.type) && isNumber(b.type)) return 'double';
    const adopts = (literal: Operand, { type }: Operand): boolean => {
      const base = this.baseOf(type);
      return !!literal.isLiteral && (literal.type === base || (literal.type === 'int' && base === 'double'));
    };
    if (adopts(a, b)) return b.type;
    return adopts(b, a) ? a.type : undefined;
  }
}

function isNumber(type: string): boolean {
  return type === 'int' || type === 'double';
}
