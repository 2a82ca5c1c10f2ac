import fs = require('node:fs');
import Module = require('node:module');
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { apply, exec, startsWith } from '../runtime/primordials';
import { whenLoaded } from './builtin-watch';
import { callSites } from './call-sites';
import { disguise } from './disguise';
import { isMainThread, loadThreads } from './threads';
import { isTransformed, transformed } from './transforms';

type LoadResult = { format?: string | null; source?: unknown };
type SyncHooks = {
  load(url: string, context: object, next: (url: string, context: object) => LoadResult): LoadResult;
};

type AnyFunction = (...args: never[]) => unknown;

export function hookModules(): void {
  const { registerHooks } = Module as unknown as { registerHooks?: (hooks: SyncHooks) => void };
  // With `module.register`, modules are read in a thread of Node's own.
  if (!isMainThread && (loadThreads() as { isInternalThread?: boolean }).isInternalThread) hookOpening();
  // Node 22 has these hooks too, but crashes when they meet asynchronous ones.
  else if (parseInt(process.versions.node) >= 24) return registerHooks!({ load: loadHook });
  else hookSyncReads();
  whenLoaded('internal/fs/promises', hookAsyncReads);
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

/** The loader reads through `fs`, by URL. Its reads are told from the program's by their caller. */
function fileToLoad(url: unknown, reader: AnyFunction): string | undefined {
  const file = typeof url === 'object' ? fileOf(url) : undefined;
  if (!file || !isTransformed(file)) return undefined;
  const callers = callSites(reader, 5);
  // With `Error` frozen, the shape of the call must do.
  if (!callers) return file;
  for (let index = 0; index < callers.length; index++) {
    const caller = callers[index].getFileName() ?? '';
    if (caller === 'node:internal/modules/esm/load') return file;
    if (caller !== 'node:fs' && !startsWith(caller, __dirname)) break;
  }
  return undefined;
}

/**
 * A wrapper of `fs.readFileSync` shows in the stacks of its errors. Node's ES module loader keeps the
 * function that it finds at its first read, so making it read now lets the program have the real one back.
 */
function hookSyncReads(): void {
  const { readFileSync } = fs;
  let isKeptByLoader = false;
  const readModule = function (this: unknown, ...args: Parameters<typeof readFileSync>): unknown {
    isKeptByLoader ||= this === undefined;
    const file = args.length === 1 && fileToLoad(args[0], readModule);
    const content = apply(readFileSync, fs, args);
    return file ? forImport(file, content) : content;
  };
  fs.readFileSync = disguise(readModule, readFileSync) as typeof readFileSync;
  if (!isMainThread || !process.features.require_module) return;
  const module = new Module('') as unknown as { _compile(...args: string[]): void };
  module._compile("import './empty.mjs'", `${__filename}.mjs`, 'module');
  if (isKeptByLoader) fs.readFileSync = readFileSync;
}

function hookAsyncReads(): void {
  const { promises } = fs;
  const { readFile } = promises;
  const readModule = (...args: Parameters<typeof readFile>): unknown => {
    const file = args.length === 1 && fileToLoad(args[0], readModule);
    const content = apply(readFile, promises, args);
    return file ? content.then((bytes) => forImport(file, bytes)) : content;
  };
  promises.readFile = disguise(readModule, readFile) as typeof readFile;
}

/** This thread's loader took `readFileSync` before we ran, so that function is given another file to open. */
function hookOpening(): void {
  const { openSync, readFileSync, unlinkSync, writeFileSync } = fs;
  const openModule = (...args: Parameters<typeof openSync>): number => {
    const file = fileToLoad(args[0], openModule);
    if (!file) return apply(openSync, fs, args);
    const { tmpdir } = process.getBuiltinModule('node:os');
    const copy = join(tmpdir(), `path-spectra-${process.pid}-${Math.random().toString(36).slice(2)}`);
    writeFileSync(copy, forImport(file, readFileSync(file, 'utf8')), { flag: 'wx', mode: 0o600 });
    const descriptor = openSync(copy, 'r');
    unlinkSync(copy);
    return descriptor;
  };
  fs.openSync = openModule as typeof openSync;
}
