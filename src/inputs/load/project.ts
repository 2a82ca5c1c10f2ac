/** What a file's own project says about it: its tsconfig and its package's module type. */
import { existsSync, readFileSync } from 'node:fs';
import { dirname, extname, join, resolve } from 'node:path';
import { createFilesMatcher, getTsconfig, parseTsconfig, type TsConfigResult } from 'get-tsconfig';
import { messageOf, UsageError } from '../../common/usage-error';

export const COMPILED_EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.jsx'];

export const needsCompiling = (file: string): boolean => COMPILED_EXTENSIONS.includes(extname(file));
export const isDependency = (file: string): boolean => /[\\/]node_modules[\\/]/.test(file);

const lookups = new Map<string, unknown>();
const tsconfigs = new Map<string, TsConfigResult | null>();

export function tsconfigOf(file: string): TsConfigResult | null {
  if (isDependency(file)) return null;
  if (!tsconfigs.has(file)) {
    try {
      const nearest =
        getTsconfig(file, 'tsconfig.json', lookups) ?? getTsconfig(file, 'jsconfig.json', lookups);
      tsconfigs.set(file, nearest && (referenceOwning(file, nearest) ?? nearest));
    } catch (error) {
      throw new UsageError(`its tsconfig can't be read: ${messageOf(error)}`, { file });
    }
  }
  return tsconfigs.get(file)!;
}

/** A tsconfig may hold nothing but references to the ones that have the options, as in Vite's templates. */
function referenceOwning(file: string, nearest: TsConfigResult): TsConfigResult | undefined {
  if (!nearest.config.references || createFilesMatcher(nearest)(file)) return undefined;
  return nearest.config.references
    .map(({ path }) => resolve(dirname(nearest.path), path))
    .map((path) => (path.endsWith('.json') ? path : join(path, 'tsconfig.json')))
    .filter((path) => existsSync(path))
    .map((path) => ({ path, config: parseTsconfig(path) }))
    .find((reference) => createFilesMatcher(reference)(file));
}

const packageTypes = new Map<string, string | undefined>();

function packageType(dir: string): string | undefined {
  if (!packageTypes.has(dir)) {
    const manifest = join(dir, 'package.json');
    const outer = (): string | undefined => (dirname(dir) === dir ? undefined : packageType(dirname(dir)));
    const own = (): string | undefined => JSON.parse(new TextDecoder().decode(readFileSync(manifest))).type;
    packageTypes.set(dir, existsSync(manifest) ? own() : outer());
  }
  return packageTypes.get(dir);
}

/** By extension and package type; the syntax of a `.js` file may still say otherwise. */
export function isDeclaredModule(file: string): boolean {
  if (/\.[cm][jt]s$/.test(file)) return /\.m[jt]s$/.test(file);
  return packageType(dirname(file)) === 'module';
}
