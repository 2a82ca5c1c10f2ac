import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { displayPath, statIfThere } from '../common/files';
import { UsageError } from '../common/usage-error';
import { mergedSurroundings } from '../hooks/merge-surroundings';
import { encodeLines } from '../profile/format';
import { mergeProfiles } from '../profile/merge';
import type { Shard } from '../profile/shards';
import { DEFAULT_STORE, Store, type StoreOptions } from '../profile/store';
import { readChunks, writeChunks } from '../profile/streams';

export interface MergeOptions extends StoreOptions {
  /** Stores, folders that hold a `.path-spectra`, or profile files. */
  stores: string[];
  /** Each store lies in the package that it is of: name files from `cwd`, not from the package. */
  packages?: boolean;
}

export interface MergeResult {
  profile: string;
  /** The profile files that were read. */
  merged: string[];
  inputs: number;
  missingShards: Shard[];
  notes: string[];
}

/**
 * Joins each store's newest profile into one. `options.profile` names the result, and also the profile
 * to take from each store, if they have one of that name.
 */
export function merge(options: MergeOptions): MergeResult {
  const store = new Store(options);
  const sources = profileFiles(options, store.cwd).map((path) => {
    const file = displayPath(store.cwd, path);
    const prefix = options.packages ? displayPath(store.cwd, dirname(dirname(path))) : '';
    return { file, prefix, chunks: () => readChunks(path, file) };
  });
  const { head, inputCount, inputs, missingShards, headers } = mergeProfiles(sources, options.profile);
  const surroundings = !options.packages && mergedSurroundings(headers);
  if (surroundings) head.details = { ...head.details, surroundings };
  let realInputs = 0;
  const counting = function* (): typeof inputs {
    for (const input of inputs) {
      if (input.kind === 'input') realInputs++;
      yield input;
    }
  };
  store.folder();
  const target = store.fileOf(head.name);
  writeChunks(target, encodeLines(head, inputCount, counting()), displayPath(store.cwd, target));
  const merged = sources.map(({ file }) => file).sort();
  return { profile: head.name, merged, inputs: realInputs, missingShards, notes: head.notes };
}

function profileFiles({ stores, profile }: MergeOptions, cwd: string): string[] {
  if (stores.length === 0) throw new UsageError('name the stores to merge.');
  const found = stores.map((given) => {
    const path = resolve(cwd, given);
    const stats = statIfThere(path);
    if (!stats) throw new UsageError('there is no such store.', { file: given });
    if (stats.isFile()) return { given, path };
    const store = new Store({
      store: existsSync(join(path, DEFAULT_STORE)) ? join(path, DEFAULT_STORE) : path,
    });
    const names = store.names();
    if (names.length === 0) throw new UsageError('this store holds no profile.', { file: given });
    const isNamed = profile !== undefined && names.includes(profile);
    return { given, path: store.fileOf(isNamed ? profile : names[0]), isNamed };
  });
  const without = found.find(({ isNamed }) => isNamed === false);
  if (without && found.some(({ isNamed }) => isNamed)) {
    throw new UsageError(`no profile is named "${profile}" here, as in the other stores.`, {
      file: without.given,
    });
  }
  return found.map(({ path }) => path);
}
