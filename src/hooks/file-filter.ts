import { sep } from 'node:path';
import { exec, slice, startsWith } from '../runtime/primordials';

/** Matches the files under `folder` whose path from there, with `/`, fits `pattern` but not `unless`. */
export interface FileRule {
  /** Absolute, with a separator at its end. */
  folder: string;
  pattern: string;
  unless?: string;
}

/** Which files to profile, as plain data: see `compileFileRules`. */
export interface FileRules {
  include: FileRule[];
  exclude: FileRule[];
}

export const SOURCE_FILE = /(?<!\.d)\.(?:[cm]?[jt]s|[jt]sx)$/;

/** Runs in the user's process, for every file that it loads. */
export function fileFilter(rules: FileRules): (file: string) => boolean {
  const matcher = (list: FileRule[]): ((file: string) => boolean) => {
    const compiled = list.map(({ folder, pattern, unless }) => ({
      folder,
      pattern: new RegExp(pattern),
      unless: unless && new RegExp(unless),
    }));
    return (file) => {
      for (let index = 0; index < compiled.length; index++) {
        const { folder, pattern, unless } = compiled[index];
        if (!startsWith(file, folder)) continue;
        const path =
          sep === '/' ? slice(file, folder.length) : file.slice(folder.length).replaceAll(sep, '/');
        if (!(unless && exec(unless, path)) && exec(pattern, path)) return true;
      }
      return false;
    };
  };
  const isIncluded = matcher(rules.include);
  const isExcluded = matcher(rules.exclude);
  return (file) => exec(SOURCE_FILE, file) !== null && isIncluded(file) && !isExcluded(file);
}
