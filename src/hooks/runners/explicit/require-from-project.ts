import { createRequire } from 'node:module';
import { join } from 'node:path';

/** The default export of a module, found from the project or else from the Jest that is running. */
export function requireFromProject<T>(name: string, rootDir: string): T {
  const load = createRequire(join(rootDir, 'package.json'));
  const paths = [rootDir, ...(require.main ? [require.main.path] : [])];
  const exports = load(load.resolve(name, { paths })) as T & { default?: T };
  return exports.default ?? exports;
}
