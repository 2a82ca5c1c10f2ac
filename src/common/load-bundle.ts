import { bundlePath } from './files';
import { withRealFiles } from './real-files';

/** Loads another of our bundles when it is first needed, so that commands without it start sooner. */
export function loadBundle<T>(name: string): T {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return withRealFiles(() => require(bundlePath(name)) as T);
}
