import { apply, defineProperty, indexOf } from '../runtime/primordials';

type AnyFunction = (...args: never[]) => unknown;

const originals = new WeakMap<object, unknown>();
const originalOf = WeakMap.prototype.get.bind(originals);
const remember = WeakMap.prototype.set.bind(originals);

/** Makes a wrapper show the name, length and text of the function that it stands in for. */
export function disguise<T extends AnyFunction>(wrapper: T, original: AnyFunction): T {
  defineProperty(wrapper, 'name', { value: original.name });
  defineProperty(wrapper, 'length', { value: original.length });
  remember(wrapper, original);
  return wrapper;
}

/** Programs send a function's text to workers, browsers and `vm`, so it must come without probes. */
export function hideProbesFromToString(global: object, withoutProbes: (text: string) => string): void {
  const { prototype } = (global as typeof globalThis).Function;
  const original = prototype.toString;
  if (originalOf(original)) return;
  // A method, since like the built-in it must not be a constructor.
  const { toString } = {
    toString(this: object): string {
      const text: string = apply(original, originalOf(this) ?? this, []);
      return indexOf(text, '__cov') < 0 ? text : withoutProbes(text);
    },
  };
  defineProperty(prototype, 'toString', { value: disguise(toString, original) });
}
