/** Walks two versions of a file together, and finds the smallest pieces in which they differ. */
import { addTo } from '../../common/group-by';
import { remembered } from '../../common/remembered';
import { matchInOrder } from './match';
import { declaredBy } from './source-file';
import { chainOf, isFunction, keyOf, kid, kidsOf, labelOf, type Tree, walk } from './tree';

export type Side = 'before' | 'after';
export const otherSide = (side: Side): Side => (side === 'before' ? 'after' : 'before');

export interface Spot {
  /** What the edit took out, or put in. None on the side that lacks it. */
  tree?: Tree;
  /** Whoever would run `tree`, had this side one, runs this. */
  anchor: Tree;
}

export type Edit = Record<Side, Spot>;

export class Alignment {
  readonly edits: Edit[] = [];
  /** Pairs of trees, both ways. Inside equal trees, kids pair up by position. */
  private readonly twins = new Map<Tree, Tree>();
  private readonly shapes = new Map<Tree, number>();
  private readonly shapeIds = new Map<string, number>();

  constructor(before: Tree, after: Tree) {
    this.pair(before, after);
  }

  /** What stands in a tree's place in the other version. */
  twinOf(tree: Tree): Tree | undefined {
    const twin = this.twins.get(tree);
    if (twin || !tree.parent) return twin;
    const parent = this.twinOf(tree.parent);
    const isEqual = parent && this.shapeOf(parent) === this.shapeOf(tree.parent);
    return isEqual ? parent.kids[tree.parent.kids.indexOf(tree)] : undefined;
  }

  /** Equal for trees that mean the same. */
  private readonly shapeOf = (tree: Tree): number => {
    let shape = this.shapes.get(tree);
    if (shape === undefined) {
      let text = tree.type;
      for (const each of tree.kids) text += ` ${each.role}${this.shapeOf(each)}`;
      text += `:${labelOf(tree)}`;
      shape = this.shapeIds.get(text);
      if (shape === undefined) this.shapeIds.set(text, (shape = this.shapeIds.size));
      this.shapes.set(tree, shape);
    }
    return shape;
  };

  /** Above 0 for trees that may be two versions of one thing, and higher the more parts they share. */
  private likeness(): (before: Tree, after: Tree) => number {
    const signs = remembered(signOf);
    const partsOf = remembered((tree: Tree) => {
      const parts = new Set<number>();
      walk(tree, (part) => void parts.add(this.shapeOf(part)));
      return parts;
    });
    return (before, after) => {
      if (signs(before) !== signs(after)) return 0;
      const [left, right] = [partsOf(before), partsOf(after)];
      return (1 + [...left].filter((part) => right.has(part)).length) / (left.size + right.size);
    };
  }

  private pair(before: Tree, after: Tree): void {
    this.twins.set(before, after).set(after, before);
    if (this.shapeOf(before) === this.shapeOf(after)) return;
    if (before.type !== after.type || labelOf(before) !== labelOf(after)) {
      this.edits.push({ before: { tree: before, anchor: before }, after: { tree: after, anchor: after } });
      if (before.type !== after.type && !(isFunction(before) && isFunction(after))) return;
    }
    for (const role of new Set([...before.kids, ...after.kids].map((each) => each.role))) {
      this.pairLists({ before, after }, { before: kidsOf(before, role), after: kidsOf(after, role) });
    }
  }

  private pairLists(parents: Record<Side, Tree>, lists: Record<Side, Tree[]>): void {
    const pairs = new Map<Tree, Tree>();
    const named = new Map<string, Tree[]>();
    for (const tree of lists.after) if (isOrderless(tree)) addTo(named, signOf(tree), tree);
    for (const tree of lists.before) {
      const namesake = isOrderless(tree) && named.get(signOf(tree))?.shift();
      if (namesake) pairs.set(tree, namesake);
    }

    const [before, after] = [lists.before, lists.after].map((list) =>
      list.filter((tree) => !isOrderless(tree)),
    );
    const isPositional =
      before.length === after.length && !before.some((tree) => isStatement(tree) || kid(tree, 'key'));
    if (isPositional) before.forEach((tree, index) => pairs.set(tree, after[index]));
    else
      for (const [tree, twin] of matchInOrder(before, after, this.shapeOf, this.likeness()))
        pairs.set(tree, twin);

    const matched = new Set([...pairs.keys(), ...pairs.values()]);
    for (const [tree, twin] of pairs) this.pair(tree, twin);
    for (const side of ['before', 'after'] as const) {
      const other = otherSide(side);
      let previous: Tree | undefined;
      for (const tree of lists[side]) {
        if (matched.has(tree)) {
          if (!isOrderless(tree)) previous = this.twins.get(tree);
          continue;
        }
        const anchor = isStatement(tree) ? gapAfter(previous, lists[other], parents[other]) : parents[other];
        this.edits.push({ [side]: { tree, anchor: tree }, [other]: { anchor } } as Edit);
      }
    }
  }
}

function isStatement({ role, parent }: Tree): boolean {
  return parent!.type === 'SwitchCase'
    ? role === 'consequent'
    : /^(BlockStatement|StaticBlock|Program)$/.test(parent!.type);
}

/** Whoever comes to the gap starts the statement after it; at a list's end, has started the one before. */
function gapAfter(previous: Tree | undefined, list: Tree[], parent: Tree): Tree {
  const rest = list.slice(previous ? list.indexOf(previous) + 1 : 0);
  return rest.find((tree) => !isOrderless(tree)) ?? previous ?? parent;
}

/** Hoisted functions and a class's methods mean the same wherever they stand. */
function isOrderless(tree: Tree): boolean {
  if (tree.type === 'MethodDefinition') return keyOf(tree) !== undefined && !kid(tree, 'decorators');
  if (!tree.parent || !isStatement(tree)) return false;
  return (kid(tree, 'declaration') ?? tree).type === 'FunctionDeclaration';
}

/** Equal for trees that may be two versions of one thing. */
function signOf(tree: Tree): string {
  const inner = kid(tree, 'declaration') ?? kid(tree, 'expression') ?? tree;
  let sign: unknown = keyOf(inner) ?? kid(inner, 'source')?.raw.value;
  if (inner.type === 'AssignmentExpression' || inner.type === 'CallExpression') sign = chainOf(inner.kids[0]);
  else if (/(Declaration|Declarator|Specifier)$/.test(inner.type))
    sign ??= declaredBy(inner).map(({ name }) => name);
  const flavour = inner.type === 'MethodDefinition' ? labelOf(inner) : '';
  return `${tree.type} ${inner.type} ${flavour} ${String(sign)}`;
}
