import type { Path } from '../graph/decode';
import { CALL_FRAGMENT, isFragment } from '../graph/fragments';
import { pathsOf } from '../graph/paths';
import type { Unit } from '../graph/unit';
import type { Input, Profile } from '../profile/profile';

/** How often the parts of one unit ran, derived from its paths. */
export interface UnitCounts {
  calls: number;
  /** By index in `unit.statements`. */
  statements: number[];
  /** By arm, numbered through the whole unit in the order of its decisions. */
  arms: number[];
  /** By Ball-Larus number; only paths that ran. */
  paths: Map<number, number>;
}

/** True when all that is in view is imported coverage, which has statements and branches but no paths. */
export function isPathless(inputs: Input[]): boolean {
  return inputs.length > 0 && inputs.every(({ pathless }) => pathless);
}

/** A skipped test may have begun before it skipped itself. */
export function hasRun({ outcome, spectrum }: Input): boolean {
  return outcome !== 'skipped' || spectrum.ids.length > 0;
}

export function unitOfPath({ files, paths }: Profile, id: number): Unit {
  return files[paths[id].file].units[paths[id].unit];
}

export function pathById(profile: Profile, id: number): Path {
  return pathsOf(unitOfPath(profile, id)).decode(profile.paths[id].number);
}

export function isCall(unit: Unit, number: number): boolean {
  if (isFragment(number)) return number === CALL_FRAGMENT;
  const paths = pathsOf(unit);
  return paths.graph.starts[paths.decode(number).start].kind === 'entry';
}

/** The inputs' spectra added up, by path id. */
function sumSpectra(profile: Profile, inputs: Input[]): Float64Array {
  const sums = new Float64Array(profile.paths.length);
  for (const { spectrum } of inputs) {
    const { ids, counts } = spectrum;
    for (let index = 0; index < ids.length; index++) sums[ids[index]] += counts[index];
  }
  return sums;
}

/** `pathCounts` pairs Ball-Larus numbers with counts, which may be negative: see `Spectrum`. */
export function countUnit(unit: Unit, pathCounts: Iterable<[number, number]>): UnitCounts {
  let calls = 0;
  const statements = unit.statements.map(() => 0);
  const arms = unit.decisions.flatMap((decision) => decision.arms.map(() => 0));
  const paths = new Map<number, number>();
  for (const [number, count] of pathCounts) {
    const path = pathsOf(unit).decode(number);
    if (isCall(unit, number)) calls += count;
    for (const statement of path.statements) statements[statement] += count;
    for (const arm of path.arms) arms[arm] += count;
    if (count > 0 && !isFragment(number)) paths.set(number, count);
  }
  const atLeastZero = (count: number): number => Math.max(count, 0);
  return {
    calls: atLeastZero(calls),
    statements: statements.map(atLeastZero),
    arms: arms.map(atLeastZero),
    paths,
  };
}

/** Returns a function that gives one file's counts, by unit, so that files are read only on demand. */
export function countFiles(profile: Profile, inputs: Input[]): (file: number) => UnitCounts[] {
  const byUnit = profile.files.map((): [number, number][][] => []);
  sumSpectra(profile, inputs).forEach((count, id) => {
    const { file, unit, number } = profile.paths[id];
    if (count !== 0) (byUnit[file][unit] ??= []).push([number, count]);
  });
  return (file) => profile.files[file].units.map((unit, index) => countUnit(unit, byUnit[file][index] ?? []));
}
