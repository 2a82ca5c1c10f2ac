import type * as Ast from 'oxc-parser';
import { emptyAt, statementSpan } from './ast';
import { afterDirectives, walkUnitBody } from './blocks';
import { walkExpression } from './expressions';
import { Hints } from './hints';
import { parse } from './parse';
import type { FilePlan } from './plan';
import { walkStatement } from './statements';
import { type FileWalk, newPlan, Walk } from './walk';

function loadsOthersFirst(node: Ast.Node): boolean {
  return (
    node.type === 'ImportDeclaration' ||
    node.type === 'TSImportEqualsDeclaration' ||
    ('source' in node && node.source !== null)
  );
}

/** Builds the graph of every unit in a file. A file under `ignore file` has no units. */
export function planFile(source: string, fileName: string): FilePlan {
  const parsed = parse(source, fileName, true);
  const { body } = parsed.program;
  const file: FileWalk = {
    units: [],
    unterminated: [],
    source,
    isTypeScript: /\.[cm]?tsx?$/.test(fileName),
    hasWith: false,
    isInCycleRisk: body.some(loadsOthersFirst),
    hints: new Hints(source, parsed),
    visitors: { statement: walkStatement, expression: walkExpression },
  };
  if (file.hints.ignoresFile) return file;

  const code =
    body.length === 0 ? emptyAt(0) : { start: statementSpan(body[0]).start, end: body.at(-1)!.end };
  const plan = newPlan(
    { kind: 'module', name: '(module)', nameSpan: emptyAt(code.start), body: code, parent: -1 },
    { start: 0, end: source.length },
  );
  plan.body = afterDirectives(body, code);
  plan.fitsInTry = false;
  walkUnitBody(new Walk(file, plan), body);
  // Without the tree, which can now be freed.
  return { units: file.units, unterminated: file.unterminated };
}
