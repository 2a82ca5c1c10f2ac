import { groupBy } from '../common/group-by';
import { pathsOf } from '../graph/paths';
import type { Unit } from '../graph/unit';
import type { Input, Outcome, Profile } from '../profile/profile';
import { hasRun, isCall, isPathless, unitOfPath } from './counts';
import { coverageOf } from './coverage';
import { type Figures, type Measure, MEASURES, pathShare } from './figures';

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
  const gains = gainsOf(profile, ordered);
  const totals = coverageOf(profile, []).total;
  if (isPathless(inputs)) totals.paths.total = 0;
  const indexes = new Map(profile.inputs.map((input, index) => [input, index]));
  return ordered.flatMap((input, position) => {
    for (const measure of MEASURES) {
      const { covered, total } = totals[measure];
      totals[measure] = { covered: covered + gains[measure][position], total };
    }
    if (input.kind === 'background') return [];
    return { input: indexes.get(input)!, name: input.name, outcome: input.outcome, ...totals };
  });
}

/** By measure, then by position in `inputs`: how much that input is the first to cover. */
function gainsOf(profile: Profile, inputs: Input[]): Record<Measure, Uint32Array> {
  const gains = Object.fromEntries(
    MEASURES.map((measure) => [measure, new Uint32Array(inputs.length)]),
  ) as Record<Measure, Uint32Array>;
  // Units can share a line, so its first input is known only at the end.
  const lineFirsts = profile.files.map(() => new Map<number, number>());
  for (const [unit, runs] of groupBy(firstRuns(profile, inputs), ({ id }) => unitOfPath(profile, id))) {
    const { file } = profile.paths[runs[0].id];
    const [statements, arms] = [new Set<number>(), new Set<number>()];
    for (const { number, position } of runs) {
      const path = pathsOf(unit).decode(number);
      for (const index of path.statements) {
        if (statements.has(index)) continue;
        statements.add(index);
        gains.statements[position]++;
        const line = profile.files[file].lines.lineAt(unit.statements[index].start);
        lineFirsts[file].set(line, Math.min(position, lineFirsts[file].get(line) ?? position));
      }
      const armsBefore = arms.size;
      for (const arm of path.arms) arms.add(arm);
      gains.branches[position] += arms.size - armsBefore;
    }
    const call = unit.kind === 'function' && runs.find(({ number }) => isCall(unit, number));
    if (call) gains.functions[call.position]++;
    for (const { position } of runsThatAddPaths(unit, runs)) gains.paths[position]++;
  }
  for (const firsts of lineFirsts) for (const position of firsts.values()) gains.lines[position]++;
  return gains;
}

interface FirstRun {
  id: number;
  number: number;
  /** Of the input that first ran the path. */
  position: number;
}

/** In the order in which they happen. */
function firstRuns(profile: Profile, inputs: Input[]): FirstRun[] {
  const seen = new Uint8Array(profile.paths.length);
  const runs: FirstRun[] = [];
  inputs.forEach(({ spectrum: { ids, counts } }, position) => {
    for (let index = 0; index < ids.length; index++) {
      const id = ids[index];
      if (seen[id] || counts[index] <= 0) continue;
      seen[id] = 1;
      runs.push({ id, number: profile.paths[id].number, position });
    }
  });
  return runs;
}

/** Which of a unit's paths, in this order, raise the path figure. Each adds 0 or 1, so halving finds them. */
function runsThatAddPaths(unit: Unit, runs: FirstRun[]): FirstRun[] {
  const paths = pathsOf(unit);
  const finished = runs.filter(({ number }) => paths.decode(number).ending !== 'interrupted');
  const numbers = finished.map(({ number }) => number);
  const shareOfFirst = (count: number): number => pathShare(paths.coverage(numbers.slice(0, count))).covered;
  const search = (from: number, before: number, to: number, after: number): FirstRun[] => {
    if (after <= before) return [];
    if (after - before >= to - from) return finished.slice(from, to);
    // Mostly the paths that add are the first ones, so the first cut is made there.
    const middle = to - from === finished.length ? after : (from + to) >> 1;
    const between = shareOfFirst(middle);
    return [...search(from, before, middle, between), ...search(middle, between, to, after)];
  };
  return search(0, 0, finished.length, shareOfFirst(finished.length));
}
