/** What an edited function may write in its other version. No spectrum shows that, so it goes by names. */
import type { SourceFile } from './source-file';
import { chainOf, closest, contains, isFunction, kid, rootOf, type Tree, walk } from './tree';
import { fieldOf, isContainer, sourceOfAlias, targetsOf } from './writes';

export interface NewWrites {
  /** Each starts with a variable from outside the function, and goes on with the properties on the way. */
  chains: (string | undefined)[][];
  /** Properties of `this`. */
  fields: string[];
  /** The names that the edit calls. */
  calls: string[];
}

/** `anchor` is the edit's place in `file`, and `edited` what the edit puts there. */
export function newWritesAt(file: SourceFile, anchor: Tree, edited: Tree | undefined): NewWrites {
  const holder = closest(anchor, isFunction) ?? anchor;
  const targets = file.actions.filter((action) => contains(holder, action)).flatMap(targetsOf);
  const chains = targets.flatMap((target) => outerChain(file, holder, target));
  const calls: string[] = [];
  if (edited) {
    walk(edited, (tree) => {
      const name = tree.role === 'callee' && chainOf(tree).at(-1);
      if (name) calls.push(name);
    });
    // A copy that gives way to the original, as `list` for `[...list]`, lets others write to it.
    const id = edited.type === 'Identifier' && file.bindingAt(edited.name!, edited).id;
    if (id && isContainer(id) && edited.role !== 'object') chains.push(...outerChain(file, holder, edited));
  }
  return { chains, fields: targets.flatMap((target) => fieldOf(target) ?? []), calls };
}

/** The target by way of a variable from outside `holder`, looking through the function's own aliases. */
function outerChain(file: SourceFile, holder: Tree, target: Tree): NewWrites['chains'] {
  const root = rootOf(target);
  if (root.name === undefined) return [];
  const { id, scope } = file.bindingAt(root.name, root);
  if (!contains(holder, scope) || scope === file.root) return [chainOf(target)];
  const isRebound = root.role === 'left' || kid(root.parent, 'argument') === root;
  const source = !isRebound && sourceOfAlias(id);
  return source && source.start < root.start ? outerChain(file, holder, source) : [];
}
