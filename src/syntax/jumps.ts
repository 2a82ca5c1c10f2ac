import type * as Ast from 'oxc-parser';
import type { Enclosure, SourceFlow, Walk } from './walk';

type Target = Extract<Enclosure, { kind: 'target' }>;

/** Walks a statement that jumps can land on, and joins its breaks to its normal end. */
export function walkTarget(
  walk: Walk,
  { labels, isBreakable, onContinue }: Pick<Target, 'labels' | 'isBreakable' | 'onContinue'>,
  visit: () => void,
): void {
  const breaks: SourceFlow[] = [];
  walk.within({ kind: 'target', labels, isBreakable, onContinue, level: walk.flows.handler, breaks }, visit);
  walk.flows.flow = walk.flows.joinAll([walk.flows.flow, ...breaks]);
}

/** Leaves all enclosures from `depth` inward. Returns whether there were any but jump targets. */
function cross(walk: Walk, depth: number): boolean {
  let crossed = false;
  let closed = false;
  for (let index = walk.enclosures.length - 1; index >= depth; index--) {
    const enclosure = walk.enclosures[index];
    crossed ||= enclosure.kind !== 'target';
    closed ||= enclosure.kind === 'iterator';
    if (enclosure.kind !== 'catch') continue;
    walk.flows.mark(enclosure.completed);
    // Closing may throw into this catch when the register has already left its try.
    enclosure.startsAnew ||= closed;
  }
  return crossed;
}

function findTarget(walk: Walk, { type, label }: Ast.BreakStatement | Ast.ContinueStatement): number {
  const depth = walk.enclosures.findLastIndex((enclosure) => {
    if (enclosure.kind !== 'target') return false;
    if (type === 'ContinueStatement' && !enclosure.onContinue) return false;
    return label ? enclosure.labels.includes(label.name) : enclosure.isBreakable;
  });
  if (depth < 0) throw new Error(`a ${type === 'BreakStatement' ? 'break' : 'continue'} has no target`);
  return depth;
}

export function walkBreak(walk: Walk, node: Ast.BreakStatement): void {
  const depth = findTarget(walk, node);
  const target = walk.enclosures[depth] as Target;
  if (cross(walk, depth)) walk.flows.mayThrow(target.level);
  target.breaks.push(walk.flows.flow);
  walk.flows.flow = null;
}

export function walkContinue(walk: Walk, node: Ast.ContinueStatement): void {
  const depth = findTarget(walk, node);
  const target = walk.enclosures[depth] as Target;
  // A for-of loop's own iterator, just inside its target, stays open.
  const inside = depth + (walk.enclosures[depth + 1]?.kind === 'iterator' ? 2 : 1);
  target.onContinue!(cross(walk, inside), target.level);
  walk.flows.flow = null;
}

export function walkReturn(walk: Walk, value: Ast.Node | null): void {
  const { flows } = walk;
  if (value) {
    walk.expression(value);
    flows.offerLastResort(walk.site('after', value));
    if (walk.awaitsReturn) {
      walk.plan.suspends = true;
      flows.suspend();
      flows.offer(walk.site('after', value));
    }
  }
  for (let index = walk.enclosures.length - 1; index >= 0; index--) {
    const enclosure = walk.enclosures[index];
    if (enclosure.kind === 'catch') flows.mark(enclosure.completed);
  }
  flows.finish('return');
}

export function walkThrow(walk: Walk, { argument }: Ast.ThrowStatement): void {
  walk.expression(argument);
  walk.flows.offerLastResort(walk.site('after', argument));
  walk.flows.finish('throw');
}
