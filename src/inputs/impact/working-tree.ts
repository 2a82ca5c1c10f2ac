import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { statIfThere } from '../../common/files';
import { remembered } from '../../common/remembered';
import { fileFilter } from '../../hooks/file-filter';
import { compileFileRules } from '../../hooks/file-rules';
import { hasChanged, listProjectFiles, readProjectFile } from '../../hooks/project-files';
import { isUnwatched } from '../../hooks/surroundings';
import type { Profile } from '../../profile/profile';

/** A folder's files, as change impact asks about them. Each is read once. */
export interface WorkingTree {
  /** The files that can matter, for finding new ones and for resolving imports. */
  paths: Set<string>;
  textOf(path: string): string | undefined;
  hasChanged(path: string, fingerprint: string): boolean;
  /** True for a file that was made, moved or saved after the profile. */
  isRecent(path: string): boolean;
  /** All files, data too, which `paths` mostly lacks. */
  listAll(): string[];
  /** True where it is known that the recording would have given the file probes, had it loaded. */
  isChosen(path: string): boolean;
  /** True for the name of an installed package, as against an alias or a linked workspace. */
  isInstalled(name: string): boolean;
}

export function workingTree(root: string, storeDir: string, profile: Profile): WorkingTree {
  const textOf = remembered((path: string) => readProjectFile(root, path));
  const { files } = listProjectFiles(
    root,
    storeDir,
    profile.inputs.some((input) => isUnwatched(profile, input)),
  );
  const unlisted = profile.files.map(({ path }) => path).filter((path) => textOf(path) !== undefined);
  const { origin } = profile;
  const choosesNothing = origin.kind === 'inputs' && !/\b(in|ex)clude\b/.test(textOf(origin.file) ?? '');
  const choice = origin.kind === 'command' ? origin : choosesNothing && {};
  let all: string[] | undefined;
  let includes: ((file: string) => boolean) | undefined;
  return {
    paths: new Set([...files, ...unlisted]),
    textOf,
    hasChanged: (path, fingerprint) => hasChanged(root, path, fingerprint),
    isRecent: (path) => (statIfThere(join(root, path))?.ctimeMs ?? -Infinity) > Date.parse(profile.created),
    listAll: () => (all ??= listProjectFiles(root, storeDir, true).files),
    isChosen: (path) =>
      !!choice && (includes ??= fileFilter(compileFileRules(root, choice)))(join(realpathSync(root), path)),
    isInstalled: remembered(
      (name: string) =>
        isInstalled(root, name) && !unlisted.some((path) => path.includes(`node_modules/${name}/`)),
    ),
  };
}

function isInstalled(folder: string, name: string): boolean {
  const path = join(folder, 'node_modules', name);
  if (existsSync(path)) return realpathSync(path).includes('node_modules');
  return dirname(folder) !== folder && isInstalled(dirname(folder), name);
}
