/** Relates the graphs of two versions of a file, through their aligned syntax. */
import type { Span } from '../../common/lines';
import type { Unit } from '../../graph/unit';
import type { Alignment, Side } from './align';
import type { FilePair } from './changes';
import { isUnitOf } from './runs';
import { closest, type Tree, treeAt } from './tree';

export interface AlignedFiles {
  files: FilePair;
  alignment: Alignment;
}

/** One unit in both versions. A statement or condition has the same key in both, or none if one lacks it. */
export interface UnitPair {
  units: Record<Side, Unit>;
  /** The unit's index in the new file. */
  index: number;
  statements: Record<Side, (number | undefined)[]>;
  conditions: Record<Side, (number | undefined)[]>;
}

/** Without `aligned`, the two versions are the same. Undefined if the unit is gone. */
export function pairUnit(
  units: Record<Side, Unit[]>,
  oldIndex: number,
  aligned?: AlignedFiles,
): UnitPair | undefined {
  const before = units.before[oldIndex];
  const index = aligned && oldIndex > 0 ? indexOfTwin(before, units.after, aligned) : oldIndex;
  const after = units.after[index];
  if (!after) return undefined;
  const keys = (list: 'statements' | 'conditions'): UnitPair['statements'] => {
    if (!aligned) return { before: [...before[list].keys()], after: [...after[list].keys()] };
    const { files, alignment } = aligned;
    const indexes = new Map(after[list].map((span, each) => [coreOf(files.after.root, span), each]));
    const old = before[list].map((span) => indexes.get(alignment.twinOf(coreOf(files.before.root, span))!));
    const kept = new Set(old);
    return { before: old, after: after[list].map((_, each) => (kept.has(each) ? each : undefined)) };
  };
  return { units: { before, after }, index, statements: keys('statements'), conditions: keys('conditions') };
}

function indexOfTwin(unit: Unit, candidates: Unit[], { files, alignment }: AlignedFiles): number {
  const tree = closest(treeAt(files.before.root, unit.body), (each) => isUnitOf(unit, each));
  const twin = tree && alignment.twinOf(tree);
  return twin ? candidates.findIndex((each) => isUnitOf(each, twin)) : -1;
}

/** The tree that a span stands for, however braces and semicolons are written. */
function coreOf(root: Tree, span: Span): Tree {
  let tree = treeAt(root, span);
  while (tree.kids.length === 1 && /^(Program|BlockStatement|ExpressionStatement)$/.test(tree.type))
    tree = tree.kids[0];
  return tree;
}

/** `case 'a'` and `case "a"` are one outcome. */
export function outcomeKey(unit: Unit, condition: number, outcome: number): string {
  return unit.conditions[condition].outcomes[outcome].replace(/["`]/g, "'").replace(/\s/g, '');
}
