/**
 * Changes source text as Node reads it for loading, so that every compiler further on (tsx, ts-node, Babel,
 * Node's own type stripping) starts from the changed text. The program's own reads are left alone. All of it
 * runs in the loading thread: `module.register` would cost each process more than V8 coverage does in all.
 */
import fs = require('node:fs');
import Module = require('node:module');
import { fileURLToPath } from 'node:url';
import threads = require('node:worker_threads');
import { loadBundle } from '../common/load-bundle';
import { withoutByteOrderMark } from '../instrument/cache';
import { apply, defineProperty, exec, push, startsWith, trySet } from '../runtime/primordials';
import { callSites } from './call-sites';
import { disguise } from './disguise';

type Matches = (file: string) => boolean;
type Transform = (file: string, source: string) => string;

interface LoadingModule {
  filename: string | null;
  load(file: string): void;
  _compile(source: string, file: string, ...rest: unknown[]): unknown;
}

type LoadResult = { format?: string | null; source?: unknown };
type SyncHooks = {
  load(url: string, context: object, next: (url: string, context: object) => LoadResult): LoadResult;
};

const { readFileSync } = fs;
const { nextTick } = process;
const MAJOR_VERSION = parseInt(process.versions.node);
const transforms: { matches: Matches; transform: Transform }[] = [];
const loadWatchers: { matches: Matches; then: (module: NodeJS.Module) => void }[] = [];
let isHooked = false;
let unwrapReads: (() => void) | undefined;

function isTransformed(file: string): boolean {
  for (let index = 0; index < transforms.length; index++) if (transforms[index].matches(file)) return true;
  return false;
}

function transformed(file: string, content: unknown): string {
  let source = `${content}`;
  for (let index = 0; index < transforms.length; index++) {
    if (transforms[index].matches(file)) source = transforms[index].transform(file, source);
  }
  return source;
}

export function hookLoaders(matches: Matches, transform: Transform): void {
  push(transforms, { matches, transform });
  hook();
}

/** Calls `then` when a CommonJS file has run, before whoever asked for it sees its exports. */
export function afterRequire(matches: Matches, then: (module: NodeJS.Module) => void): void {
  push(loadWatchers, { matches, then });
  hook();
}

/**
 * Our wrapper of `fs.readFileSync` shows in the stacks of its errors. Node's ES module loader keeps the
 * function that it finds when it starts, so starting it now lets the program have the real one back.
 */
export function restoreFileReads(): void {
  unwrapReads?.();
}

function hook(): void {
  if (isHooked) return;
  isHooked = true;
  hookCommonJs();
  const { registerHooks } = Module as unknown as { registerHooks?: (hooks: SyncHooks) => void };
  // Node 22 has these hooks too, but crashes when they meet asynchronous ones. Those run in an internal thread.
  const { isInternalThread } = threads as { isInternalThread?: boolean };
  if (MAJOR_VERSION >= 24 && !isInternalThread) registerHooks!({ load: loadHook });
  else hookModuleReads();
}

/**
 * `Module.prototype.load` sets `paths` just before it reads the file. Acting then, rather than wrapping
 * `load`, leaves no frame of ours in the stack traces of the module's body.
 */
function hookCommonJs(): void {
  defineProperty(Module.prototype, 'paths', {
    configurable: true,
    get: () => undefined,
    set: function setPaths(this: LoadingModule, value: string[]): void {
      defineProperty(this, 'paths', { value, writable: true, enumerable: true, configurable: true });
      const file = this.filename;
      if (!file) return;
      watchLoad(this, file);
      if (!isTransformed(file)) return;
      const caller = callSites(setPaths, 1)?.[0];
      const isLoading = !caller || caller.getFunctionName() === 'Module.load';
      if (!(isLoading && transformNextRead(file) && caller)) transformWhenLoaded(this);
    },
  });
}

function watchLoad(module: LoadingModule, file: string): void {
  for (let index = 0; index < loadWatchers.length; index++) {
    const { matches, then } = loadWatchers[index];
    if (!matches(file)) continue;
    const earlier = Object.getOwnPropertyDescriptor(module, 'loaded')?.set;
    defineProperty(module, 'loaded', {
      get: () => false,
      set(value: boolean) {
        earlier?.call(module, value);
        defineProperty(module, 'loaded', { value, writable: true });
        then(module as unknown as NodeJS.Module);
      },
    });
  }
}

