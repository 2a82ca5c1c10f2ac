/** Which inputs of a profile ran a piece of its source. Inputs are indexes into `profile.inputs`. */
import type { Span } from '../../common/lines';
import type { Path } from '../../graph/decode';
import type { Arm, DecisionKind, Unit } from '../../graph/unit';
import type { Profile } from '../../profile/profile';
import { pathById } from '../counts';
import { Runners } from '../tally';
import { Subtests } from './subtests';
import { closest, contains, isFunction, kid, type Tree } from './tree';

/** Their arms' code runs only when the arm is taken, unlike a `case`'s or a `try`'s. */
const EXCLUSIVE = new Set<DecisionKind>(['if', 'ternary', 'logical', 'logical-assignment', 'default']);

export class Runs {
  readonly subtests: Subtests;
  private readonly runners: Runners;
  private readonly fileIndexes: Map<string, number>;
  /** By file, then unit. */
  private readonly pathIds: number[][][];
  private readonly units = new Map<Tree, number>();

  constructor(readonly profile: Profile) {
    this.subtests = new Subtests(profile.inputs);
    const spectra = profile.inputs.map((_, input) => this.subtests.ownSpectrum(input));
    // A negative count is a call that this input resumed.
    this.runners = new Runners(profile.paths.length, spectra, (count) => count !== 0);
    this.fileIndexes = new Map(profile.files.map(({ path }, index) => [path, index]));
    this.pathIds = profile.files.map(() => []);
    profile.paths.forEach(({ file, unit }, id) => (this.pathIds[file][unit] ??= []).push(id));
  }

  /** True if anything in the file ran. */
  isUsed(path: string): boolean {
    return this.pathIds[this.fileIndexes.get(path) ?? -1]?.length > 0;
  }

  /** Those that ran the module's body. */
  loadersOf(path: string): Set<number> {
    return this.whoRan(path, 0);
  }

  usersOf(path: string): Set<number> {
    const ids = this.pathIds[this.fileIndexes.get(path) ?? -1] ?? [];
    return new Set(this.runners.ofAny(ids.flat()));
  }

  /** The innermost function or field around `tree` that has probes. None for code that runs as its file loads. */
  holderOf(path: string, tree: Tree): Tree | undefined {
    return closest(tree.parent, (holder) => this.unitOf(path, holder) > 0);
  }

  /** Those that ran a function or a class's fields. */
  callersOf(path: string, holder: Tree): Set<number> {
    return this.whoRan(path, this.unitOf(path, holder));
  }

  /** Those that came to the smallest statement or arm of `holder` that has `tree` in it. */
  reachers(path: string, holder: Tree, tree: Tree): Set<number> {
    const index = this.unitOf(path, holder);
    return this.whoRan(path, index, this.testFor(this.unitsOf(path)[index], tree));
  }

  /** Those that took some path through `holder` which does not come to `tree`. */
  bypassers(path: string, holder: Tree, tree: Tree): Set<number> {
    const index = this.unitOf(path, holder);
    const test = this.testFor(this.unitsOf(path)[index], tree);
    return this.whoRan(path, index, test && ((ran) => !test(ran)));
  }

  private testFor(unit: Unit, tree: Tree): ((path: Path) => boolean) | undefined {
    const span = countedPart(tree);
    let smallest = Infinity;
    let test: ((path: Path) => boolean) | undefined;
    const offer = (probe: Span, list: 'statements' | 'arms', mark: number): void => {
      if (!contains(probe, span) || probe.end - probe.start >= smallest) return;
      smallest = probe.end - probe.start;
      test = (ran) => ran[list].includes(mark);
    };
    unit.statements.forEach((statement, mark) => offer(statement, 'statements', mark));
    let mark = 0;
    for (const { kind, arms } of unit.decisions) {
      for (const arm of arms) if (++mark && EXCLUSIVE.has(kind)) offer(arm, 'arms', mark - 1);
    }
    return test;
  }

  /** Those that took certain arms of an `if` or a `switch`. Undefined if an ignore hint hides some of its arms. */
  takers(
    path: string,
    holder: Tree,
    decision: Tree,
    count: number,
    pick: (arm: Arm) => boolean,
  ): Set<number> | undefined {
    const index = this.unitOf(path, holder);
    let first = 0;
    for (const { start, end, arms } of this.unitsOf(path)[index].decisions) {
      if (start === decision.start && end === decision.end && arms.length === count) {
        return this.whoRan(path, index, (ran) =>
          arms.some((arm, nth) => pick(arm) && ran.arms.includes(first + nth)),
        );
      }
      first += arms.length;
    }
    return undefined;
  }

  /** The index of the unit that a function or an instance field belongs to; -1 if there is none. */
  unitOf(path: string, holder: Tree): number {
    const isField = holder.type === 'PropertyDefinition' && !holder.raw.static;
    if (!isField && !isFunction(holder)) return -1;
    let index = this.units.get(holder);
    if (index === undefined) {
      index = this.unitsOf(path).findIndex((unit) => isUnitOf(unit, isField ? holder.parent! : holder));
      this.units.set(holder, index);
    }
    return index;
  }

  private unitsOf(path: string): Unit[] {
    return this.profile.files[this.fileIndexes.get(path) ?? -1]?.units ?? [];
  }

  private whoRan(path: string, unit: number, test?: (path: Path) => boolean): Set<number> {
    const ids = this.pathIds[this.fileIndexes.get(path) ?? -1]?.[unit] ?? [];
    return new Set(this.runners.ofAny(test ? ids.filter((id) => test(pathById(this.profile, id))) : ids));
  }
}

/** `tree` is a function, or a class body for its fields. */
export function isUnitOf(unit: Unit, tree: Tree): boolean {
  if (unit.end !== tree.end || unit.kind === 'module') return false;
  // A method's unit starts at its name.
  return unit.kind === 'function'
    ? isFunction(tree) && unit.start <= tree.start && unit.body.start > tree.start
    : unit.start === tree.start;
}

/** A declaration is not counted itself, but its initialisers are. */
function countedPart(tree: Tree): Tree {
  if (tree.type === 'VariableDeclaration')
    return tree.kids.map((each) => kid(each, 'init')).find(Boolean) ?? tree;
  const declarator = closest(
    tree,
    ({ type }) => type === 'VariableDeclarator' || type.endsWith('Statement') || type.includes('Function'),
  );
  const init = kid(declarator, 'init');
  return declarator?.type === 'VariableDeclarator' && init && !contains(init, tree) ? init : tree;
}
