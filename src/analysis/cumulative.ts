import { getOrAdd } from '../common/get-or-add';
import { groupBy } from '../common/group-by';
import { pathsOf } from '../graph/paths';
import type { Unit } from '../graph/unit';
import type { Input, Outcome, Profile } from '../profile/profile';
import { hasRun, isCall, isPathless, pathById, unitOfPath } from './counts';
import { coverageOf } from './coverage';
import { type Figures, pathShare, type Ratio, sumFigures } from './figures';

/** The project's coverage once this input and all before it have run. */
export interface CumulativeRow extends Figures {
  /** Index in `profile.inputs`. */
  input: number;
  name: string;
  outcome: Outcome;
}

/**
 * One row for each input that ran, in order. Background work counts from the start. Each path is looked at
 * once, when it first runs, so that time grows in line with the inputs.
 */
export function cumulativeCoverage(profile: Profile, inputs: Input[] = profile.inputs): CumulativeRow[] {
  const ordered = [
    ...inputs.filter(({ kind }) => kind === 'background'),
    ...inputs.filter((input) => input.kind === 'input' && hasRun(input)),
  ];
  const fresh = firstRuns(profile, ordered);
  const addingPath = pathsThatAdd(profile, fresh.flat());
  const figures = coverageOf(profile, []).total;
  if (isPathless(inputs)) figures.paths.total = 0;

  const covered = new Set<object>();
  const lines = profile.files.map(() => new Set<number>());
  const cover = <Item>(seen: Set<Item>, item: Item, ratio: Ratio): void => {
    if (!seen.has(item)) ratio.covered++;
    seen.add(item);
  };
  const armsOf = new Map<Unit, Set<number>>();
  const indexes = new Map(profile.inputs.map((input, index) => [input, index]));
  return ordered.flatMap((input, position) => {
    for (const id of fresh[position]) {
      const { file, number } = profile.paths[id];
      const unit = unitOfPath(profile, id);
      const path = pathById(profile, id);
      for (const index of path.statements) {
        const statement = unit.statements[index];
        if (covered.has(statement)) continue;
        cover(covered, statement, figures.statements);
        cover(lines[file], profile.files[file].lines.lineAt(statement.start), figures.lines);
      }
      const arms = getOrAdd(armsOf, unit, () => new Set<number>());
      for (const arm of path.arms) cover(arms, arm, figures.branches);
      if (unit.kind === 'function' && isCall(unit, number)) cover(covered, unit, figures.functions);
      if (addingPath.has(id)) figures.paths.covered++;
    }
    if (input.kind === 'background') return [];
    return { input: indexes.get(input)!, name: input.name, outcome: input.outcome, ...sumFigures([figures]) };
  });
}

/** For each input, the paths that no input before it ran. */
function firstRuns(profile: Profile, inputs: Input[]): number[][] {
  const seen = new Uint8Array(profile.paths.length);
  return inputs.map(({ spectrum: { ids, counts } }) => {
    const fresh: number[] = [];
    for (let index = 0; index < ids.length; index++) {
      if (seen[ids[index]] || counts[index] <= 0) continue;
      seen[ids[index]] = 1;
      fresh.push(ids[index]);
    }
    return fresh;
  });
}

/** Which of the paths, in this order, raise the path figure. Each adds 0 or 1, so halving finds them. */
function pathsThatAdd(profile: Profile, order: number[]): Set<number> {
  const adding = new Set<number>();
  const finished = order.filter((id) => pathById(profile, id).ending !== 'interrupted');
  for (const [unit, ids] of groupBy(finished, (id) => unitOfPath(profile, id))) {
    const numbers = ids.map((id) => profile.paths[id].number);
    const shareOfFirst = (count: number): number =>
      pathShare(pathsOf(unit).coverage(numbers.slice(0, count))).covered;
    const search = (from: number, before: number, to: number, after: number): void => {
      if (after <= before) return;
      if (after - before >= to - from) return ids.slice(from, to).forEach((id) => adding.add(id));
      const middle = (from + to) >> 1;
      const between = shareOfFirst(middle);
      search(from, before, middle, between);
      search(middle, between, to, after);
    };
    search(0, 0, ids.length, shareOfFirst(ids.length));
  }
  return adding;
}
