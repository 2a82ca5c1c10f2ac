/** Finds what an inputs file says to run, and refuses what plainly can't. */
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { displayPath, isFile } from '../../common/files';
import { UsageError } from '../../common/usage-error';
import { parse } from '../../syntax/parse';
import { resolvePackage } from '../load/package-entry';
import { findFile, resolveInProject } from '../load/resolve';
import { isNode } from '../runner/is-node';
import { splitFunction } from './labels';
import type { CommandTarget, FunctionTarget } from './plan';
import type { InputsSource } from './source';

const SCRIPT = /\.[cm]?[jt]sx?$/;

/** `path` is where the inputs file lies. */
export function functionTarget(
  { value, placeOf }: InputsSource,
  path: string,
  module?: string,
): FunctionTarget {
  if (!value.function) return { kind: 'function', module };
  const { specifier, exportName } = splitFunction(value.function);
  const file = findTarget(specifier.replaceAll('\\', '/'), path);
  if (!file)
    throw new UsageError(
      `"${specifier}" can't be loaded: there is no such file or package. Paths are relative to this file.`,
      placeOf(['function']),
    );
  return { kind: 'function', module, exported: { file: realpathSync(file), name: exportName } };
}

function findTarget(specifier: string, importer: string): string | undefined {
  const file =
    findFile(resolve(dirname(importer), specifier), importer) ?? resolveInProject(specifier, importer);
  if (file) return file;
  try {
    const resolved = createRequire(importer).resolve(specifier);
    return existsSync(resolved) ? resolved : undefined;
  } catch {
    return resolvePackage(specifier, dirname(importer));
  }
}

export function commandTarget({ value, placeOf }: InputsSource, dir: string, root: string): CommandTarget {
  const words = value.command!;
  if (words.length === 1 && /\s/.test(words[0]) && !existsSync(resolve(dir, words[0]))) {
    throw new UsageError(
      '"command" takes one word an item, such as ["node", "cli.js"].',
      placeOf(['command']),
    );
  }
  const at = words.findIndex(
    (word, index) => SCRIPT.test(word) && !word.startsWith('-') && !/[*?\s]/.test(word) && index > 0,
  );
  // Only after `node` is it certain that the word names the program and not, say, a file to write.
  const isProgram =
    at > 0 && isNode(words[0]) && !words.slice(1, at).some((word) => /^(-[ep]|--eval|--print)$/.test(word));
  if (
    isProgram &&
    words.slice(1, at).every((word, index) => word.startsWith('-') || words[index].startsWith('-'))
  ) {
    const script = resolve(dir, words[at]);
    if (isFile(script)) parse(readFileSync(script, 'utf8'), displayPath(root, script));
    else if (!words[at - 1].startsWith('-') || words[at - 1].includes('=')) {
      throw new UsageError(
        `"${words[at]}" can't be run: there is no such file. Paths are relative to this file.`,
        placeOf(['command', at]),
      );
    }
  }
  return { kind: 'command', words };
}
