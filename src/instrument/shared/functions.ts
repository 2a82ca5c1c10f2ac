import type * as Ast from 'oxc-parser';
import { sourcesOf } from '../../runtime/shared/flows';
import type { FunctionInfo } from '../../runtime/shared/table';
import { type AnyFunction, forEachBoundName, isDirective, keyName } from '../../syntax/ast';
import { visitParameters } from './assignments';
import { isFunction, runningChildren } from './bindings';
import { Body, type Context, FILE } from './context';
import { visit } from './expressions';
import { visitResult, visitStatements } from './statements';

const MAX_FEEDS = 8;

export interface FunctionUse {
  /** For a function with no name of its own. */
  name?: string;
  role?: FunctionInfo['role'];
  isExecutor?: boolean;
  /** TypeScript looks for `super()` among the body's own statements, so they can't go in a `try`. */
  needsPlainBody?: boolean;
}

export function openBody(
  context: Context,
  node: Ast.Node,
  info: Omit<FunctionInfo, 'steps' | 'awaitsArgument'>,
): Body {
  const line = context.lineOf(node);
  const full = {
    ...info,
    awaitsArgument: false,
    steps: [
      { line, uses: [] },
      { line, uses: [] },
    ],
  };
  return (context.body = new Body(node, context.table.functions.push(full) - 1, full, context.body));
}

/** Tells each step which decisions its value reaches. */
export function closeBody({ decisions, info: { steps } }: Body): void {
  for (const { step, lines } of decisions) {
    for (const source of sourcesOf(steps, [step], false)) {
      if (source === step || steps[source].line === 0) continue;
      const feeds = (steps[source].feeds ??= []);
      if (feeds.length < MAX_FEEDS) feeds.push(lines);
    }
  }
}

export function visitFunction(context: Context, node: AnyFunction, use: FunctionUse = {}): void {
  const { body: code } = node;
  if (!code) return;
  const statements = code.type === 'BlockStatement' ? code.body : [];
  const directives = statements.filter(isDirective);
  if (directives.some(({ directive }) => directive === 'use asm')) return;
  context.muted(() => node.params.forEach((parameter) => visit(context, parameter)));
  if (use.needsPlainBody || !fitsInTry(node, statements)) return context.muted(() => visit(context, code));

  const { body: outer, isMuted, decision, self } = context;
  if (/^[A-Z]/.test(node.id?.name ?? ''))
    context.self = { label: node.id!.name, declared: context.lineOf(node.id!) };
  const body = openBody(context, node, {
    name: node.id?.name ?? use.name ?? `anonymous@${context.lineOf(node)}`,
    isAsync: node.async,
    isGenerator: node.generator,
    parentStep: outer.step,
    role: (!isMuted && use.role) || 'plain',
  });
  if (use.isExecutor) body.resolve = context.bindings.of.get(node.params[0]);
  Object.assign(context, { isMuted: false, decision: undefined });
  const isBlock = code.type === 'BlockStatement';
  const fill = context.reserve(
    isBlock ? { start: directives.at(-1)?.end ?? code.start + 1, end: code.end - 1 } : code,
  );
  const parameters = visitParameters(context, node);
  if (isBlock) visitStatements(context, statements);
  else {
    const probe = context.reserve(code);
    body.beginStep(context.lineOf(code));
    visitResult(context, code);
    if (body.needsProbe) probe(`(${context.call('at')}${body.step}),`, ')');
  }
  const enter = `const ${body.frame}=${FILE}().enter(${body.index},${outer.frame});${body.declareTemporaries()}try{${parameters}`;
  const exit = `}finally{${body.frame}.exit()}`;
  if (isBlock) fill(`;${enter}`, exit);
  else fill(`{${enter}return `, `${exit}}`);
  closeBody(body);
  Object.assign(context, { body: outer, isMuted, decision, self });
}

/** In a block, a function declaration can't share its name; and `await using` suspends where no probe can stand. */
function fitsInTry(node: AnyFunction, statements: Ast.Node[]): boolean {
  const declared = statements.flatMap((statement) =>
    statement.type === 'FunctionDeclaration' ? statement.id!.name : [],
  );
  if (declared.length === 0 && !node.async) return true;
  const names = new Set(declared);
  let fits = names.size === declared.length;
  const check = (pattern: Ast.Node): void => forEachBoundName(pattern, (name) => (fits &&= !names.has(name)));
  const search = (inner: Ast.Node): void => {
    if (inner.type === 'VariableDeclaration') {
      fits &&= inner.kind !== 'await using';
      if (inner.kind === 'var') inner.declarations.forEach(({ id }) => check(id));
    } else if (!isFunction(inner) && !inner.type.endsWith('Expression')) {
      runningChildren(inner).forEach(search);
    }
  };
  node.params.forEach(check);
  statements.forEach(search);
  return fits;
}

export function visitClass(context: Context, node: Ast.Class, name?: string): void {
  const { self } = context;
  const label = node.id?.name ?? name ?? 'this';
  const isTypeScript = /\.[cm]?tsx?$/.test(context.table.path);
  // Compilers move decorators and field initialisers about, so only the functions within them are probed.
  if (node.superClass) context.muted(() => visit(context, node.superClass!));
  context.self = { label, declared: context.lineOf(node.id ?? node) };
  context.muted(() => {
    for (const member of node.body.body) {
      if (member.type === 'StaticBlock') visit(context, member);
      if (!('value' in member) || !member.value || member.type.startsWith('TS')) continue;
      const isConstructor = member.type === 'MethodDefinition' && member.kind === 'constructor';
      const memberName = isConstructor ? label : keyName(member);
      if (!isFunction(member.value)) visit(context, member.value);
      else
        visitFunction(context, member.value, {
          name: memberName,
          needsPlainBody: isConstructor && isTypeScript && !!node.superClass,
        });
    }
  });
  context.self = self;
}
