import fs = require('node:fs');
import Module = require('node:module');
import { withoutByteOrderMark } from '../instrument/cache';
import { apply, defineProperty, push, trySet } from '../runtime/primordials';
import { callSites } from './call-sites';
import { isTransformed, type Matches, transformed } from './transforms';

interface LoadingModule {
  filename: string | null;
  load(file: string): void;
  _compile(source: string, file: string, ...rest: unknown[]): unknown;
}

const { readFileSync } = fs;
const { nextTick } = process;
const loadWatchers: { matches: Matches; then: (module: NodeJS.Module) => void }[] = [];

export function addLoadWatcher(matches: Matches, then: (module: NodeJS.Module) => void): void {
  push(loadWatchers, { matches, then });
}

/**
 * `Module.prototype.load` sets `paths` just before it reads the file. Acting then, rather than wrapping
 * `load`, leaves no frame of ours in the stack traces of the module's body.
 */
export function hookCommonJs(): void {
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
