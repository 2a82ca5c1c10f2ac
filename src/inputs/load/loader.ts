import { readFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { bundlePath } from '../../common/files';
import { messageOf } from '../../common/usage-error';
import { hookCommonJs, parsesAsCommonJs } from './commonjs';
import { Compiler, MODULE_SYNTAX } from './compile';
import { ALL_MODULES, COMPILE_ALL, GENERATION, type HookSettings, ModuleHooks } from './module-hooks';
import { isDeclaredModule } from './project';

export type Exports = Record<string, unknown>;

const { cache } = createRequire(__filename);

const modules = new Map<string, boolean>();

function isModule(file: string): boolean {
  if (!modules.has(file)) {
    const source = file.endsWith('.js') ? readFileSync(file, 'utf8') : '';
    modules.set(file, isDeclaredModule(file) || (MODULE_SYNTAX.test(source) && !parsesAsCommonJs(source)));
  }
  return modules.get(file)!;
}

/** Loads the user's modules into this process as their own project would. Make one, before any of them loads. */
export class Loader {
  private readonly state = new Int32Array(new SharedArrayBuffer(3 * Int32Array.BYTES_PER_ELEMENT));
  private readonly permanent = new Set(Object.keys(cache));
  private hasModuleHooks = false;

  /** `cacheDir` is an existing folder that keeps compiled files between runs. */
  constructor(private readonly cacheDir?: string) {
    process.setSourceMapsEnabled(true);
    hookCommonJs(new Compiler(cacheDir), () => this.hookModules());
  }

  async load(file: string): Promise<Exports> {
    if (!isModule(file) && !this.state[ALL_MODULES]) {
      try {
        return createRequire(__filename)(file) as Exports;
      } catch (error) {
        // These two load only as ES modules.
        if (!/^No "exports" main defined|Top-level await/.test(messageOf(error))) throw error;
        this.forget();
        this.state[ALL_MODULES] = 1;
      }
    }
    this.hookModules();
    try {
      return (await import(pathToFileURL(file).href)) as Exports;
    } catch (error) {
      if (!(error instanceof SyntaxError) || this.state[COMPILE_ALL]) throw error;
      this.state[COMPILE_ALL] = 1;
      this.forget();
      return this.load(file);
    }
  }

  /** From now on every module loads afresh, dependencies too. Only native addons can't. */
  forget(): void {
    this.state[GENERATION]++;
    for (const file of Object.keys(cache)) {
      if (!this.permanent.has(file) && !file.endsWith('.node')) delete cache[file];
    }
  }

  /** Put off until an ES module may load, since it costs a thread before Node 24. */
  private hookModules(): void {
    if (this.hasModuleHooks) return;
    this.hasModuleHooks = true;
    const data: HookSettings = { state: this.state, cacheDir: this.cacheDir };
    // Node 22 has both kinds of hook, but crashes when they are mixed.
    if (parseInt(process.versions.node) < 24) {
      Module.register(pathToFileURL(bundlePath('target-hooks.cjs')), { data });
      return;
    }
    const hooks = new ModuleHooks(data);
    const { registerHooks } = Module as unknown as { registerHooks(hooks: object): void };
    registerHooks({ resolve: hooks.resolve.bind(hooks), load: hooks.load.bind(hooks) });
  }
}
