import { pathsOf } from '../graph/paths';
import type { Unit } from '../graph/unit';
import type { Input, Outcome, Profile } from '../profile/profile';
import { isCall, isPathless, pathById, unitOfPath } from './counts';
import { coverageOf } from './coverage';
import { type Figures, PATH_SHARE, pathShare, type Ratio, sumFigures } from './figures';

/** The project's coverage once this input and all before it have run. */
export interface CumulativeRow extends Figures {
  /** Index in `profile.inputs`. */
  input: number;
  name: string;
  outcome: Outcome;
}

/** One row for each input that ran, in order. Background work counts from the start. */
export function cumulativeCoverage(profile: Profile, inputs: Input[] = profile.inputs): CumulativeRow[] {
  const tally = new Tally(profile, isPathless(inputs));
  const indexes = new Map(profile.inputs.map((input, index) => [input, index]));
  for (const input of inputs) if (input.kind === 'background') tally.add(input);
  return inputs
    .filter(
      ({ kind, outcome, spectrum }) => kind === 'input' && (outcome !== 'skipped' || spectrum.ids.length),
    )
    .map((input) => {
      tally.add(input);
      return {
        input: indexes.get(input)!,
        name: input.name,
        outcome: input.outcome,
        ...sumFigures([tally.figures]),
      };
    });
}

interface UnitTally {
  called: boolean;
  statements: Set<number>;
  arms: Set<number>;
  numbers: number[];
  paths: Ratio;
}

/** Decodes each path once, when it first runs, so that time grows in line with the inputs. */
class Tally {
  readonly figures: Figures;
  private readonly seen: Uint8Array;
  private readonly units = new Map<Unit, UnitTally>();
  private readonly lines: Set<number>[] = [];

  constructor(
    private readonly profile: Profile,
    pathless: boolean,
  ) {
    this.figures = coverageOf(profile, []).total;
    if (pathless) this.figures.paths.total = 0;
    this.seen = new Uint8Array(profile.paths.length);
  }

  add({ spectrum: { ids, counts } }: Input): void {
    for (let index = 0; index < ids.length; index++) {
      if (this.seen[ids[index]] || counts[index] <= 0) continue;
      this.seen[ids[index]] = 1;
      this.addPath(ids[index]);
    }
  }

  private addPath(id: number): void {
    const { profile, figures } = this;
    const { file, number } = profile.paths[id];
    const unit = unitOfPath(profile, id);
    const path = pathById(profile, id);
    const tally = this.tallyOf(unit);
    const cover = (covered: Set<number>, item: number, ratio: Ratio): void => {
      if (!covered.has(item)) ratio.covered++;
      covered.add(item);
    };

    for (const statement of path.statements) {
      cover(tally.statements, statement, figures.statements);
      const line = profile.files[file].lines.lineAt(unit.statements[statement].start);
      cover((this.lines[file] ??= new Set()), line, figures.lines);
    }
    for (const arm of path.arms) cover(tally.arms, arm, figures.branches);
    if (unit.kind === 'function' && !tally.called && isCall(unit, number)) {
      tally.called = true;
      figures.functions.covered++;
    }

    if (path.ending === 'interrupted') return;
    tally.numbers.push(number);
    // Past its share, only a function's very last path can change the sum.
    if (tally.paths.covered >= PATH_SHARE && tally.numbers.length < tally.paths.total) return;
    const before = pathShare(tally.paths).covered;
    tally.paths = pathsOf(unit).coverage(tally.numbers);
    figures.paths.covered += pathShare(tally.paths).covered - before;
  }

  private tallyOf(unit: Unit): UnitTally {
    let tally = this.units.get(unit);
    if (!tally) {
      const paths = { covered: 0, total: 0 };
      tally = { called: false, statements: new Set(), arms: new Set(), numbers: [], paths };
      this.units.set(unit, tally);
    }
    return tally;
  }
}
