/** Teaches `require` the project's TypeScript, JSX and paths, and makes loading a module again cheap. */
import fs from 'node:fs';
import Module, { createRequire } from 'node:module';
import { compileFunction } from 'node:vm';
import { type Compiler, MODULE_SYNTAX } from './compile';
import { COMPILED_EXTENSIONS, isDependency, needsCompiling } from './project';
import { findFile, resolveInProject } from './resolve';

interface CommonJsModule extends NodeJS.Module {
  _compile(source: string, file: string, format?: string): unknown;
}

interface Internals {
  prototype: CommonJsModule;
  _extensions: Record<string, (module: CommonJsModule, file: string) => void>;
  _resolveFilename(request: string, parent: NodeJS.Module | undefined, ...rest: unknown[]): string;
}

interface Seen {
  source: string;
  code: string;
  body?: (...values: unknown[]) => unknown;
  /** Node keeps a source map only as long as the module that it came with. */
  owner?: CommonJsModule;
}

const PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];
const internals = Module as unknown as Internals;

export function parsesAsCommonJs(source: string): boolean {
  try {
    compileFunction(source.replace(/^\uFEFF/, ''), PARAMETERS);
    return true;
  } catch {
    return false;
  }
}

export function hookCommonJs(compiler: Compiler, beforeDynamicImport: () => void): void {
  hookResolution();
  for (const extension of COMPILED_EXTENSIONS) {
    // Not enumerable, or Node would try these extensions for every dependency too.
    Object.defineProperty(internals._extensions, extension, {
      value:
        internals._extensions[extension] ??
        ((module: CommonJsModule, file: string) => module._compile(fs.readFileSync(file, 'utf8'), file)),
      writable: true,
      configurable: true,
    });
  }

  // Node's own `require` of an ES module could never be made to forget it, so those are compiled too.
  const runnable = (file: string, source: string, format?: string): string => {
    const mayBeForeign = !isDependency(file) || MODULE_SYNTAX.test(source);
    const isForeign =
      needsCompiling(file) || format === 'module' || (mayBeForeign && !parsesAsCommonJs(source));
    return isForeign ? compiler.compile(file, source, 'cjs') : source;
  };

  const seen = new Map<string, Seen>();
  const { _compile } = internals.prototype;
  internals.prototype._compile = function (source, file, format) {
    const earlier = seen.get(file);
    if (earlier?.source !== source) {
      const code = runnable(file, source, format);
      if (/\bimport\s*\(/.test(code)) beforeDynamicImport();
      seen.set(file, { source, code });
      return _compile.call(this, code, file, 'commonjs');
    }
    if (!earlier.body) {
      const body = `return function (${PARAMETERS}) {${earlier.code.replace(/^\uFEFF?#!/, '//')}\n}`;
      earlier.body = _compile.call(this, body, file, 'commonjs') as Seen['body'];
      earlier.owner = this;
    }
    const require = Object.assign((id: string): unknown => this.require(id), createRequire(file));
    return earlier.body!.call(this.exports, this.exports, require, this, file, this.path);
  };
}

function hookResolution(): void {
  const { _resolveFilename } = internals;
  internals._resolveFilename = function (request, parent, ...rest) {
    const importer = parent?.filename;
    const hasOwnPaths = Boolean((rest[1] as { paths?: unknown } | undefined)?.paths);
    const inProject = importer && !hasOwnPaths ? resolveInProject(request, importer) : undefined;
    try {
      return _resolveFilename.call(this, inProject ?? request, parent, ...rest);
    } catch (error) {
      // A package's `imports` may name the `.js` output of a `.ts` file.
      const missing = /^Cannot find module '(.+\.[cm]?js)'/.exec((error as Error).message)?.[1];
      const source = importer && missing && request.startsWith('#') && findFile(missing, importer);
      if (source) return source;
      throw error;
    }
  };
}
