/** What an edited function may write in its other version. No spectrum shows that, so it goes by names. */
import type { SourceFile } from './source-file';
import { chainOf, contains, kid, rootOf, type Tree, walk } from './tree';
import { fieldOf, isContainer, sourceOfAlias, targetsOf } from './writes';

export interface NewWrites {
  /** Each starts with a variable from outside the function, and goes on with the properties on the way. */
  chains: (string | undefined)[][];
  /** Properties of `this`. */
  fields: string[];
  /** The names that the edit calls. */
  calls: string[];
}

/** What all of a function writes. It is the same for each edit in it. */
export function writesOfFunction(file: SourceFile, holder: Tree): NewWrites {
  const targets = file.actions.filter((action) => contains(holder, action)).flatMap(targetsOf);
  const chains = targets.flatMap((target) => outerChain(file, holder, target));
  return { chains, fields: targets.flatMap((target) => fieldOf(target) ?? []), calls: [] };
}

/** What follows from the code that one edit puts into that function. */
export function writesOfEdit(file: SourceFile, holder: Tree, edited: Tree): NewWrites {
  const calls: string[] = [];
  walk(edited, (tree) => {
    const name = tree.role === 'callee' && chainOf(tree).at(-1);
    if (name) calls.push(name);
  });
  // A copy that gives way to the original, as `list` for `[...list]`, lets others write to it.
  const id = edited.type === 'Identifier' && file.bindingAt(edited.name!, edited).id;
  const isHandedOut = id && isContainer(id) && edited.role !== 'object';
  return { chains: isHandedOut ? outerChain(file, holder, edited) : [], fields: [], calls };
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
