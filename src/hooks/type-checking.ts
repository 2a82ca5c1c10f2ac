/**
 * ts-node and ts-jest type-check what they compile. Probes don't type-check, and hiding their errors would
 * hide the user's too. So each language service becomes two: one checks the text without probes, and the
 * other, made when first needed, emits the text with them.
 */
import type TypeScript from 'typescript';
import { hasProbes } from '../instrument/cache';
import { exec } from '../runtime/primordials';
import { afterRequire } from './loaders';

type Compiler = typeof TypeScript;

interface ProbeRemover {
  withoutProbes: (text: string) => string;
  /** For probes other than those of profiling. */
  hasProbes?: (text: string) => boolean;
}

const COMPILER = /[\\/]typescript[\\/]lib[\\/]typescript\.js$/;

export function checkTypesWithoutProbes(remover: ProbeRemover): void {
  afterRequire(
    (file) => exec(COMPILER, file) !== null,
    (module) => {
      const compiler = module.exports as Compiler;
      // Its exports are getters that can't be redefined.
      module.exports = Object.defineProperties(Object.create(Object.getPrototypeOf(compiler) as object), {
        ...Object.getOwnPropertyDescriptors(compiler),
        createLanguageService: {
          value: twinServices(compiler, remover),
          enumerable: true,
          writable: true,
          configurable: true,
        },
      });
    },
  );
}

function twinServices(compiler: Compiler, remover: ProbeRemover): Compiler['createLanguageService'] {
  return (host, registry, ...rest) => {
    const probedText = (file: string): string | undefined => {
      const snapshot = host.getScriptSnapshot(file);
      const text = snapshot?.getText(0, snapshot.getLength());
      return text !== undefined && (remover.hasProbes ?? hasProbes)(text) ? text : undefined;
    };
    const checkingHost: TypeScript.LanguageServiceHost = Object.create(host);
    checkingHost.getScriptSnapshot = (file) => {
      const probed = probedText(file);
      return probed
        ? compiler.ScriptSnapshot.fromString(remover.withoutProbes(probed))
        : host.getScriptSnapshot(file);
    };
    const checking = compiler.createLanguageService(checkingHost, registry, ...rest);

    const emittingHost: TypeScript.LanguageServiceHost = Object.create(host);
    emittingHost.getCompilationSettings = () => ({
      ...host.getCompilationSettings(),
      noEmitOnError: false,
      declaration: false,
    });
    let emitting: TypeScript.LanguageService | undefined;
    return {
      ...checking,
      getEmitOutput(file, ...options) {
        const service = probedText(file)
          ? (emitting ??= compiler.createLanguageService(emittingHost))
          : checking;
        return service.getEmitOutput(file, ...options);
      },
    };
  };
}
