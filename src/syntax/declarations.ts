import type * as Ast from 'oxc-parser';
import { unparenthesized } from './ast';
import { walkPattern } from './patterns';
import type { Walk } from './walk';

const isUsing = (kind: Ast.VariableDeclarationKind): boolean => kind === 'using' || kind === 'await using';

export function walkDeclaration(
  walk: Walk,
  { declarations, kind, declare: isAmbient }: Ast.VariableDeclaration,
): void {
  if (isAmbient) return;
  for (let index = 0; index < declarations.length; index++) {
    const { id, init } = declarations[index];
    const name = id.type === 'Identifier' ? id.name : undefined;
    if (init) {
      walk.flows.offerLastResort(walk.siteBefore(init, name));
      // As in Istanbul, the statement is the initialiser and not the declaration.
      walk.count(unparenthesized(init));
      walk.expression(init, name);
      if (!name) walkPattern(walk, id);
      if (walk.scope.withDepth > 0 || isUsing(kind)) walk.flows.mayThrow();
    }
    declare(walk, id, kind);
  }
}

export function declare(walk: Walk, id: Ast.Node, kind: Ast.VariableDeclarationKind): void {
  walk.scope.initialise(id, kind);
  if (!isUsing(kind)) return;
  if (kind === 'await using') walk.plan.fitsInTry = false;
  // Disposal may throw after the last probe of its block, when the register has already left the try.
  for (const enclosure of walk.enclosures) if (enclosure.kind === 'catch') enclosure.startsAnew = true;
  walk.enclosures.push({ kind: 'using' });
}
