/**
 * Built-ins as they were before the user's program ran. It may replace or spy on any of them, so code
 * that runs beside it calls these, and uses index loops in place of iterators and array methods.
 */
const uncurry = <Self, Args extends unknown[], Result>(
  method: (this: Self, ...args: Args) => Result,
): ((self: Self, ...args: Args) => Result) => Function.prototype.call.bind(method) as never;

const { defineProperty: define, setPrototypeOf } = Reflect;
export const { apply, deleteProperty, set: trySet } = Reflect;
export const { keys } = Object;
export const { parse, stringify } = JSON;
export const { imul } = Math;
export const { ArrayBuffer, Float64Array, SharedArrayBuffer, Uint8Array } = globalThis;
export const charCodeAt = uncurry(String.prototype.charCodeAt);
export const indexOf = uncurry(String.prototype.indexOf);
export const slice = uncurry(String.prototype.slice);
export const startsWith = uncurry(String.prototype.startsWith);
export const exec = uncurry(RegExp.prototype.exec);

/** Cuts an object off from its prototype, to which the program may have added `get` or `toJSON`. */
export function bare<T extends object>(object: T): T {
  setPrototypeOf(object, null);
  return object;
}

export function defineProperty(target: object, key: PropertyKey, descriptor: PropertyDescriptor): void {
  define(target, key, bare(descriptor));
}

export function push<T>(list: T[], item: T): void {
  list[list.length] = item;
}

/** A map from strings or numbers that inherits nothing. */
export function dictionary<T>(): Record<string | number, T | undefined> {
  return { __proto__: null } as never;
}
