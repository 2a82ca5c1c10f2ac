import { addCount, type PathCounts, ProfileBuilder, toSpectrum } from '../builder';
import type { Profile, ProfiledFile } from '../profile';
import { readSourceMap } from './read-map';
import { type Piece, splitFile } from './split-file';

/**
 * Shows each file that has a source map of its own, such as a built `dist/`, as its sources. A file whose map
 * or sources can't be read stays as it is. `root` is what file names are relative to; `isExcluded` drops sources.
 */
export function mapToSources(
  profile: Profile,
  root: string,
  isExcluded?: (path: string) => boolean,
): Profile {
  const split = new Map<number, Piece[]>();
  profile.files.forEach((file, index) => {
    const pieces = piecesOf(file, root);
    if (pieces.length > 0)
      split.set(
        index,
        pieces.filter((piece) => !isExcluded?.(piece.file.path)),
      );
  });
  if (split.size === 0) return profile;

  const builder = new ProfileBuilder();
  const places = chooseFiles(profile, split, builder.notes).map((pieces) =>
    pieces.map(({ file, units }) => ({ index: builder.addFile(file), units })),
  );
  const ids = profile.paths.map(({ file, unit, number }) =>
    places[file].flatMap(({ index, units }) => {
      const mapped = units ? units.get(unit) : unit;
      return mapped === undefined ? [] : builder.pathId(index, mapped, number);
    }),
  );
  const inputs = profile.inputs.map((input) => {
    const counts: PathCounts = new Map();
    input.spectrum.ids.forEach((old, index) => {
      for (const id of ids[old]) addCount(counts, id, input.spectrum.counts[index]);
    });
    return { ...input, spectrum: toSpectrum(counts) };
  });
  const { files, paths, notes } = builder;
  return { ...profile, notes: [...profile.notes, ...notes], files, paths, inputs };
}

function piecesOf(file: ProfiledFile, root: string): Piece[] {
  // A search of the bytes, so that files without a map are never parsed.
  if (!file.json.includes('sourceMappingURL=')) return [];
  try {
    const map = readSourceMap(file.path, file.source, root);
    return map ? splitFile(file, map) : [];
  } catch {
    return [];
  }
}

type Shown = Pick<Piece, 'file'> & Partial<Piece>;

/**
 * By file index, what stands for it. A source counts once, though it may be there itself and in several
 * builds: the form that ran wins, and of the rest the kind that ran elsewhere, so that shards agree.
 */
function chooseFiles({ files, paths }: Profile, split: Map<number, Piece[]>, notes: Set<string>): Shown[][] {
  const ran = new Set(paths.map(({ file }) => file));
  const buildsRan = [...split.keys()].some((index) => ran.has(index));
  const rank = (index: number): number => {
    if (ran.has(index)) return split.has(index) ? 1 : 0;
    return split.has(index) === buildsRan ? 2 : 3;
  };
  const taken = new Map<string, string>();
  const isFree = ({ file }: Shown): boolean => (taken.get(file.path) ?? file.hash) === file.hash;
  const shown: Shown[][] = [];
  for (const index of [...files.keys()].sort((a, b) => rank(a) - rank(b))) {
    const itself = [{ file: files[index] }];
    const wanted = split.get(index) ?? itself;
    if (!ran.has(index)) shown[index] = wanted.filter(isFree);
    else if (wanted === itself || wanted.every(isFree)) shown[index] = wanted;
    else {
      shown[index] = itself;
      notes.add(`${files[index].path} is shown as built, since its source also ran in another form.`);
    }
    for (const { file } of shown[index]) taken.set(file.path, file.hash);
  }
  return shown;
}
