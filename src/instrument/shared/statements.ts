/** Divides a body into steps, and notes which conditions decide whether each one runs. */
import type * as Ast from 'oxc-parser';
import type { Span } from '../../common/lines';
import { RESULT_STEP } from '../../runtime/shared/table';
import { declarationOf, insideOf, isDirective, statementSpan, unwrapped } from '../../syntax/ast';
import { visitDeclarator, visitLoopTarget } from './assignments';
import { runningChildren } from './bindings';
import { markAwaitedCalls } from './calls';
import { blockName, type Context, type Fill } from './context';
import { suspensionSite, visit, visitWhole } from './expressions';

export function visitStatements(context: Context, statements: Ast.Node[]): void {
  for (const statement of statements) if (!isDirective(statement)) visitStatement(context, statement, true);
}

function visitStatement(context: Context, statement: Ast.Node, isInList: boolean): void {
  const { body } = context;
  // A label must stay on its loop, so probes go before it.
  const fill = context.reserve(statementSpan(statement));
  let node = declarationOf(statement);
  while (node.type === 'LabeledStatement') node = node.body;
  /** `walk` may give more probes, to run just after the step begins. */
  const step = (walk: () => string | void): void => {
    const index = body.beginStep(context.lineOf(node));
    const more = walk() ?? '';
    if (body.needsProbe)
      fill(`${isInList ? ';' : '{'}${context.call('at')}${index});${more}`, isInList ? '' : '}');
    // The statement before may have lacked a semicolon, and now end in a probe's parenthesis.
    else if (isInList && /[([`+\-/<]/.test(context.source[statement.start])) fill(';');
  };
  const { guard, branchOf } = body;
  const firstJump = body.jumps.length;
  const restoreGuard = (endsJumps: boolean): void => {
    const jumps = body.jumps.splice(firstJump).filter(({ leavesFunction }) => leavesFunction || !endsJumps);
    body.branchOf = branchOf;
    body.guard =
      jumps.length === 0
        ? guard
        : body.addStep(
            0,
            jumps.flatMap((jump) => [0, jump.guard]),
          );
    if (jumps.length > 0)
      body.jumps.push({ guard: body.guard!, leavesFunction: jumps.some((jump) => jump.leavesFunction) });
  };

  switch (node.type) {
    case 'BlockStatement':
      return visitBlock(context, node);
    case 'IfStatement': {
      const test = visitTest(context, node.test, node);
      for (const branch of [node.consequent, node.alternate]) {
        body.guard = body.branchOf = test;
        if (branch) visitStatement(context, branch, false);
      }
      return restoreGuard(false);
    }
    case 'SwitchStatement': {
      const test = visitTest(
        context,
        node.discriminant,
        node,
        node.cases.flatMap((each) => each.test ?? []),
      );
      for (const { consequent } of node.cases) {
        body.guard = test;
        visitStatements(context, consequent);
      }
      return restoreGuard(true);
    }
    case 'ForStatement':
    case 'WhileStatement':
    case 'DoWhileStatement': {
      const { init, update } = node as Partial<Ast.ForStatement>;
      if (init) step(() => visitSimple(context, init));
      const test = node.test ? visitTest(context, node.test, node) : guard;
      body.guard = test;
      if (update) visitInlineStep(context, update, () => visit(context, update));
      visitStatement(context, node.body, false);
      restoreGuard(true);
      if (isWait(node.body)) body.guard = test;
      return;
    }
    case 'ForInStatement':
    case 'ForOfStatement':
      visitIteration(context, node, step);
      return restoreGuard(true);
    case 'TryStatement':
      visitBlock(context, node.block);
      for (const block of [node.handler?.body, node.finalizer]) {
        body.guard = guard;
        // An `await` that rejects comes back here without passing its own probe.
        if (block) visitBlock(context, block, `${context.call('resume')});`);
      }
      return restoreGuard(false);
    case 'ReturnStatement':
    case 'ThrowStatement':
    case 'BreakStatement':
    case 'ContinueStatement': {
      const { argument, type } = node as Ast.ReturnStatement | Ast.ThrowStatement;
      if (argument) step(() => (type === 'ReturnStatement' ? visitResult : visit)(context, argument));
      if (guard !== undefined) body.jumps.push({ guard, leavesFunction: 'argument' in node });
      return;
    }
    case 'WithStatement':
      // Within it, reading a name a second time may run a getter.
      return;
    case 'TSModuleDeclaration':
      return context.muted(() => visit(context, node));
    default:
      return step(() => visitSimple(context, node));
  }
}

function visitSimple(context: Context, node: Ast.Node): string | void {
  if (node.type === 'VariableDeclaration') {
    return node.declare
      ? ''
      : node.declarations.map((each, index) => visitDeclarator(context, each, index === 0)).join('');
  }
  const isOnlyTypes = node.type.startsWith('TS') && node.type !== 'TSExportAssignment';
  if (!isOnlyTypes && node.type !== 'ExportNamedDeclaration') visit(context, node);
}

function visitBlock(context: Context, block: Ast.BlockStatement, probe = ''): void {
  const fill = context.reserve(insideOf(block));
  visitStatements(context, block.body);
  fill(
    context.heldBlocks.has(block) ? `${probe}const ${blockName(block)}=${context.call('block')});` : probe,
  );
}

function visitInlineStep(context: Context, span: Span, walk: () => void): number {
  const fill = context.reserve(span);
  const step = context.body.beginStep(context.lineOf(span));
  walk();
  if (context.body.needsProbe) fill(`(${context.call('at')}${step}),`, ')');
  return step;
}

function visitTest(context: Context, test: Ast.Node, whole: Span, cases: Ast.Node[] = []): number {
  const lines = decisionLines(context, whole);
  context.decision = lines;
  const step = visitInlineStep(context, test, () => [test, ...cases].forEach((part) => visit(context, part)));
  context.decision = undefined;
  context.body.decisions.push({ step, lines });
  return step;
}

export function decisionLines({ lines }: Context, { start, end }: Span): [number, number] {
  return [lines.lineAt(start), lines.lineAt(end - 1)];
}

/** What follows `while (busy) await pause();` runs because of its test. */
function isWait(loopBody: Ast.Node): boolean {
  const [only, more] = loopBody.type === 'BlockStatement' ? runningChildren(loopBody) : [loopBody];
  return (
    !more && only?.type === 'ExpressionStatement' && unwrapped(only.expression).type === 'AwaitExpression'
  );
}

function visitIteration(
  context: Context,
  node: Ast.ForInStatement | Ast.ForOfStatement,
  step: (walk: () => string | void) => void,
): void {
  if (node.type === 'ForInStatement' || !node.await) {
    step(() => (visitLoopTarget(context, node.left), visitWhole(context, node.right, true)));
    return visitStatement(context, node.body, false);
  }
  const delegate = `${context.body.frame}.delegate(`;
  let site = 0;
  step(() => {
    site = suspensionSite(context, node, false);
    context.reserve(node.right)(`${context.call('delegate')}${site},`, ')');
    visitLoopTarget(context, node.left);
    visit(context, node.right);
  });
  const fill: Fill = context.reserve(node.body);
  fill(`{${context.call('resume')});try{`, `}finally{${delegate}${site})}}`);
  visitStatement(context, node.body, true);
}

export function visitResult(context: Context, value: Ast.Node): void {
  const { body } = context;
  body.addUse(RESULT_STEP, 0, body.step);
  // An async generator awaits what it returns.
  if (body.info.isAsync && body.info.isGenerator) {
    context.reserve(value)(`${context.call('suspend')}${suspensionSite(context, value, false)},(`, '))');
  }
  markAwaitedCalls(context, value, 'returns');
  visit(context, value);
}
