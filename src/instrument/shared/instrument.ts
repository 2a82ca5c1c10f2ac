import { SHARED_RUNTIME } from '../../runtime/shared/table';
import { isDirective, statementSpan } from '../../syntax/ast';
import { parse } from '../../syntax/parse';
import { applyWraps, stringLiteral } from '../edits';
import { resolveBindings } from './bindings';
import { Context, FILE, marked } from './context';
import { closeBody, openBody } from './functions';
import { visitStatements } from './statements';

/** Adds the probes for shared state. No line of the source moves; the file's table follows its last one. */
export function instrumentShared(source: string, path: string): string {
  const { program } = parse(source, path);
  const first = program.body.find((statement) => !isDirective(statement));
  if (!first) return source;
  const context = new Context(source, path, resolveBindings(program));
  const body = openBody(context, program, {
    name: '(module)',
    isAsync: true,
    isGenerator: false,
    parentStep: 0,
    role: 'module',
  });
  const fill = context.reserve({ start: statementSpan(first).start, end: source.length });
  visitStatements(context, program.body);
  closeBody(body);
  const table = stringLiteral(JSON.stringify(context.table));
  fill(`;var ${body.frame}=${FILE}().enter(0);${body.declareTemporaries()}`);
  const { code } = applyWraps(
    source,
    context.wraps.filter(({ open, close }) => open || close),
  );
  const end = `;${body.frame}.exit();function ${FILE}(){return ${FILE}.file??=${SHARED_RUNTIME}(${table})}`;
  return `${code}\n${marked(end)}`;
}
