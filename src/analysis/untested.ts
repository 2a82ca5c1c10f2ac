/** The paths of a function that no input ran, those most like a path that did run first. */
import type { Path } from '../graph/decode';
import { isFragment } from '../graph/fragments';
import { pathsOf } from '../graph/paths';
import { spelledKey } from '../graph/spelled';
import type { Unit } from '../graph/unit';
import { type Choice, choicesOf, PathsNear } from './untested-search';

export interface UntestedPath {
  /** Ball-Larus number. */
  number: number;
  /** The number of the nearest path that ran; absent when none did. */
  like?: number;
  /** What it does that the nearest path does not, in order. Their count is the distance. */
  changes: Choice[];
  /** It takes a branch that no input took, and not only a new combination of branches. */
  takesNewBranch: boolean;
}

/**
 * Looks at distance 1 from every path that ran, then 2, and so on. All that it meets on the way either
 * ran or is listed, so the work depends on those two numbers and not on how many paths there are.
 */
export function untestedPaths(unit: Unit, ran: number[], limit: number): UntestedPath[] {
  const paths = pathsOf(unit);
  const numbers = ran.filter((number) => !isFragment(number));
  const { covered, total } = paths.coverage(numbers);
  const wanted = unit.conditions.length === 0 ? 0 : Math.min(limit, total - covered);
  if (wanted <= 0) return [];

  // As in path coverage, a stretch without any branch is no path of its own.
  const keyOf = (path: Path): string | undefined =>
    path.arms.length > 0 ? spelledKey(path, unit.conditions)?.key : undefined;
  const known = new Set(numbers.map((number) => keyOf(paths.decode(number))));
  const armsTaken = new Set(numbers.flatMap((number) => paths.decode(number).arms));
  const finished = numbers.filter((number) => paths.decode(number).ending !== 'interrupted');
  const models = finished.length > 0 ? finished : numbers.length > 0 ? numbers : [undefined];

  const found: UntestedPath[] = [];
  const searches: PathsNear[] = [];
  const last = unit.conditions.length + 1;
  // A path that was interrupted after its last decision is at distance 0 from one that would finish.
  for (let distance = 0; distance <= last && found.length < wanted; distance++) {
    for (const [index, like] of models.entries()) {
      searches[index] ??= new PathsNear(paths, choicesOf(like === undefined ? like : paths.decode(like)));
      for (const { number, changes } of searches[index].at(distance)) {
        const path = paths.decode(number);
        const key = keyOf(path);
        if (key === undefined || known.has(key)) continue;
        known.add(key);
        found.push({ number, like, changes, takesNewBranch: path.arms.some((arm) => !armsTaken.has(arm)) });
        if (found.length === wanted) return found.sort(nearestFirst);
      }
    }
  }
  return found.sort(nearestFirst);
}

export function nearestFirst(a: UntestedPath, b: UntestedPath): number {
  return a.changes.length - b.changes.length || Number(b.takesNewBranch) - Number(a.takesNewBranch);
}
