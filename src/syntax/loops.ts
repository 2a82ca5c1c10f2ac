import type * as Ast from 'oxc-parser';
import type { Span } from '../common/lines';
import type { ProbedStart } from '../graph/probe';
import { emptyAt, unwrapped } from './ast';
import { siteIn, walkBody } from './blocks';
import { splitByTruth } from './conditions';
import { declare, walkDeclaration } from './declarations';
import { walkTarget } from './jumps';
import { walkPatternAside } from './patterns';
import { arm, type SourceFlow, type Split, type Walk } from './walk';

/** Where a loop's first entry meets its repeats, each of which begins a new path. */
class LoopHead {
  private readonly start: ProbedStart | undefined;
  private repeats = false;

  constructor(
    private readonly walk: Walk,
    loop: Span,
    update?: Ast.Node | null,
  ) {
    const { flows } = walk;
    flows.mayThrow();
    const entry = flows.flow;
    this.start = entry ? flows.start('loop', loop.start) : undefined;
    if (update) walk.expression(update);
    flows.mayThrow();
    flows.flow = flows.join(entry, flows.flow);
  }

  /** The back edge, at the site on offer. */
  repeat(): void {
    const { flows } = this.walk;
    const site = flows.flow?.site;
    const edge = flows.end('loop');
    if (!edge) return;
    flows.probes.push({ kind: 'restart', site: site!, edge, start: this.start! });
    this.repeats = true;
  }

  close(): void {
    const { starts } = this.walk.flows;
    if (this.start && !this.repeats) starts.splice(starts.lastIndexOf(this.start), 1);
  }
}

/** A literal such as the `true` of `while (true)` decides nothing. */
function constantTruth(test: Ast.Node | null): boolean | undefined {
  if (!test) return true;
  const value = unwrapped(test);
  return value.type === 'Literal' ? Boolean(value.value) : undefined;
}

function markArms(walk: Walk, loop: Span & { body: Span }, labels: string[], ways: Split): Split {
  const marks = walk.decision('loop', loop, [arm(labels[0], loop.body), arm(labels[1], emptyAt(loop.end))]);
  walk.flows.mark(marks[0], ways.yes);
  walk.flows.mark(marks[1], ways.no);
  return ways;
}

/** Returns the flows that go on with the loop and that leave it. */
function walkTest(walk: Walk, loop: Ast.ForStatement | Ast.WhileStatement | Ast.DoWhileStatement): Split {
  const constant = constantTruth(loop.test);
  if (constant !== undefined)
    return constant ? { yes: walk.flows.flow, no: null } : { yes: null, no: walk.flows.flow };
  return markArms(walk, loop, ['true', 'false'], splitByTruth(walk, loop.test!, false));
}

export function walkForOrWhile(
  walk: Walk,
  loop: Ast.ForStatement | Ast.WhileStatement,
  labels: string[],
): void {
  const { flows, scope } = walk;
  const { init, update } = loop.type === 'ForStatement' ? loop : { init: null, update: null };
  const depth = scope.open(init ? [init] : []);
  if (init?.type === 'VariableDeclaration') walkDeclaration(walk, init);
  else if (init) walk.expression(init);

  const head = new LoopHead(walk, loop, update);
  const { yes: again, no: done } = walkTest(walk, loop);
  walkTarget(walk, { labels, isBreakable: true, onContinue: () => head.repeat() }, () => {
    flows.flow = again;
    walkBody(walk, loop.body);
    flows.offer(siteIn(walk, 'last', loop.body));
    head.repeat();
    flows.flow = done;
  });
  head.close();
  scope.close(depth);
}

export function walkDoWhile(walk: Walk, loop: Ast.DoWhileStatement, labels: string[]): void {
  const { flows } = walk;
  const head = new LoopHead(walk, loop);
  const continues: SourceFlow[] = [];
  const onContinue: Parameters<typeof walkTarget>[1]['onContinue'] = (crossedAny, level) => {
    if (crossedAny) flows.mayThrow(level);
    continues.push(flows.flow);
  };
  walkTarget(walk, { labels, isBreakable: true, onContinue }, () => {
    walkBody(walk, loop.body);
    flows.flow = flows.joinAll([flows.flow, ...continues]);
    flows.offer(walk.site('before', loop.test));
    const { yes: again, no: done } = walkTest(walk, loop);
    flows.flow = again;
    flows.offer(walk.site('truthy', loop.test));
    head.repeat();
    flows.flow = done;
  });
  head.close();
}

export function walkForEach(
  walk: Walk,
  loop: Ast.ForInStatement | Ast.ForOfStatement,
  labels: string[],
): void {
  const { flows, scope } = walk;
  const { left, right, body } = loop;
  // It suspends where no probe can go, so every probe must leave its count behind.
  if (loop.type === 'ForOfStatement' && loop.await) walk.plan.fitsInTry = false;
  const depth = scope.open([left]);
  const declarator = left.type === 'VariableDeclaration' ? left.declarations[0] : undefined;
  // Sloppy code may write `for (var key = first in object)`.
  if (declarator?.init) walkDeclaration(walk, left as Ast.VariableDeclaration);
  walk.expression(right);

  const head = new LoopHead(walk, loop);
  const outcomes = ['next', 'done'];
  const { yes: again, no: done } = markArms(
    walk,
    loop,
    outcomes,
    walk.fork({ start: left.start, end: right.end }, outcomes, 1),
  );
  walkTarget(walk, { labels, isBreakable: true, onContinue: () => head.repeat() }, () => {
    if (loop.type === 'ForOfStatement') walk.enclosures.push({ kind: 'iterator' });
    flows.flow = again;
    walkPatternAside(walk, declarator?.id ?? left, siteIn(walk, 'first', body));
    if (left.type === 'VariableDeclaration') declare(walk, declarator!.id, left.kind);
    walkBody(walk, body);
    flows.offer(siteIn(walk, 'last', body));
    head.repeat();
    flows.flow = done;
  });
  head.close();
  scope.close(depth);
}
