import type * as Ast from 'oxc-parser';
import { emptyAt, insideOf, spanOf } from './ast';
import { walkBody, walkList } from './blocks';
import { walkClass } from './classes';
import { splitByTruth } from './conditions';
import { walkDeclaration } from './declarations';
import { walkFunction } from './functions';
import { walkBreak, walkContinue, walkReturn, walkTarget, walkThrow } from './jumps';
import { walkDoWhile, walkForEach, walkForOrWhile } from './loops';
import { walkSwitch } from './switch';
import { walkTry } from './try';
import { arm, type Walk } from './walk';

/** The caller has offered the site before the statement. `labels` are those that stand directly on it. */
export function walkStatement(walk: Walk, node: Ast.Node, labels: string[]): void {
  switch (node.type) {
    case 'BlockStatement':
      return walkList(walk, node.body, insideOf(node));
    case 'IfStatement':
      walk.count(node, node.consequent.start);
      return walkIf(walk, node);
    case 'ForStatement':
    case 'WhileStatement':
      walk.count(node, node.body.start);
      return walkForOrWhile(walk, node, labels);
    case 'ForInStatement':
    case 'ForOfStatement':
      walk.count(node, node.body.start);
      return walkForEach(walk, node, labels);
    case 'DoWhileStatement':
      walk.count(node, node.body.start);
      walk.terminate(node);
      return walkDoWhile(walk, node, labels);
    case 'SwitchStatement':
      walk.count(node, node.discriminant.end + 1);
      return walkSwitch(walk, node, labels);
    case 'TryStatement':
      walk.count(node, node.block.start);
      return walkTry(walk, node);
    case 'LabeledStatement':
      walk.count(node, node.body.start);
      return walkLabeled(walk, node, labels);
    case 'WithStatement':
      walk.count(node, node.body.start);
      return walkWith(walk, node);
    case 'FunctionDeclaration':
      if (node.id) walk.scope.hoist(node.id.name);
      return walkFunction(walk, node, { name: 'default' });
    case 'ClassDeclaration':
      return walkClass(walk, node, 'default');
    case 'TSModuleDeclaration':
      return node.declare || !node.body ? undefined : walkList(walk, node.body.body, insideOf(node.body));
    case 'ExportNamedDeclaration':
      return node.declaration ? walk.statement(node.declaration) : walk.terminate(node);
    case 'ExportDefaultDeclaration':
      if (node.declaration.type.endsWith('Declaration') || node.declaration.type === 'TSDeclareFunction') {
        return walk.statement(node.declaration);
      }
      walk.terminate(node);
      return walk.expression(node.declaration, 'default');
    case 'TSInterfaceDeclaration':
    case 'EmptyStatement':
      return;
    default:
      walk.terminate(node);
      return walkSimpleStatement(walk, node);
  }
}

function walkSimpleStatement(walk: Walk, node: Ast.Node): void {
  switch (node.type) {
    case 'ExpressionStatement':
      walk.count(node);
      return walk.expression(node.expression);
    case 'VariableDeclaration':
      return walkDeclaration(walk, node);
    case 'ReturnStatement':
      walk.count(node);
      return walkReturn(walk, node.argument);
    case 'ThrowStatement':
      walk.count(node);
      return walkThrow(walk, node);
    case 'BreakStatement':
      walk.count(node);
      return walkBreak(walk, node);
    case 'ContinueStatement':
      walk.count(node);
      return walkContinue(walk, node);
    case 'DebuggerStatement':
      return walk.count(node);
    case 'TSExportAssignment':
      return walk.expression(node.expression, 'module.exports');
    case 'TSEnumDeclaration':
      // Its members must stay constant expressions, so they get no probes.
      return node.declare || node.const ? undefined : walk.flows.mayThrow();
    case 'ImportDeclaration':
    case 'ExportAllDeclaration':
    case 'TSImportEqualsDeclaration':
      // Compiled to `require`, it runs in its place.
      return walk.flows.mayThrow();
    default:
    // The rest is types.
  }
}

function walkIf(walk: Walk, node: Ast.IfStatement): void {
  const { flows } = walk;
  const { consequent, alternate } = node;
  const marks = walk.decision('if', node, [
    arm('true', consequent),
    arm('false', alternate ?? emptyAt(node.end)),
  ]);
  const { yes, no } = splitByTruth(walk, node.test, false);
  walk.take(yes, marks[0]);
  walkBody(walk, consequent);
  const afterConsequent = flows.flow;
  walk.take(no, marks[1]);
  if (alternate) walkBody(walk, alternate);
  flows.flow = flows.join(afterConsequent, flows.flow);
}

/** No probe may come between a label and its loop, so the body shares the label's site. */
function walkLabeled(walk: Walk, { label, body }: Ast.LabeledStatement, labels: string[]): void {
  walkTarget(walk, { labels: [label.name], isBreakable: false }, () =>
    walk.statement(body, [...labels, label.name]),
  );
}

function walkWith(walk: Walk, { object, body }: Ast.WithStatement): void {
  walk.expression(object);
  walk.flows.mayThrow();
  walk.plan.withStatements.push({ object: spanOf(object), body: spanOf(body) });
  walk.file.hasWith = true;
  walk.scope.withDepth++;
  walkBody(walk, body);
  walk.scope.withDepth--;
}
