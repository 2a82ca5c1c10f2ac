import { apply } from '../../runtime/primordials';

type Trap = (target: (...args: unknown[]) => unknown, self: unknown, args: unknown[]) => unknown;

interface Wasm {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: { trap: Trap } };
}

/**
 * JavaScript has no tail calls, and WebAssembly has. With `$t` for a function of three references that gives one:
 *
 *     (import "m" "a" (func $a (type $t)))
 *     (import "m" "b" (func $b (type $t)))
 *     (func (export "trap") (type $t)
 *       (drop (call $a (local.get 0) (local.get 1) (local.get 2)))
 *       (return_call $b (local.get 0) (local.get 1) (local.get 2)))
 */
// prettier-ignore
const ONE_THEN_THE_OTHER = new Uint8Array([
  0, 97, 115, 109, 1, 0, 0, 0, // Header
  1, 8, 1, 96, 3, 111, 111, 111, 1, 111, // Type
  2, 13, 2, 1, 109, 1, 97, 0, 0, 1, 109, 1, 98, 0, 0, // Imports
  3, 2, 1, 0, // Function
  7, 8, 1, 4, 116, 114, 97, 112, 0, 2, // Export
  10, 21, 1, 19, 0, 32, 0, 32, 1, 32, 2, 16, 0, 26, 32, 0, 32, 1, 32, 2, 18, 1, 11, // Code
]);

// Node lacks it under `--jitless`.
const { WebAssembly } = globalThis as { WebAssembly?: Wasm };

/** A proxy's `apply` trap that calls `first`, and is then no longer on the stack while the target runs. */
export function framelessTrap(first: Trap): Trap {
  if (!WebAssembly) return (target, self, args) => (first(target, self, args), apply(target, self, args));
  const imports = { m: { a: first, b: apply } };
  return new WebAssembly.Instance(new WebAssembly.Module(ONE_THEN_THE_OTHER), imports).exports.trap;
}
