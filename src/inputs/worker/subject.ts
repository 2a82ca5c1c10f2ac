/** Loads what an input runs: the function, and the hooks and values of an inputs module. */
import { spellArgs } from '../file/labels';
import type { Call, CallInModule, FunctionTarget } from '../file/plan';
import type { Exports, Loader } from '../load/loader';
import { failureOf } from './failures';
import type { Failure, Reply } from './protocol';

type AnyFunction = (...args: unknown[]) => unknown;

export interface Subject {
  run: AnyFunction;
  /** The class, where `run` constructs one. */
  constructs?: AnyFunction;
  /** The `this` of `run`, unless `setup` returns one. */
  receiver: unknown;
  setup?: AnyFunction;
  teardown?: AnyFunction;
  sets?: Record<string, unknown[]>;
}

/** The inputs file names something that is not there. */
class MissingError extends Error {}

/** An inputs module may use named exports, a default export, or both. */
export function membersOf(exports: Exports): Exports {
  const { default: whole } = exports;
  return { ...exports, ...(typeof whole === 'object' && whole) };
}

export async function loadSubject(loader: Loader, { module, exported }: FunctionTarget): Promise<Subject> {
  const members = module ? membersOf(await loader.load(module)) : {};
  const { setup, teardown, sets } = members as Partial<Subject>;
  const named = exported && findExport(await loader.load(exported.file), exported.name);
  const own = [members.run, members.function].find((member) => typeof member === 'function') as AnyFunction;
  return { setup, teardown, sets, ...(own ? { run: own, receiver: undefined } : named!) };
}

function findExport(exports: Exports, name: string): Pick<Subject, 'run' | 'constructs' | 'receiver'> {
  // CommonJS has no default export but the whole; compiled or imported, it may have one inside another.
  const roots: unknown[] = [exports, exports?.default];
  for (const root of [...roots, { default: exports }]) {
    const keys = name in Object(root) ? [name] : name.split('.');
    const receiver = keys.slice(0, -1).reduce((outer, key) => Object(outer)[key], root);
    const run = Object(receiver)[keys.at(-1)!];
    if (typeof run !== 'function' || run === Object.prototype[keys.at(-1) as keyof object]) continue;
    const isClass = /^class\b/.test(Function.prototype.toString.call(run));
    return isClass ? { run: (...args) => new run(...args), constructs: run, receiver } : { run, receiver };
  }
  const functions = Object.entries(membersOf(Object(exports))).filter(
    ([, value]) => typeof value === 'function',
  );
  const names = [...(typeof exports === 'function' ? ['default'] : []), ...functions.map(([key]) => key)];
  const others = names.length > 0 ? `It exports: ${names.slice(0, 30).join(', ')}.` : 'It exports none.';
  throw new MissingError(`exports no function named "${name}". ${others}`);
}

export function callOf({ sets }: Subject, call: Call | CallInModule): { call: Call; hasOtherArgs: boolean } {
  if ('args' in call) return { call, hasOtherArgs: false };
  const entry = sets?.[call.set]?.[call.index];
  if (!entry) throw new Error(`the set "${call.set}" had fewer inputs when the module was evaluated again.`);
  const made = Array.isArray(entry) ? { args: entry } : { ...entry, args: (entry as Call).args ?? [] };
  return { call: made, hasOtherArgs: spellArgs({}, made.args).join() !== call.spelled.join() };
}

export function unloadable(error: unknown): Extract<Reply, { kind: 'unloadable' }> {
  if (error instanceof MissingError)
    return { kind: 'unloadable', failure: { summary: error.message }, isCertain: true };
  const failure: Failure = failureOf("can't be loaded:", error);
  const { name, code } = Object(error) as { name?: string; code?: string };
  const isCertain = name === 'UsageError' || /MODULE_NOT_FOUND/.test(String(code));
  return { kind: 'unloadable', failure, isCertain };
}
