/** What change impact must know of a recording besides its spectra. It is kept in `details.surroundings`. */
import { statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve, sep } from 'node:path';
import { displayPath } from '../common/files';
import type { InputInfo, Profile } from '../profile/profile';
import type { Store } from '../profile/store';
import {
  CODE_FILE,
  DEPENDENCY_FILE,
  fingerprint,
  isSetting,
  listProjectFiles,
  readProjectFile,
} from './project-files';
import { type Report, testDetailsOf } from './runners/test-details';

export interface Surroundings {
  /** The Node version that ran Path Spectra. */
  node: string;
  /** By path: see `fingerprint`. */
  files: Record<string, string>;
  /** Test files and their helpers, so that an edited comment can be told from an edited test. */
  sources: Record<string, string>;
  /** By `inputKey`: the paths that it looked at, less dependencies. The empty key is work outside any file. */
  reads: Record<string, string[]>;
}

export interface Recording {
  store: Store;
  /** `Date.now()` before the first process started. */
  started: number;
  /** By owner: what `watchReads` gave. */
  reads: Map<string, Iterable<string>>;
  /** By owner: the input, or an adapter's report. What other owners read counts for every input. */
  owners: Map<string, InputInfo>;
  /** The profile whose inputs this recording adds to. */
  earlier?: Profile;
}

/** Matches no fingerprint, so the file counts as changed. */
const UNKNOWN = '';
const LONGEST_SOURCE = 2 ** 20;
/** They hold environment values and stdin, which are never stored. */
const INPUTS_FILE = /\.inputs\.\w+$/;

export function surroundingsOf(profile: Profile): Surroundings | undefined {
  return profile.details?.surroundings as Surroundings | undefined;
}

/** Names an input in every run. It starts with the test file, if there is one, and then a line break. */
export function inputKey(info: InputInfo): string {
  const test = testDetailsOf(info);
  if (test) return `${info.file ?? ''}\n${test.id}`;
  return info.kind === 'background' ? '' : `\n${JSON.stringify([...info.sets, info.name])}`;
}

export function withSurroundings(profile: Profile, recording: Recording): Profile {
  const { store, started, earlier } = recording;
  const { reads, dependencies } = sortReads(recording);
  const read = new Set(Object.values(reads).flat());
  const defining = new Set(profile.inputs.flatMap(({ file }) => file ?? []));
  if (profile.origin.kind === 'inputs') defining.add(profile.origin.file);
  const profiled = new Set(profile.files.map(({ path }) => path));

  const files: Surroundings['files'] = {};
  const sources: Surroundings['sources'] = {};
  const listed = listProjectFiles(store.cwd, store.dir);
  for (const path of new Set([...listed, ...defining, ...read, ...dependencies])) {
    if (profiled.has(path)) continue;
    const wasSavedMeanwhile = defining.has(path) && modified(resolve(store.cwd, path)) > started + 1;
    files[path] = wasSavedMeanwhile ? UNKNOWN : fingerprint(store.cwd, path);
    const isKept = CODE_FILE.test(path) && !INPUTS_FILE.test(path) && !isSetting(path) && !wasSavedMeanwhile;
    const source = isKept && (defining.has(path) || read.has(path)) && readProjectFile(store.cwd, path);
    if (source && source.length <= LONGEST_SOURCE) sources[path] = source;
  }

  const before = earlier && surroundingsOf(earlier);
  for (const [path, print] of Object.entries(before?.files ?? {})) {
    if ((files[path] ??= print) === print) continue;
    files[path] = UNKNOWN;
    delete sources[path];
  }
  for (const [key, paths] of Object.entries(before?.reads ?? {})) {
    reads[key] = [...new Set([...paths, ...(reads[key] ?? [])])];
  }
  const surroundings: Surroundings = { node: process.version, files, sources, reads };
  return { ...profile, details: { ...profile.details, surroundings } };
}

function sortReads({ store, reads: byOwner, owners }: Recording): {
  reads: Surroundings['reads'];
  dependencies: Set<string>;
} {
  const byKey = new Map<string, Set<string>>();
  const dependencies = new Set<string>();
  const spelled = new Map<string, string | undefined>();
  for (const [owner, files] of byOwner) {
    const keys = keysOf(owner, owners, store.cwd);
    for (const file of files) {
      if (!spelled.has(file)) spelled.set(file, projectPath(store, file));
      const path = spelled.get(file);
      if (path === undefined) continue;
      if (DEPENDENCY_FILE.test(path)) dependencies.add(path);
      else for (const key of keys) byKey.set(key, (byKey.get(key) ?? new Set<string>()).add(path));
    }
  }
  return { reads: Object.fromEntries([...byKey].map(([key, paths]) => [key, [...paths]])), dependencies };
}

function keysOf(owner: string, owners: Map<string, InputInfo>, root: string): string[] {
  const info = owners.get(owner);
  const report = info?.details?.report as Report | undefined;
  if (!info || !report) return [info ? inputKey(info) : ''];
  if (report.type === 'shared') return report.owners.flatMap((each) => keysOf(each, owners, root));
  if (report.type !== 'span') return [''];
  const file = info.file && displayPath(root, resolve(root, info.file));
  return [inputKey({ ...info, file, details: { test: report.test } })];
}

/** Undefined for our own files, caches, scratch files and the system's. */
function projectPath({ cwd, dir }: Store, file: string): string | undefined {
  const isIn = (folder: string): boolean => file.startsWith(join(folder, sep));
  if (isIn(dir) || isIn(__dirname) || /[\\/]node_modules[\\/]\.(cache|vite)/.test(file)) return undefined;
  if (!isIn(cwd) && !file.includes('node_modules')) {
    const scratch = displayPath(tmpdir(), cwd).split('/')[0];
    const isScratch = isIn(tmpdir()) && (scratch === '..' || !isIn(join(tmpdir(), scratch)));
    if (isScratch || /^\/(proc|sys|dev)\//.test(file)) return undefined;
  }
  return (displayPath(cwd, file) || '.') + (file.endsWith(sep) ? '/' : '');
}

function modified(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}
