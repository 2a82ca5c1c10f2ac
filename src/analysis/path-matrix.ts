/** Which inputs ran which paths, for the paths that best tell two sets apart. */
import { isFragment } from '../graph/fragments';
import type { Input, Profile } from '../profile/profile';
import { inputsOfSet } from './sets';
import { pathTotals } from './tally';

const MOST_COLUMNS = 40;
const MOST_ROWS = 50;

export interface PathMatrix {
  /** Path ids, from the most typical of the first group to the most typical of the second. */
  columns: number[];
  /** How many paths some inputs ran and others did not; the columns are the most telling of them. */
  varying: number;
  groups: MatrixGroup[];
}

export interface MatrixGroup {
  set: string;
  size: number;
  /** By column: how many of its inputs ran the path. */
  totals: number[];
  /** The commonest first. They may account for fewer than `size` inputs. */
  rows: MatrixRow[];
}

/** Inputs that ran just the same columns. */
export interface MatrixRow {
  /** The first one's name. */
  name: string;
  inputs: number;
  columns: number[];
}

export function pathMatrix(profile: Profile, sets: [string, string]): PathMatrix {
  const members = sets.map((set) => inputsOfSet(profile, set));
  const runners = members.map((inputs) => pathTotals(profile, inputs).inputs);
  const [first, second] = runners.map((ran, group) =>
    new Float64Array(ran).map((count) => count / members[group].length),
  );
  const leanOf = (id: number): number => first[id] - second[id];
  const isConstant = (id: number): boolean => leanOf(id) === 0 && Number.isInteger(first[id]);
  const varying = [...profile.paths.keys()].filter(
    (id) => !isFragment(profile.paths[id].number) && !isConstant(id),
  );
  // Only those that can make the cut are put in order.
  const least =
    new Float64Array(varying)
      .map((id) => Math.abs(leanOf(id)))
      .sort()
      .at(-MOST_COLUMNS) ?? 0;
  const columns = varying
    .filter((id) => Math.abs(leanOf(id)) >= least)
    .sort((a, b) => Math.abs(leanOf(b)) - Math.abs(leanOf(a)) || leanOf(b) - leanOf(a))
    .slice(0, MOST_COLUMNS)
    .sort((a, b) => leanOf(b) - leanOf(a));
  const columnOf = new Int8Array(profile.paths.length).fill(-1);
  columns.forEach((id, column) => (columnOf[id] = column));
  const groups = sets.map((set, group) => ({
    set,
    size: members[group].length,
    totals: columns.map((id) => runners[group][id]),
    rows: rowsOf(members[group], columnOf),
  }));
  return { columns, varying: varying.length, groups };
}

function rowsOf(inputs: Input[], columnOf: Int8Array): MatrixRow[] {
  const rows = new Map<string, MatrixRow>();
  for (const { name, spectrum } of inputs) {
    const columns: number[] = [];
    const { ids, counts } = spectrum;
    for (let index = 0; index < ids.length; index++) {
      if (columnOf[ids[index]] >= 0 && counts[index] > 0) columns.push(columnOf[ids[index]]);
    }
    const key = columns.join();
    const row = rows.get(key) ?? { name, inputs: 0, columns };
    row.inputs++;
    rows.set(key, row);
  }
  return [...rows.values()].sort((a, b) => b.inputs - a.inputs).slice(0, MOST_ROWS);
}
