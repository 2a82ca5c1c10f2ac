import type { Span } from '../common/lines';
import { type Edge, isArmMark, isStatementMark, markIndex, type Node } from '../graph/graph';
import { pathsOf } from '../graph/paths';
import type { Unit } from '../graph/unit';

/** Their decisions stand for them. */
const CONTROL_STATEMENT = /^(if|for|while|do|switch|try)\b|^[\w$]+\s*:/;
/** What comes before an initialiser, which is all that counts as a statement in `const total = 0`. */
const DECLARED_NAME = /(?:\b(?:const|let|var)\s+(?:[[{][^=;]*[\]}]|[\w$]+)(?::[^=;]+)?|[\w$#]+)\s*=\s*$/;
const LONGEST_DECLARED_NAME = 100;

/** Returns a function that gives the source to show for an edge, or for the block that opens a `try`. */
export function shownCode(unit: Unit, source: string): (owner: Edge | Node) => Span[] {
  const arms = unit.decisions.flatMap(({ kind, arms }) => arms.map((span) => ({ kind, span })));

  const statement = (index: number): Span[] => {
    const { start, headEnd } = unit.statements[index];
    if (CONTROL_STATEMENT.test(source.slice(start, headEnd))) return [];
    const name = DECLARED_NAME.exec(source.slice(Math.max(start - LONGEST_DECLARED_NAME, 0), start));
    return [{ start: start - (name?.[0].length ?? 0), end: headEnd }];
  };
  // The values of `a ? b : c` and of defaults are no statements, but are all that tells the ways apart.
  const value = (index: number): Span[] => {
    const { kind, span } = arms[index];
    if ((kind !== 'ternary' && kind !== 'default') || span.start === span.end) return [];
    return unit.conditions.some(({ start, end }) => start >= span.start && end <= span.end) ? [] : [span];
  };

  const marked = (mark: number): Span[] => {
    if (isStatementMark(mark)) return statement(markIndex(mark));
    return isArmMark(mark) ? value(markIndex(mark)) : [];
  };

  const shown = new Map<Edge | Node, Span[]>();
  const { starts, nodes } = pathsOf(unit).graph;
  for (const edge of [...starts.map(({ edge }) => edge), ...nodes.flatMap(({ edges }) => edges)]) {
    const spans = edge.marks.flatMap(marked);
    if (edge.to?.opensTry) {
      // The first statements of a `try` are marked on the edge into it, but are drawn inside it.
      const clause = unit.conditions[edge.to.edges[0].to!.condition];
      const tried = unit.decisions.find(
        ({ kind, arms }) => kind === 'catch' && arms[1].start === clause.start,
      );
      const firstInside = spans.findIndex(({ start }) => start >= (tried?.start ?? Infinity));
      if (firstInside >= 0) shown.set(edge.to, spans.splice(firstInside));
    }
    shown.set(edge, spans);
  }
  return (owner) => shown.get(owner) ?? [];
}

/** True when a `try` block ends between two pieces of code, so that a throw from each goes elsewhere. */
export function leavesTry({ decisions }: Unit, before: Span, after: Span): boolean {
  return decisions.some(
    ({ kind, arms: [block] }) =>
      kind === 'catch' && block.start <= before.start && before.end <= block.end && block.end <= after.start,
  );
}
