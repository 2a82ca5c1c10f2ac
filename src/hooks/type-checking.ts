/**
 * ts-node and ts-jest type-check what they compile. Probes don't type-check, and hiding their errors would
 * hide the user's too. So each language service becomes two: one checks the text without probes, and the
 * other, made when first needed, emits the text with them.
 */
import { normalize } from 'node:path';
import type TypeScript from 'typescript';
import { hasProbes as hasPathProbes } from '../instrument/cache';
import { afterRequire } from './loaders';
import { matching } from './transforms';

type Compiler = typeof TypeScript;
type Host = TypeScript.LanguageServiceHost;

interface Prober {
  instrument(file: string, source: string): string;
  withoutProbes(text: string): string;
  /** For probes other than those of profiling. */
  hasProbes?: (text: string) => boolean;
}

const COMPILER = /[\\/]typescript[\\/]lib[\\/]typescript\.js$/;

export function checkTypesWithoutProbes(prober: Prober): void {
  afterRequire(matching(COMPILER, 'typescript'), (module) => {
    const compiler = module.exports as Compiler;
    // Its exports are getters that can't be redefined.
    module.exports = Object.defineProperties(Object.create(Object.getPrototypeOf(compiler) as object), {
      ...Object.getOwnPropertyDescriptors(compiler),
      createLanguageService: {
        value: twinServices(compiler, prober),
        enumerable: true,
        writable: true,
        configurable: true,
      },
    });
  });
}

function twinServices(compiler: Compiler, prober: Prober): Compiler['createLanguageService'] {
  const { hasProbes = hasPathProbes } = prober;
  return (host, registry, ...rest) => {
    const original = (text: string): string => (hasProbes(text) ? prober.withoutProbes(text) : text);
    const checkingHost = hostOver(compiler, host, (_file, text) => original(text));
    const checking = compiler.createLanguageService(checkingHost, registry, ...rest);

    // It has the probes of all files from the start, so that it builds one program and not one for each file.
    const emittingHost = hostOver(compiler, host, (file, text) => prober.instrument(normalize(file), text));
    emittingHost.getCompilationSettings = () => ({
      ...host.getCompilationSettings(),
      noEmitOnError: false,
      declaration: false,
      noCheck: true,
    });
    let emitting: TypeScript.LanguageService | undefined;
    return {
      ...checking,
      getEmitOutput(file, ...options) {
        const service = hasProbes(textOf(host, file) ?? '')
          ? (emitting ??= compiler.createLanguageService(emittingHost))
          : checking;
        return service.getEmitOutput(file, ...options);
      },
    };
  };
}

function textOf(host: Host, file: string): string | undefined {
  const snapshot = host.getScriptSnapshot(file);
  return snapshot?.getText(0, snapshot.getLength());
}

/** A host whose files are edited. A file's version moves only with its edited text, since each move costs a new program. */
function hostOver(compiler: Compiler, host: Host, edit: (file: string, text: string) => string): Host {
  const files = new Map<string, { seen: string; text: string | undefined; version: number }>();
  const current = (file: string): { text: string | undefined; version: number } => {
    const known = files.get(file);
    if (known && known.seen === host.getScriptVersion(file) && known.text !== undefined) return known;
    const given = textOf(host, file);
    const text = given && edit(file, given);
    const version = (known?.version ?? 0) + (known?.text === text ? 0 : 1);
    // Asked again, as a host may number a file when it first reads it.
    const entry = { seen: host.getScriptVersion(file), text, version };
    files.set(file, entry);
    return entry;
  };
  const over: Host = Object.create(host);
  over.getScriptVersion = (file) => String(current(file).version);
  over.getScriptSnapshot = (file) => {
    const { text } = current(file);
    return text === undefined ? undefined : compiler.ScriptSnapshot.fromString(text);
  };
  return over;
}
