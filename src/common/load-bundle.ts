import { runFromCache } from './code-cache';
import { bundlePath } from './files';
import { withRealFiles } from './real-files';

const loaded: Record<string, unknown> = { __proto__: null };

/** Loads another of our bundles when it is first needed, so that commands without it start sooner. */
export function loadBundle<T>(name: string): T {
  const load = (file: string): unknown =>
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    runFromCache(file) ?? require(file);
  return (loaded[name] ??= withRealFiles(() => load(bundlePath(name)))) as T;
}
