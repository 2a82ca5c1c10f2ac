/** Finds what the signatures name in the user's module. */
import type { AxiomPlace } from './problems';
import type { Member } from './specification';

type Callable = (...operands: unknown[]) => unknown;
type Constructor = new (...operands: unknown[]) => unknown;

/** The module does not match the signatures: an error in the setup, not a failing test. */
export class SetupError extends Error {
  constructor(
    readonly place: AxiomPlace,
    message: string,
  ) {
    super(message);
  }
}

export class Members {
  /** For each of the specification's members, a function of its operands. */
  readonly bound: ((operands: unknown[]) => unknown)[];
  private readonly constants = new Set<unknown>();
  private readonly foundMethods = new Set<Member>();
  private readonly suspicions = new Map<Member, SetupError>();

  constructor(
    members: Member[],
    private readonly exports: unknown,
  ) {
    this.bound = members.map((member) =>
      member.arity === undefined ? this.constant(member) : this.operation(member),
    );
  }

  /** A method that only some receivers lack shows a fault in the code; one that all lack, in the setup. */
  setupError(): SetupError | undefined {
    return [...this.suspicions].find(([member]) => !this.foundMethods.has(member))?.[1];
  }

  private constant({ text, place }: Member): () => unknown {
    const found = this.exported(text);
    if (!found) throw new SetupError(place, `the module does not export the constant "${text}".`);
    if (typeof found.value === 'object' && found.value !== null) this.constants.add(found.value);
    return () => found.value;
  }

  private operation(member: Member): (operands: unknown[]) => unknown {
    const call = this.callOf(member);
    const { mutates, receiver } = member;
    if (!mutates) return call;
    return (operands) => {
      // The module has only one of each constant, and later tests need it unchanged.
      if (this.constants.size > 0 && this.constants.has(operands[receiver])) {
        operands[receiver] = copyOf(operands[receiver], member, new Map());
      }
      call(operands);
      return operands[receiver];
    };
  }

  private callOf(member: Member): (operands: unknown[]) => unknown {
    const { text, arity, place } = member;
    const isExplicit = text.startsWith('new ');
    const direct = isExplicit ? undefined : this.exported(text);
    if (typeof direct?.value === 'function') {
      const { owner, value } = direct;
      if (isClass(value)) return (operands) => new (value as Constructor)(...operands);
      return (operands) => (value as Callable).apply(owner, operands);
    }
    const className = /^new ?(.+)/.exec(text)?.[1];
    const type = className && this.exported(className)?.value;
    if (typeof type === 'function') return (operands) => new (type as Constructor)(...operands);
    if (isExplicit) throw new SetupError(place, `the module does not export a class "${className}".`);
    const missing = `the module exports no function "${text}"${className ? ` or class "${className}"` : ''}`;
    if (arity === 0) throw new SetupError(place, `${missing}.`);
    return this.method(member, missing);
  }

  private method(member: Member, missing: string): (operands: unknown[]) => unknown {
    const { text, receiver, place } = member;
    const steps = text.split('.');
    const name = steps.pop()!;
    let isFound = false;
    return (operands) => {
      let self = operands[receiver] as Record<string, unknown> | undefined;
      for (const step of steps) self = self?.[step] as typeof self;
      const method = self?.[name];
      if (typeof method !== 'function') {
        if (operands[receiver] != null && !this.suspicions.has(member)) {
          this.suspicions.set(
            member,
            new SetupError(place, `${missing}, and its receiver has no such method.`),
          );
        }
        throw new TypeError(`${self == null ? self : 'the receiver'} has no method "${text}"`);
      }
      if (!isFound) isFound = !!this.foundMethods.add(member);
      return (method as Callable).apply(self, operands.toSpliced(receiver, 1));
    };
  }

  /** Looks among the named exports, then in the default export, which may also be the thing itself. */
  private exported(path: string): { owner: unknown; value: unknown } | undefined {
    const main = (this.exports as { default?: unknown } | undefined)?.default;
    const byOwnName = [this.exports, main].map((value) =>
      typeof value === 'function' ? { [value.name]: value } : {},
    );
    for (const root of [this.exports, main, ...byOwnName]) {
      let found: { owner: unknown; value: unknown } | undefined = { owner: undefined, value: root };
      for (const step of path.split('.')) {
        const owner: unknown = found?.value;
        found = provides(owner, step)
          ? { owner, value: (owner as Record<string, unknown>)[step] }
          : undefined;
      }
      if (found) return found;
    }
    return undefined;
  }
}

/** What every object or function inherits, such as `toString`, is not the module's. */
function provides(owner: unknown, name: string): boolean {
  if (Object(owner) !== owner) return false;
  if (Object.hasOwn(owner as object, name)) return true;
  return name in (owner as object) && !(name in (typeof owner === 'function' ? Function : Object).prototype);
}

function isClass(value: object): boolean {
  return /^class\b/.test(Function.prototype.toString.call(value));
}

function copyOf(value: unknown, member: Member, copies: Map<unknown, unknown>): unknown {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  if (copies.has(value)) return copies.get(value);
  if (value instanceof Date || ArrayBuffer.isView(value)) return structuredClone(value);
  if (/\.#\w/.test(String(value.constructor))) {
    throw new SetupError(
      member.place,
      `"${member.text}" would change an exported constant whose private fields can't be copied. Build the value with an operation instead.`,
    );
  }
  const copy = (part: unknown): unknown => copyOf(part, member, copies);
  const blank =
    value instanceof Map ? new Map() : value instanceof Set ? new Set() : Array.isArray(value) ? [] : {};
  copies.set(value, blank);
  if (value instanceof Map)
    for (const [key, part] of value) (blank as typeof value).set(copy(key), copy(part));
  if (value instanceof Set) for (const part of value) (blank as typeof value).add(copy(part));
  for (const key of Reflect.ownKeys(value)) Reflect.set(blank, key, copy(Reflect.get(value, key)));
  return Object.setPrototypeOf(blank, Object.getPrototypeOf(value) as object | null);
}
