import type * as Ast from 'oxc-parser';
import type { Span } from '../common/lines';
import { emptyAt, statementSpan } from './ast';
import { afterDirectives, walkUnitBody } from './blocks';
import { walkExpression } from './expressions';
import { Hints } from './hints';
import { parse } from './parse';
import type { WalkedUnit } from './plan';
import { walkStatement } from './statements';
import { type FileWalk, newPlan, Walk } from './walk';

function loadsOthersFirst(node: Ast.Node): boolean {
  return (
    node.type === 'ImportDeclaration' ||
    node.type === 'TSImportEqualsDeclaration' ||
    ('source' in node && node.source !== null)
  );
}

/**
 * Builds the graph of every unit in a file, and hands each over as it ends: graphs that are all kept until
 * the file ends cost more in garbage collection than in building. A file under `ignore file` has no units.
 * Returns the statements and fields that end without a semicolon, and would run on into a probe.
 */
export function walkFile(source: string, fileName: string, onUnit: (unit: WalkedUnit) => void): Span[] {
  const parsed = parse(source, fileName, true);
  const { body } = parsed.program;
  const file: FileWalk = {
    unitCount: 0,
    onUnit,
    unterminated: [],
    source,
    isTypeScript: /\.[cm]?tsx?$/.test(fileName),
    hasWith: false,
    isInCycleRisk: body.some(loadsOthersFirst),
    links: [],
    hints: new Hints(source, parsed),
    visitors: { statement: walkStatement, expression: walkExpression },
  };
  if (file.hints.ignoresFile) return [];

  const code =
    body.length === 0 ? emptyAt(0) : { start: statementSpan(body[0]).start, end: body.at(-1)!.end };
  const plan = newPlan(
    { kind: 'module', name: '(module)', nameSpan: emptyAt(code.start), body: code, parent: -1 },
    { start: 0, end: source.length },
  );
  plan.body = afterDirectives(body, code);
  plan.fitsInTry = false;
  const walk = new Walk(file, plan);
  walkUnitBody(walk, body);
  onUnit(walk);
  return file.unterminated;
}
