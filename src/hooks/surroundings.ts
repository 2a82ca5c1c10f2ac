/** What change impact must know of a recording besides its spectra. It is kept in `details.surroundings`. */
import { statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve, sep } from 'node:path';
import { displayPath, INPUTS_FILE } from '../common/files';
import { remembered } from '../common/remembered';
import type { InputInfo, Profile } from '../profile/profile';
import type { Store } from '../profile/store';
import {
  CODE_FILE,
  DEPENDENCY_FILE,
  fingerprint,
  hasChanged,
  listDependencyFiles,
  isSetting,
  listProjectFiles,
  readProjectFile,
} from './project-files';
import { type Report, testDetailsOf } from './runners/test-details';

export interface Surroundings {
  /** By path: see `fingerprint`. */
  files: Record<string, string>;
  /** Test files and their helpers, so that an edited comment can be told from an edited test. */
  sources: Record<string, string>;
  /** By `inputKey`: the paths that it looked at, less dependencies. The empty key is work outside any file. */
  reads: Record<string, string[]>;
  /** Every command that added to the profile. */
  commands: string[][];
  /** False if the folder was too large to list, so that new files can't be told from old ones. */
  isWhole: boolean;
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
/** Other files that nobody was seen to read go by size and date, so that a large folder costs little. */
const MOST_UNREAD_HASHES = 100;
const LARGEST_UNREAD_HASHED = 2 ** 15;

export function surroundingsOf(profile: Profile): Surroundings | undefined {
  return profile.details?.surroundings as Surroundings | undefined;
}

/** Names an input in every run. It starts with the test file, if there is one, and then a line break. */
export function inputKey(info: InputInfo): string {
  const test = testDetailsOf(info);
  if (test) return `${info.file ?? ''}\n${test.id}`;
  return info.kind === 'background' ? '' : `\n${JSON.stringify([...info.sets, info.name])}`;
}

/** A command without tests is not watched: it has no tests to choose between. */
export function isUnwatched({ origin }: Profile, input: InputInfo): boolean {
  return origin.kind === 'command' && input.kind === 'input' && !testDetailsOf(input);
}

export function withSurroundings(profile: Profile, recording: Recording): Profile {
  const { earlier } = recording;
  const { reads, dependencies } = sortReads(recording);
  const surroundings = survey(profile, recording, reads, dependencies);
  const before = earlier && surroundingsOf(earlier);
  for (const [path, print] of Object.entries(before?.files ?? {})) {
    surroundings.files[path] = hasChanged(recording.store.cwd, path, print) ? UNKNOWN : print;
  }
  for (const [key, paths] of Object.entries(before?.reads ?? {})) {
    reads[key] = [...new Set([...paths, ...(reads[key] ?? [])])];
  }
  surroundings.commands.unshift(...(before?.commands ?? []));
  return { ...profile, details: { ...profile.details, surroundings } };
}

/** Describes the files as they are now. */
export function survey(
  profile: Profile,
  { store, started }: Pick<Recording, 'store' | 'started'>,
  reads: Surroundings['reads'],
  dependencies: Iterable<string>,
): Surroundings {
  const { origin, inputs } = profile;
  const read = new Set(Object.values(reads).flat());
  const defining = new Set(inputs.flatMap(({ file }) => file ?? []));
  if (origin.kind === 'inputs') defining.add(origin.file);
  const profiled = new Set(profile.files.map(({ path }) => path));
  const listing = listProjectFiles(
    store.cwd,
    store.dir,
    inputs.some((input) => isUnwatched(profile, input)),
  );

  const files: Surroundings['files'] = {};
  const sources: Surroundings['sources'] = {};
  // A runner loads a thousand files of its own; reading them again would show in the overhead.
  for (const path of [...dependencies, ...listDependencyFiles(store.cwd)]) {
    files[path] = fingerprint(store.cwd, path, path.includes('node_modules/') ? -1 : undefined);
  }
  let unreadHashes = 0;
  for (const path of new Set([...defining, ...read, ...listing.files])) {
    if (profiled.has(path)) continue;
    const isUsed = defining.has(path) || read.has(path);
    const isHashed = isUsed || isSetting(path);
    const largest = isHashed ? undefined : unreadHashes++ < MOST_UNREAD_HASHES ? LARGEST_UNREAD_HASHED : -1;
    const wasSavedMeanwhile =
      defining.has(path) && isBetween(modified(resolve(store.cwd, path)), started + 1, Date.now());
    files[path] = wasSavedMeanwhile ? UNKNOWN : fingerprint(store.cwd, path, largest);
    const isKept = isUsed && CODE_FILE.test(path) && !INPUTS_FILE.test(path) && !isSetting(path);
    const source = isKept && !wasSavedMeanwhile && readProjectFile(store.cwd, path);
    if (source && source.length <= LONGEST_SOURCE) sources[path] = source;
  }
  return {
    files,
    sources,
    reads,
    commands: origin.kind === 'command' ? [origin.command] : [],
    isWhole: listing.isWhole,
  };
}

function isBetween(value: number, low: number, high: number): boolean {
  return low < value && value <= high;
}

function sortReads({ store, reads: byOwner, owners }: Recording): {
  reads: Surroundings['reads'];
  dependencies: Set<string>;
} {
  const byKey = new Map<string, Set<string>>();
  const dependencies = new Set<string>();
  const spelled = remembered(projectPaths(store));
  const shown = remembered((file: string) => displayPath(store.cwd, resolve(store.cwd, file)));
  for (const [owner, files] of byOwner) {
    const keys = keysOf(owner, owners, shown);
    for (const file of files) {
      const path = spelled(file);
      if (path === undefined) continue;
      if (DEPENDENCY_FILE.test(path)) dependencies.add(path);
      else for (const key of keys) byKey.set(key, (byKey.get(key) ?? new Set<string>()).add(path));
    }
  }
  return { reads: Object.fromEntries([...byKey].map(([key, paths]) => [key, [...paths]])), dependencies };
}

function keysOf(owner: string, owners: Map<string, InputInfo>, shown: (file: string) => string): string[] {
  const info = owners.get(owner);
  const report = info?.details?.report as Report | undefined;
  if (!info || !report) return [info ? inputKey(info) : ''];
  if (report.type === 'shared') return report.owners.flatMap((each) => keysOf(each, owners, shown));
  if (report.type !== 'span') return [''];
  const file = info.file && shown(info.file);
  return [inputKey({ ...info, file, details: { test: report.test } })];
}

/** Spells paths for the profile. Our own files, caches, scratch files and the system's get no spelling. */
function projectPaths({ cwd, dir }: Store): (file: string) => string | undefined {
  const [root, store, bundles, temporary] = [cwd, dir, __dirname, tmpdir()].map((folder) =>
    join(folder, sep),
  );
  const aroundRoot = displayPath(temporary, cwd).split('/')[0];
  const isScratch = (file: string): boolean =>
    file.startsWith(temporary) && (aroundRoot === '..' || !file.startsWith(join(temporary, aroundRoot, sep)));
  return (file) => {
    if (
      file.startsWith(store) ||
      file.startsWith(bundles) ||
      /[\\/]node_modules[\\/]\.(cache|vite)/.test(file)
    )
      return undefined;
    if (file.startsWith(root)) return file.slice(root.length).replaceAll(sep, '/') || './';
    if (!file.includes('node_modules') && (isScratch(file) || /^\/(proc|sys|dev)\//.test(file)))
      return undefined;
    return (displayPath(cwd, file) || '.') + (file.endsWith(sep) ? '/' : '');
  };
}

function modified(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}
