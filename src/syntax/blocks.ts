import type * as Ast from 'oxc-parser';
import type { Span } from '../common/lines';
import { insideOf, isDirective, spanOf, statementSpan } from './ast';
import type { Site } from './plan';
import type { Walk } from './walk';

/** Walks statements that share a scope; `span` holds them all. */
export function walkList(walk: Walk, statements: readonly Ast.Node[], span: Span): void {
  const depth = walk.scope.open(statements);
  const enclosures = walk.enclosures.length;
  walkInOpenScope(walk, statements);
  if (walk.enclosures.length > enclosures) {
    // A `using` left its enclosure open: its disposal comes now.
    walk.enclosures.length = enclosures;
    walk.flows.offer(walk.site('last', span));
    walk.flows.mayThrow();
  }
  walk.scope.close(depth);
}

export function walkInOpenScope(walk: Walk, statements: readonly Ast.Node[]): void {
  for (let index = 0; index < statements.length; index++) {
    const statement = statements[index];
    if (isDirective(statement)) {
      if (statement.end === walk.plan.body.end) walk.plan.endsInDirective = true;
      else walk.terminate(statement);
      continue;
    }
    walk.followsFunction = false;
    walk.flows.offer(walk.site('statement', statementSpan(statement)));
    walk.statement(statement);
  }
}

/** The site at either end of the body of an `if`, a loop or the like, with or without braces. */
export function siteIn(walk: Walk, kind: 'first' | 'last', body: Ast.Node): Site {
  return body.type === 'BlockStatement'
    ? walk.site(kind, insideOf(body))
    : walk.site(kind, body, spanOf(body));
}

export function walkBody(walk: Walk, body: Ast.Node): void {
  walk.flows.offer(siteIn(walk, 'first', body));
  walk.statement(body);
}

export function directivesOf(statements: readonly Ast.Node[]): Ast.Directive[] {
  let count = 0;
  while (count < statements.length && isDirective(statements[count])) count++;
  return statements.slice(0, count) as Ast.Directive[];
}

/** The part of a function or module body where statements may be added: after its directives. */
export function afterDirectives(statements: readonly Ast.Node[], span: Span): Span {
  return { start: directivesOf(statements).at(-1)?.end ?? span.start, end: span.end };
}

/** Walks the whole of a unit that is a list of statements. */
export function walkUnitBody(walk: Walk, statements: readonly Ast.Node[]): void {
  const { body } = walk.plan;
  walk.flows.start('entry', walk.plan.unit.start);
  walkList(walk, statements, body);
  walk.flows.offer(walk.site('last', body));
  walk.flows.finish('return');
}
