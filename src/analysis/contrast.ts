import { groupBy } from '../common/group-by';
import type { Path } from '../graph/decode';
import { pathsOf } from '../graph/paths';
import type { Unit } from '../graph/unit';
import type { Input, Profile, ProfiledFile } from '../profile/profile';
import { hasRun, unitOfPath } from './counts';
import { pathTotals, Runners, type Totals } from './tally';

export interface NamedInputs {
  name: string;
  inputs: Input[];
}

export interface Side extends NamedInputs {
  /** By path id. */
  totals: Totals;
  runners: Runners;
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
  /** By index, the sum of `RAN_BY` for the sides that ran it; a hole where neither did. */
  statements: number[];
  arms: number[];
}

export const RAN_BY = { a: 1, b: 2 };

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

const isPositive = (count: number): boolean => count > 0;

export function contrastOf(profile: Profile, first: NamedInputs, second: NamedInputs): Contrast {
  const [a, b] = [first, second].map(({ name, inputs: all }): Side => {
    const inputs = all.filter(hasRun);
    const weight = inputs.reduce((sum, input) => sum + weightOf(input), 0);
    const totals = pathTotals(profile, inputs);
    const runners = new Runners(
      profile.paths.length,
      inputs.map(({ spectrum }) => spectrum),
      isPositive,
    );
    return { name, inputs, totals, runners, weight };
  });
  const ran = [...profile.paths.keys()].filter((id) => a.totals.inputs[id] + b.totals.inputs[id] > 0);
  const units = [...groupBy(ran, (id) => unitOfPath(profile, id))].map(([unit, ids]): UnitContrast => {
    const { file: fileIndex, unit: unitIndex } = profile.paths[ids[0]];
    const unitPaths = pathsOf(unit);
    const paths = ids
      .map((id): RanPath => {
        const { number } = profile.paths[id];
        const { start, steps, ending, statements, arms, route } = unitPaths.decode(number);
        return { id, number, start, steps, ending, statements, arms, route };
      })
      .sort((x, y) => x.number - y.number);
    const [ofA, ofB] = [a, b].map(({ totals }) => paths.filter(({ id }) => totals.inputs[id] > 0));
    return {
      file: profile.files[fileIndex],
      unit,
      fileIndex,
      unitIndex,
      a: ofA,
      b: ofB,
      ...whoRan(ofA, ofB),
    };
  });
  units.sort((x, y) => x.file.path.localeCompare(y.file.path, 'en') || x.unitIndex - y.unitIndex);
  return { profile, a, b, units, pathless: [...a.inputs, ...b.inputs].some((input) => input.pathless) };
}

/** An axiom's many tests that ran the same paths are stored as one input, with their counts added up. */
export function weightOf({ details }: Input): number {
  return typeof details?.tests === 'number' ? details.tests : 1;
}

function whoRan(a: Path[], b: Path[]): Pick<UnitContrast, 'statements' | 'arms'> {
  const statements: number[] = [];
  const arms: number[] = [];
  const mark = (paths: Path[], side: number): void => {
    for (const path of paths) {
      for (const index of path.statements) statements[index] |= side;
      for (const index of path.arms) arms[index] |= side;
    }
  };
  mark(a, RAN_BY.a);
  mark(b, RAN_BY.b);
  return { statements, arms };
}

export function idsOf(paths: RanPath[]): number[] {
  return paths.map(({ id }) => id);
}
