import type * as Ast from 'oxc-parser';
import type { Span } from '../common/lines';
import { emptyAt, statementSpan } from './ast';
import { walkInOpenScope } from './blocks';
import { walkTarget } from './jumps';
import { arm, type SourceFlow, type Walk } from './walk';

function bodyOf({ consequent, end }: Ast.SwitchCase): Span {
  return consequent.length === 0 ? emptyAt(end) : { start: statementSpan(consequent[0]).start, end };
}

export function walkSwitch(walk: Walk, node: Ast.SwitchStatement, labels: string[]): void {
  const { flows, scope } = walk;
  const { cases } = node;
  walk.expression(node.discriminant);

  const arms = cases.map((each) => {
    const { test } = each;
    return arm(test ? `case ${walk.file.source.slice(test.start, test.end)}` : 'default', each);
  });
  const hasDefault = cases.some(({ test }) => !test);
  if (!hasDefault) arms.push(arm('no match', emptyAt(node.end)));
  const marks = walk.decision('switch', node, arms);
  const statements = cases.flatMap(({ consequent }) => consequent);
  const depth = scope.open(statements);
  const matches = walkTests(
    walk,
    node,
    arms.map(({ label }) => label),
  );
  matches.forEach((match, index) => flows.mark(marks[index], match));

  walkTarget(walk, { labels, isBreakable: true }, () => {
    flows.flow = null;
    cases.forEach((each, index) => {
      flows.fallInto(matches[index], walk.site('last', bodyOf(cases[index - 1] ?? each)));
      flows.offer(walk.site('first', bodyOf(each)));
      // A case can be entered without the declarations of the cases before it.
      const caseDepth = scope.open(each.consequent);
      walkInOpenScope(walk, each.consequent);
      scope.close(caseDepth);
    });
    if (!hasDefault) flows.flow = flows.join(flows.flow, matches[cases.length]);
  });
  scope.close(depth);
}

/**
 * Returns the flow for each outcome. Cases share one fork, so that their tests hold no probes and V8 can
 * still use a jump table; only a test with decisions of its own opens another.
 */
function walkTests(
  walk: Walk,
  { cases, discriminant }: Ast.SwitchStatement,
  outcomes: string[],
): SourceFlow[] {
  const { flows } = walk;
  const condition = walk.condition(discriminant, outcomes);
  const testsMayThrow = cases.some(({ test }) => test && test.type !== 'Literal');
  const matches: SourceFlow[] = [];
  let unmatched: SourceFlow = null;
  const openFork = (): SourceFlow => {
    if (testsMayThrow) flows.mayThrow();
    return (flows.flow = flows.fork(condition, -1));
  };
  cases.forEach(({ test }, index) => {
    if (!test) return;
    walk.expression(test);
    if (flows.flow !== unmatched) unmatched = openFork();
    matches[index] = flows.otherOutcome(unmatched, index);
  });
  unmatched ??= openFork();

  const fallback = cases.findIndex(({ test }) => !test);
  const outcome = fallback < 0 ? cases.length : fallback;
  if (unmatched) unmatched.edge.outcome = outcome;
  matches[outcome] = unmatched;
  return matches;
}
