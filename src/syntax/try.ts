import type * as Ast from 'oxc-parser';
import { siteIn, walkBody } from './blocks';
import { walkPatternAside } from './patterns';
import { arm, type Enclosure, type Walk } from './walk';

export function walkTry(walk: Walk, node: Ast.TryStatement): void {
  const { flows } = walk;
  const { block, handler, finalizer } = node;
  if (!finalizer) return walkTryCatch(walk, block, handler!);

  const isReached = flows.flow !== null;
  walk.within({ kind: 'finally' }, () => {
    if (handler) walkTryCatch(walk, block, handler, true);
    else walkGuarded(walk, block);
  });
  const afterwards = flows.flow;

  // Where control goes after a finally block depends on how it came, so the block has paths of its own.
  if (isReached) {
    const start = flows.start('finally', finalizer.start);
    flows.probes.push({ kind: 'enter-finally', site: siteIn(walk, 'first', finalizer), start });
  }
  walk.statement(finalizer);
  const edge = flows.end('finally');
  flows.flow = afterwards;
  if (edge) flows.probes.push({ kind: 'leave-finally', site: siteIn(walk, 'last', finalizer), edge });
  else flows.end('finally');
}

/** Walks a block that a finally block follows, which may never come back to record the rest. */
function walkGuarded(walk: Walk, block: Ast.BlockStatement): void {
  walkBody(walk, block);
  walk.flows.offer(siteIn(walk, 'last', block));
  walk.flows.mayThrow();
}

function walkTryCatch(
  walk: Walk,
  block: Ast.BlockStatement,
  clause: Ast.CatchClause,
  hasFinally = false,
): void {
  const { flows } = walk;
  const { param, body } = clause;
  const isReached = flows.flow !== null;
  const [completed, caught] = walk.decision('catch', { start: block.start, end: clause.end }, [
    arm('no error', block),
    arm('caught', clause),
  ]);
  const handler = flows.openTry(
    walk.condition({ start: clause.start, end: param ? param.end + 1 : clause.start + 'catch'.length }, [
      'caught',
    ]),
  );

  const enclosure: Enclosure = { kind: 'catch', completed, startsAnew: false };
  walk.within(enclosure, () => walk.statement(block));
  flows.closeTry(handler);
  flows.mark(completed);
  flows.offer(siteIn(walk, 'last', block));
  flows.mayThrow();
  const afterBlock = flows.flow;

  const site = siteIn(walk, 'first', body);
  flows.flow = null;
  if (isReached && enclosure.startsAnew) {
    flows.probes.push({ kind: 'restart', site, edge: null, start: flows.start('catch', clause.start) });
  } else if (isReached) {
    flows.flow = flows.caught(handler, 0);
  }
  flows.mark(caught);

  if (param) walkPatternAside(walk, param, site);
  if (hasFinally) walkGuarded(walk, body);
  else walkBody(walk, body);
  flows.flow = flows.join(afterBlock, flows.flow);
}