/** Returns false if the program has frozen `fs`. */
function transformNextRead(file: string): boolean {
  const read = fs.readFileSync;
  const restore = (): void => {
    if (fs.readFileSync === readOnce) trySet(fs, 'readFileSync', read);
  };
  let isDue = true;
  const readOnce = ((...args: Parameters<typeof read>) => {
    if (args[0] !== file || !isDue) return apply(read, fs, args);
    isDue = false;
    restore();
    const content = apply(read, fs, args);
    return typeof content === 'string' ? transformed(file, content) : Buffer.from(transformed(file, content));
  }) as typeof read;
  // In case the file's handler doesn't read it.
  nextTick(() => {
    isDue = false;
    restore();
  });
  return trySet(fs, 'readFileSync', readOnce);
}

/** Chiefly for a CommonJS file that an ES module imports: Node has read it already, to look for its exports. */
function transformWhenLoaded(module: LoadingModule): void {
  const prototype = Module.prototype as unknown as LoadingModule;
  const hidden = { configurable: true, writable: true };
  const load: LoadingModule['load'] = (file) => {
    transformNextRead(file);
    prototype.load.call(module, file);
  };
  const compile: LoadingModule['_compile'] = (source, file, ...rest) => {
    // Reading uses up the read that is due, if nothing else has.
    const onDisk = readFileSync(file, 'utf8');
    fs.readFileSync(file, 'utf8');
    return prototype._compile.call(
      module,
      withoutByteOrderMark(source) === withoutByteOrderMark(onDisk) ? transformed(file, source) : source,
      file,
      ...rest,
    );
  };
  defineProperty(module, 'load', { ...hidden, value: load });
  defineProperty(module, '_compile', { ...hidden, value: compile });
}

function fileOf(url: unknown): string | undefined {
  const href = typeof url === 'string' ? url : (url as URL | undefined)?.href;
  return href && startsWith(href, 'file:') ? fileURLToPath(href) : undefined;
}

const DEFINES_EXPORTS = /defineProperty\(\s*(?:module\.)?exports\b/;
const MODULE_SYNTAX = /(?:^|[;}])\s*(?:import|export)(?:\s+\w|\s*[{*"'])/m;

/** Node finds a CommonJS file's exports by the shape of its getters, so such a file is changed only when it runs. */
function forImport(file: string, content: unknown): Buffer {
  const source = `${content}`;
  const waits = exec(DEFINES_EXPORTS, source) && !exec(MODULE_SYNTAX, source);
  return Buffer.from(waits ? source : transformed(file, source));
}

/** The ES module loader reads through `fs`, by URL. Its reads are told from others by their caller. */
function hookModuleReads(): void {
  const fileToLoad = (args: unknown[], reader: (...args: never[]) => unknown): string | undefined => {
    const file = args.length === 1 && typeof args[0] === 'object' ? fileOf(args[0]) : undefined;
    if (!file || !isTransformed(file)) return undefined;
    const callers = callSites(reader, 4);
    // With `Error` frozen, the shape of the call must do.
    if (!callers) return file;
    for (let index = 0; index < callers.length; index++) {
      const caller = callers[index].getFileName() ?? '';
      if (!startsWith(caller, __dirname))
        return caller === 'node:internal/modules/esm/load' ? file : undefined;
    }
    return undefined;
  };

  const { readFileSync: readSync, promises } = fs;
  let isKeptByLoader = false;
  const readModuleSync = function (this: unknown, ...args: Parameters<typeof readSync>): unknown {
    isKeptByLoader ||= this === undefined;
    const file = fileToLoad(args, readModuleSync);
    const content = apply(readSync, fs, args);
    return file ? forImport(file, content) : content;
  };
  fs.readFileSync = disguise(readModuleSync, readSync) as typeof readSync;
  unwrapReads = () => {
    if (fs.readFileSync !== readModuleSync || !threads.isMainThread || !process.features.require_module)
      return;
    loadBundle('wake-loader.mjs');
    if (isKeptByLoader) fs.readFileSync = readSync;
  };

  const { readFile } = promises;
  const readModule = (...args: Parameters<typeof readFile>): unknown => {
    const file = fileToLoad(args, readModule);
    const content = apply(readFile, promises, args);
    return file ? content.then((bytes) => forImport(file, bytes)) : content;
  };
  promises.readFile = disguise(readModule, readFile) as typeof readFile;
}

// Plain CommonJS is left to `hookCommonJs`.
const MODULE_FORMATS: Record<string, boolean> = {
  module: true,
  'module-typescript': true,
  'commonjs-typescript': true,
};

const loadHook: SyncHooks['load'] = (url, context, next) => {
  const result = next(url, context);
  const file = fileOf(url);
  const isModule = MODULE_FORMATS[result.format ?? ''] === true;
  return isModule && file && isTransformed(file)
    ? { ...result, source: transformed(file, result.source) }
    : result;
};
