import { groupBy } from '../common/group-by';
import type { Path } from '../graph/decode';
import { pathsOf } from '../graph/paths';
import type { Unit } from '../graph/unit';
import type { Input, Profile, ProfiledFile } from '../profile/profile';
import { hasRun, unitOfPath } from './counts';
import { pathTotals, type Totals } from './tally';

export interface NamedInputs {
  name: string;
  inputs: Input[];
}

export interface Side extends NamedInputs {
  /** By path id. */
  totals: Totals;
  /** How many runs its inputs stand for. */
  weight: number;
}

export interface RanPath extends Path {
  id: number;
  number: number;
}

/** One unit, with the paths that each side ran in it. */
export interface UnitContrast {
  file: ProfiledFile;
  unit: Unit;
  fileIndex: number;
  unitIndex: number;
  a: RanPath[];
  b: RanPath[];
}

/** Two lists of inputs side by side: what divergence and ranking both start from. */
export interface Contrast {
  profile: Profile;
  a: Side;
  b: Side;
  /** Every unit that either side ran, in source order. */
  units: UnitContrast[];
  /** Some inputs were imported, so only statements and branches can be compared. */
  pathless: boolean;
}

export function contrastOf(profile: Profile, first: NamedInputs, second: NamedInputs): Contrast {
  const [a, b] = [first, second].map(({ name, inputs: all }): Side => {
    const inputs = all.filter(hasRun);
    const weight = inputs.reduce((sum, input) => sum + weightOf(input), 0);
    return { name, inputs, totals: pathTotals(profile, inputs), weight };
  });
  const ran = [...profile.paths.keys()].filter((id) => a.totals.inputs[id] + b.totals.inputs[id] > 0);
  const units = [...groupBy(ran, (id) => unitOfPath(profile, id))].map(([unit, ids]): UnitContrast => {
    const { file: fileIndex, unit: unitIndex } = profile.paths[ids[0]];
    const paths = ids
      .map((id): RanPath => {
        const { number } = profile.paths[id];
        const { start, steps, ending, statements, arms, route } = pathsOf(unit).decode(number);
        return { id, number, start, steps, ending, statements, arms, route };
      })
      .sort((x, y) => x.number - y.number);
    const ranBy = ({ totals }: Side): RanPath[] => paths.filter(({ id }) => totals.inputs[id] > 0);
    return { file: profile.files[fileIndex], unit, fileIndex, unitIndex, a: ranBy(a), b: ranBy(b) };
  });
  units.sort((x, y) => x.file.path.localeCompare(y.file.path, 'en') || x.unitIndex - y.unitIndex);
  return { profile, a, b, units, pathless: [...a.inputs, ...b.inputs].some((input) => input.pathless) };
}

/** An axiom's many tests that ran the same paths are stored as one input, with their counts added up. */
export function weightOf({ details }: Input): number {
  return typeof details?.tests === 'number' ? details.tests : 1;
}

/** What some paths ran that others did not, of their statements or their arms. */
export function ranOnlyBy(paths: Path[], others: Path[], part: 'statements' | 'arms'): Set<number> {
  const only = new Set(paths.flatMap((path) => path[part]));
  for (const path of others) for (const index of path[part]) only.delete(index);
  return only;
}

export function idsOf(paths: RanPath[]): number[] {
  return paths.map(({ id }) => id);
}
