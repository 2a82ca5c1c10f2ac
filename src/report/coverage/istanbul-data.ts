/** A profile's counts in the shape of Istanbul's `coverage-final.json`. */
import { resolve } from 'node:path';
import type { FileCoverageData } from 'istanbul-lib-coverage';
import { countFiles } from '../../analysis/counts';
import { groupBy } from '../../common/group-by';
import type { Input, Profile } from '../../profile/profile';
import { type IstanbulMaps, istanbulMaps } from './istanbul-maps';

interface Entry {
  /** Absolute. */
  path: string;
  maps: IstanbulMaps;
  counts: Pick<FileCoverageData, 's' | 'f' | 'b'>;
}

/** One file at a time. A file that had several contents is one entry. */
function* entriesOf(profile: Profile, inputs: Input[], root: string): Generator<Entry> {
  const countsOf = countFiles(profile, inputs);
  const contents = groupBy([...profile.files.keys()], (index) => profile.files[index].path);
  for (const path of [...contents.keys()].sort()) {
    const indexes = contents.get(path)!;
    const maps = istanbulMaps(indexes.map((index) => profile.files[index]));
    yield { path: resolve(root, path), maps, counts: maps.countsOf(indexes.flatMap(countsOf)) };
  }
}

export function* istanbulFiles(profile: Profile, inputs: Input[], root: string): Generator<FileCoverageData> {
  for (const { path, maps, counts } of entriesOf(profile, inputs, root))
    yield { path, ...maps.data, ...counts };
}

/** The text of `coverage-final.json`. Istanbul's reporter would only copy it, after loading and indexing it. */
export function* istanbulJson(profile: Profile, inputs: Input[], root: string): Generator<string> {
  let separator = '';
  yield '{';
  for (const { path, maps, counts } of entriesOf(profile, inputs, root)) {
    const name = JSON.stringify(path);
    yield `${separator}${name}: {"path":${name},${maps.json},${JSON.stringify(counts).slice(1)}\n`;
    separator = ',';
  }
  yield '}\n';
}
