import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, extname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Esbuild from 'esbuild';
import type { TsConfigJson } from 'get-tsconfig';
import type TypeScript from 'typescript';
import { INPUTS_FILE, writeAtomically } from '../../common/files';
import { UsageError } from '../../common/usage-error';
import { needsCompiling, tsconfigOf } from './project';

type Format = 'cjs' | 'esm';
type CompilerOptions = TsConfigJson.CompilerOptions;

export const MODULE_SYNTAX =
  /(^|[;}])\s*(import\s*[{*'"]|import\s+\w|export\s*[{*]|export\s+\w)|import\.meta/m;

let loaded: typeof Esbuild | undefined;

function esbuild(): typeof Esbuild {
  if (loaded) return loaded;
  // Without its worker thread, esbuild leaves nothing running in the user's process.
  const { env } = process;
  const before = env.ESBUILD_WORKER_THREADS;
  env.ESBUILD_WORKER_THREADS = '0';
  loaded = createRequire(__filename)('esbuild') as typeof Esbuild;
  if (before === undefined) delete env.ESBUILD_WORKER_THREADS;
  else env.ESBUILD_WORKER_THREADS = before;
  return loaded;
}

/** Turns TypeScript, JSX and module syntax into what this Node runs, with the options of the file's project. */
export class Compiler {
  private readonly outputs = new Map<string, { source: string; code: string }>();

  constructor(private readonly cacheDir?: string) {}

  compile(file: string, source: string, format: Format): string {
    let output = this.outputs.get(format + file);
    if (output?.source !== source) {
      this.outputs.set(format + file, (output = { source, code: this.throughCache(file, source, format) }));
    }
    return output.code;
  }

  private throughCache(file: string, source: string, format: Format): string {
    const options = tsconfigOf(file)?.config.compilerOptions ?? {};
    // An inputs module holds environment values and stdin, which are never stored.
    if (!this.cacheDir || INPUTS_FILE.test(file)) return transform(file, source, format, options);
    const key = JSON.stringify([PACKAGE_VERSION, process.version, file, format, options, source]);
    const cached = join(this.cacheDir, createHash('sha1').update(key).digest('hex'));
    if (existsSync(cached)) return readFileSync(cached, 'utf8');
    const code = transform(file, source, format, options);
    try {
      writeAtomically(cached, code);
    } catch {
      // A full disk only costs time.
    }
    return code;
  }
}

function transform(file: string, source: string, format: Format, options: CompilerOptions): string {
  const loader = /\.[cm]?ts$/.test(file) ? 'ts' : extname(file) === '.tsx' ? 'tsx' : 'jsx';
  const meta = { url: pathToFileURL(file).href, filename: file, dirname: dirname(file) };
  const define = Object.entries(meta).map(([name, value]) => [`import.meta.${name}`, JSON.stringify(value)]);
  try {
    return esbuild().transformSync(withDecoratorMetadata(file, source, options), {
      loader,
      format,
      platform: 'node',
      target: `node${process.versions.node}`,
      sourcefile: file,
      sourcemap: 'inline',
      sourcesContent: false,
      logLevel: 'silent',
      tsconfigRaw: JSON.stringify({ compilerOptions: { ...options, jsx: jsxMode(source, options) } }),
      // The block lets a module declare its own `__dirname`.
      ...(format === 'cjs' &&
        MODULE_SYNTAX.test(source) && {
          define: Object.fromEntries(define),
          banner: '"use strict";{',
          footer: '}',
        }),
    }).code;
  } catch (error) {
    throw located(error, file);
  }
}

/** With `preserve`, or no setting, a bundler would decide; the source shows which kind it was written for. */
function jsxMode(source: string, { jsx, jsxFactory }: CompilerOptions): CompilerOptions['jsx'] {
  if (jsx === 'react' || jsx === 'react-jsx' || jsx === 'react-jsxdev') return jsx;
  return jsxFactory || /@jsx\s|(import|as|const|let|var)\s+React\b/.test(source) ? 'react' : 'react-jsx';
}

/** esbuild can't emit decorator metadata, so the project's own TypeScript does. */
function withDecoratorMetadata(file: string, source: string, options: CompilerOptions): string {
  if (!options.emitDecoratorMetadata || !needsCompiling(file) || !source.includes('@')) return source;
  let typescript: typeof TypeScript;
  try {
    typescript = createRequire(file)('typescript') as typeof TypeScript;
  } catch {
    return source;
  }
  const wanted = { ...options, module: 'esnext', jsx: 'preserve', sourceMap: false, inlineSourceMap: true };
  const compilerOptions = typescript.convertCompilerOptionsFromJson(wanted, dirname(file)).options;
  return typescript.transpileModule(source, { fileName: file, compilerOptions }).outputText;
}

function located(error: unknown, file: string): unknown {
  const [first] = (error as Partial<Esbuild.TransformFailure>).errors ?? [];
  if (!first?.location) return error;
  return new UsageError(first.text, { file, line: first.location.line, column: first.location.column + 1 });
}

/** The names that a module exports, through any `export *` of its project's files. */
export function exportedNames(file: string): string[] {
  try {
    const { metafile } = esbuild().buildSync({
      entryPoints: [file],
      bundle: true,
      packages: 'external',
      platform: 'node',
      format: 'esm',
      metafile: true,
      write: false,
      logLevel: 'silent',
    });
    return Object.values(metafile.outputs)[0].exports;
  } catch (error) {
    throw located(error, file);
  }
}
