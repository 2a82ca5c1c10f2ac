/** Teaches `import` the project's TypeScript, JSX and paths, and gives each generation its own modules. */
import { createRequire, type LoadHookContext, type ResolveHookContext } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { Compiler, exportedNames } from './compile';
import { isDeclaredModule, isDependency, needsCompiling } from './project';
import { findFile, resolveInProject } from './resolve';

/** Slots of the shared memory through which the main thread steers the hooks. */
export const GENERATION = 0;
/** Compile plain JavaScript too: that reads JSX, and gives a syntax error a place, which Node doesn't. */
export const COMPILE_ALL = 1;
/** Load TypeScript as ES modules whatever its package says, which top-level await needs. */
export const ALL_MODULES = 2;

const GENERATION_PARAMETER = 'path-spectra';

export interface HookSettings {
  state: Int32Array;
  cacheDir?: string;
}

interface Resolved {
  url: string;
  format?: string | null;
  importAttributes?: Record<string, string | undefined>;
}

interface Loaded {
  format?: string | null;
  source?: string | ArrayBuffer | NodeJS.TypedArray;
  shortCircuit?: boolean;
}

type Eventually<T> = T | Promise<T>;
type Next<Context, Result> = (subject: string, context: Context) => Eventually<Result>;

/** Node calls hooks synchronously or not, depending on how they were registered. */
function then<T, U>(
  start: () => Eventually<T>,
  use: (value: T) => U,
  recover?: (error: unknown) => Eventually<U>,
): Eventually<U> {
  let value: Eventually<T>;
  try {
    value = start();
  } catch (error) {
    if (recover) return recover(error);
    throw error;
  }
  return value instanceof Promise ? value.then(use, recover) : use(value);
}

const isRequire = ({ conditions }: { conditions?: string[] }): boolean =>
  [...(conditions ?? [])].includes('require');

export class ModuleHooks {
  private readonly state: Int32Array;
  private readonly compiler: Compiler;
  private readonly facades = new Map<string, string>();

  constructor({ state, cacheDir }: HookSettings) {
    this.state = state;
    this.compiler = new Compiler(cacheDir);
  }

  resolve(
    specifier: string,
    context: ResolveHookContext,
    next: Next<ResolveHookContext, Resolved>,
  ): Eventually<Resolved> {
    if (isRequire(context) || !context.parentURL?.startsWith('file:')) return next(specifier, context);
    const importer = fileURLToPath(context.parentURL);
    const finish = (resolved: Resolved): Resolved => {
      if (!resolved.url.startsWith('file:')) return resolved;
      const url = new URL(resolved.url);
      if (this.state[GENERATION] > 0) url.searchParams.set(GENERATION_PARAMETER, `${this.state[GENERATION]}`);
      const isJson = url.pathname.endsWith('.json');
      return { ...resolved, url: url.href, ...(isJson && { importAttributes: { type: 'json' } }) };
    };
    const inProject = resolveInProject(specifier, importer);
    return then(
      () => next(inProject ? pathToFileURL(inProject).href : specifier, context),
      finish,
      (error) => {
        const file = resolveLeniently(specifier, importer, error);
        return then(() => next(pathToFileURL(file).href, context), finish);
      },
    );
  }

  load(url: string, context: LoadHookContext, next: Next<LoadHookContext, Loaded>): Eventually<Loaded> {
    if (isRequire(context) || !url.startsWith('file:')) return next(url, context);
    const file = fileURLToPath(url);
    const compiled = (loaded: Loaded): Loaded => {
      const { format, source = '' } = loaded;
      if (format !== 'module') return loaded;
      const text = typeof source === 'string' ? source : new TextDecoder().decode(source as ArrayBuffer);
      return { format, source: this.compiler.compile(file, text, 'esm') };
    };
    if (!needsCompiling(file)) {
      const isChecked = this.state[COMPILE_ALL] && !isDependency(file);
      return isChecked ? then(() => next(url, context), compiled) : next(url, context);
    }
    if (isDeclaredModule(file) || (this.state[ALL_MODULES] && !file.endsWith('.cts'))) {
      return then(() => next(url, { ...context, format: 'module' }), compiled);
    }
    return { format: 'module', source: this.facadeOf(file), shortCircuit: true };
  }

  /** Node would look for the names of a CommonJS module in its uncompiled text, and find none. */
  private facadeOf(file: string): string {
    let facade = this.facades.get(file);
    if (facade === undefined) {
      const names = exportedNames(file).filter((name) => name !== 'default');
      facade = [
        `import { createRequire } from 'node:module';`,
        `const all = createRequire(import.meta.url)(${JSON.stringify(file)});`,
        `export default all?.__esModule && 'default' in all ? all.default : all;`,
        ...names
          .map((name) => JSON.stringify(name))
          .map((name, index) => `const _${index} = all[${name}]; export { _${index} as ${name} };`),
      ].join('\n');
      this.facades.set(file, facade);
    }
    return facade;
  }
}

/** For what only a bundler would find, such as `lodash/map`. Throws Node's own error if nothing does. */
function resolveLeniently(specifier: string, importer: string, error: unknown): string {
  const { code, url } = error as { code?: string; url?: string };
  if (code !== 'ERR_MODULE_NOT_FOUND' && code !== 'ERR_UNSUPPORTED_DIR_IMPORT') throw error;
  try {
    return (url && findFile(fileURLToPath(url), importer)) || createRequire(importer).resolve(specifier);
  } catch {
    throw error;
  }
}
