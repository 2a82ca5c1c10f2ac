/**
 * Changes source text as Node reads it for loading, so that every compiler further on (tsx, ts-node, Babel,
 * Node's own type stripping) starts from the changed text. The program's own reads are left alone. All of it
 * runs in the loading thread: `module.register` would cost each process more than V8 coverage does in all.
 */
import { addLoadWatcher, hookCommonJs } from './commonjs-loader';
import { hookModules } from './module-loader';
import { addTransform, type Matches, type Transform } from './transforms';

let isHooked = false;

export function hookLoaders(matches: Matches, transform: Transform): void {
  addTransform(matches, transform);
  hook();
}

/** Calls `then` when a CommonJS file has run, before whoever asked for it sees its exports. */
export function afterRequire(matches: Matches, then: (module: NodeJS.Module) => void): void {
  addLoadWatcher(matches, then);
  hook();
}

function hook(): void {
  if (isHooked) return;
  isHooked = true;
  hookCommonJs();
  hookModules();
}
