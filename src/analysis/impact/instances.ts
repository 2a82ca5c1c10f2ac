/** Objects that are made once and serve many tests, so that what their methods write to `this` lasts. */
import { isSuiteBody } from './effects';
import { ownName } from './names';
import type { SourceFile } from './source-file';
import { isHookCall } from './test-calls';
import { chainOf, closest, isFunction, kid, rootOf, type Tree } from './tree';

export type Place = [SourceFile, Tree];
/** The loaded files that hold a word. */
type Search = (word: string) => SourceFile[];

/** Expressions whose value is such an object with this method. */
export function lastingOwnersOf(file: SourceFile, method: Tree, search: Search): Place[] {
  const own = closest(
    method,
    ({ type }) => type !== 'ArrowFunctionExpression' && /Function|PropertyDefinition/.test(type),
  );
  const member = isFunction(own) ? own!.parent : own;
  const body = member?.parent;
  // A constructor writes to a new object.
  if (!body || member.raw.kind === 'constructor') return [];
  if (body.type === 'ClassBody' && !member.raw.static) return lastingCallsOf(ownName(body.parent!), search);
  if (body.type === 'ClassBody' || body.type === 'ObjectExpression') {
    const object = body.type === 'ClassBody' ? body.parent! : body;
    return runsOnce(object)
      ? [[file, object]]
      : lastingCallsOf(ownName(closest(object, isFunction)!), search);
  }
  if (member.type !== 'AssignmentExpression') return [];
  const [name, prototype] = chainOf(member.kids[0]);
  return prototype === 'prototype' ? lastingCallsOf(name, search) : [];
}

/** Where the result of a function, a class or one of its heirs is made once: the call, or the variable that keeps it. */
export function lastingCallsOf(name: string | undefined, search: Search, seen = new Set<string>()): Place[] {
  if (name === undefined || seen.has(name)) return [];
  seen.add(name);
  return search(name).flatMap((file) =>
    [...(file.mentions.get(name) ?? []), ...(file.properties.get(name) ?? [])].flatMap((use): Place[] => {
      const parent = use.parent!;
      if (use.role === 'superClass') return lastingCallsOf(ownName(parent), search, seen);
      if (use.role !== 'callee') return [];
      if (runsOnce(parent)) return [[file, parent]];
      const keeper =
        parent.parent!.type === 'AssignmentExpression' ? rootOf(parent.parent!.kids[0]) : undefined;
      const binding = keeper?.name && !closest(parent, isHookCall) && file.bindingAt(keeper.name, keeper);
      return binding && binding.scope === file.root ? binding.mentions.map((mention) => [file, mention]) : [];
    }),
  );
}

/** True for the callback of a `beforeEach` or an `afterEach`. */
export function isEachHook({ parent }: Tree): boolean {
  return isHookCall(parent!) && /Each$/.test(chainOf(kid(parent, 'callee')!).at(-1) ?? '');
}

/** True for code that runs as a file loads, or in a suite's hook. */
function runsOnce(tree: Tree): boolean {
  const around = closest(tree, isFunction);
  return !around || isSuiteBody(around) || (isHookCall(around.parent!) && !isEachHook(around));
}
