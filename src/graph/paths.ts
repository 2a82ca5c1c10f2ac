import type { Span } from '../common/lines';
import { decodePath, type Leg, type Path } from './decode';
import { decodeFragment, isFragment } from './fragments';
import type { Edge, Graph } from './graph';
import { type Numbering, numberPaths } from './numbering';
import { unpackGraph } from './pack';
import { pathRanges } from './ranges';
import { countDistinct, countSpelledPaths, spelledKey } from './spelled';
import type { Unit } from './unit';

/** Everything that can be asked about one unit's paths. */
export class UnitPaths {
  readonly graph: Graph;
  readonly numbering: Numbering;
  private readonly decoded = new Map<number, Path>();
  private readonly legs = new Map<Edge, Leg>();
  private spelledPaths: number | undefined;

  constructor(readonly unit: Unit) {
    this.graph = unpackGraph(unit.graph);
    this.numbering = numberPaths(this.graph);
  }

  /** True when the unit has too many paths to number whole, so that its paths are pieces. */
  get isCut(): boolean {
    return this.graph.starts.some(({ kind }) => kind === 'cut');
  }

  decode(number: number): Path {
    let path = this.decoded.get(number);
    if (!path) {
      path = isFragment(number)
        ? decodeFragment(number)
        : decodePath(this.graph, this.numbering, number, this.legs);
      this.decoded.set(number, path);
    }
    return path;
  }

  /** The source that a path runs, sorted, without overlaps. */
  ranges(number: number): Span[] {
    return pathRanges(this.unit, this.decode(number));
  }

  /** Path coverage, given the numbers that ran. Without decisions a function has one path, other units none. */
  coverage(numbers: Iterable<number>): { covered: number; total: number } {
    const { conditions, kind } = this.unit;
    const total = (this.spelledPaths ??= countSpelledPaths(this.graph, conditions));
    const paths = [...numbers].map((number) => this.decode(number));
    if (total === 0) {
      if (kind !== 'function') return { covered: 0, total: 0 };
      return { covered: Number(paths.some(({ ending }) => ending !== 'interrupted')), total: 1 };
    }
    const keys = paths
      .map((path) => (path.arms.length > 0 ? spelledKey(path, conditions) : undefined))
      .filter((key) => key !== undefined);
    return { covered: Math.min(countDistinct(keys), total), total };
  }
}

const known = new WeakMap<Unit, UnitPaths>();

export function pathsOf(unit: Unit): UnitPaths {
  let paths = known.get(unit);
  if (!paths) known.set(unit, (paths = new UnitPaths(unit)));
  return paths;
}
