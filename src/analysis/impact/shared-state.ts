/**
 * Code that runs once, for whichever test comes first, leaves its result for later tests, which then never run
 * it. So an affected input affects in turn the readers of the lasting state that it wrote.
 */
import { WHOLE } from './effects';
import { originOf } from './imports';
import { type Program, Reach, REASONS } from './reach';
import type { SourceFile } from './source-file';
import { isHookCall } from './test-calls';
import {
  chainOf,
  closest,
  contains,
  isClass,
  isFunction,
  keyOf,
  kid,
  rootOf,
  stringIn,
  type Tree,
} from './tree';

const MUTATING = /^(set|add|push|unshift|pop|shift|splice|delete|clear|sort|reverse|fill)$/;
const DEFINING = /^(Object|Reflect)\.(assign|set|definePropert(y|ies))$/;
const CACHING = /memo|once|lazy|cache/i;

interface State {
  writers: Set<number>;
  /** Worked out when a writer is first affected. */
  readers: () => Iterable<number>;
  known?: number[];
}

export class SharedState {
  private states: State[] | undefined;

  constructor(private readonly program: Program) {}

  spread(reach: Reach): void {
    const { suite } = this.program;
    const isShared = (input: number): boolean => suite.realmOf(input) !== input;
    if (suite.all.every((input) => reach.inputs.has(input)) || ![...reach.inputs.keys()].some(isShared))
      return;
    this.states ??= this.program.project.filesWith().flatMap((file) => this.statesOf(file));
    for (let size = 0; size < reach.inputs.size;) {
      size = reach.inputs.size;
      for (const state of this.states) {
        const realms = new Set(
          [...state.writers].filter((each) => reach.inputs.has(each)).map((each) => suite.realmOf(each)),
        );
        if (realms.size === 0) continue;
        state.known ??= [...state.readers()];
        reach.add(
          state.known.filter((each) => realms.has(suite.realmOf(each)) && !suite.isSetUp(each)),
          REASONS.state,
        );
      }
    }
  }

  private statesOf(file: SourceFile): State[] {
    const states: State[] = [];
    for (const action of file.actions) {
      const readers = this.readersOf(file, action);
      if (!readers) continue;
      // A wrapper's cache is written when the function that it wraps runs.
      const wrapped = closest(action, isFunction) ? undefined : this.wrappedBy(file, action);
      const writers = wrapped
        ? this.program.runs.callersOf(file.path, wrapped)
        : this.follow((reach) => reach.site(file, action));
      if (writers.size > 0) states.push({ writers, readers });
    }
    return states;
  }

  private readersOf(file: SourceFile, action: Tree): State['readers'] | undefined {
    const { project, runs, suite } = this.program;
    const writer = closest(action, isFunction);
    if (!writer)
      return (
        this.wrappedBy(file, action) &&
        (() => this.follow((reach) => reach.site(file, action.parent!.kids[0])))
      );
    const target = targetOf(action);
    if (!target) return undefined;
    const root = rootOf(target);
    const binding = root.name === undefined ? undefined : file.bindingAt(root.name, root);
    const maker = binding && closest(binding.scope, isFunction);

    if (binding && maker !== writer) {
      // In a test file, hooks set up afresh what they write.
      if (
        suite.isTestFile(file.path) &&
        (closest(action, isHookCall) || binding.mentions.some(isResetByHook))
      )
        return undefined;
      const readers = (): Set<number> =>
        this.follow((reach) => {
          reach.variable(file, binding.name, root);
          const origin = binding.id && originOf(project, file, binding.id);
          const home = origin && project.file(origin.path);
          if (!home) return;
          reach.exported(home.path, origin.name);
          for (const name of origin.name === WHOLE ? home.mentions.keys() : [origin.name]) {
            if (home.bindingAt(name, home.root).id) reach.variable(home, name, home.root);
          }
        });
      if (!maker || runs.unitOf(file.path, maker) < 0)
        return maker && !isSuiteLevel(maker) ? undefined : readers;
      return () => this.borrowers(readers(), runs.callersOf(file.path, maker));
    }

    const key = lazyKey(file, writer, action, target);
    if (key === undefined || runs.unitOf(file.path, writer) < 0) return undefined;
    return () => {
      const readers = runs.callersOf(file.path, writer);
      // A getter that replaces itself is not called again.
      if (action.type === 'CallExpression' && DEFINING.test(chainOf(action.kids[0]).join('.'))) {
        for (const where of project.filesWith(key)) {
          for (const read of where.properties.get(key) ?? [])
            for (const each of this.follow((reach) => reach.site(where, read))) readers.add(each);
        }
      }
      const constructor = root.type === 'ThisExpression' ? makerOfThis(file, writer) : undefined;
      return constructor ? this.borrowers(readers, runs.callersOf(file.path, constructor)) : readers;
    };
  }

  /** Readers of an object that they may not have made themselves: set-up made one, or they made none. */
  private borrowers(readers: Set<number>, makers: Set<number>): number[] {
    const { suite } = this.program;
    const given = new Set(
      [...makers].filter((each) => suite.isSetUp(each)).flatMap((each) => suite.heirsOf(each)),
    );
    return [...readers].filter((each) => given.has(each) || !makers.has(each));
  }

  /** The function in `const get = memoize(compute)`, where the wrapper may be a package's and have no probes. */
  private wrappedBy(file: SourceFile, call: Tree): Tree | undefined {
    const argument = kid(call, 'arguments');
    if (!argument || !/^(init|right)$/.test(call.role) || !CACHING.test(chainOf(call.kids[0]).join('.')))
      return undefined;
    const definition = argument.name ? file.bindingAt(argument.name, argument).id?.parent : argument;
    const wrapped = kid(definition, 'init') ?? definition;
    return isFunction(wrapped) ? wrapped : undefined;
  }

  private follow(start: (reach: Reach) => void): Set<number> {
    const reach = new Reach(this.program, true);
    start(reach);
    return new Set(reach.inputs.keys());
  }
}

/** What an action writes to. */
function targetOf(action: Tree): Tree | undefined {
  if (action.type === 'ImportExpression') return undefined;
  const [first, second] = action.kids;
  if (action.type !== 'CallExpression') return first;
  if (first.type !== 'MemberExpression') return undefined;
  if (DEFINING.test(chainOf(first).join('.'))) return second;
  return MUTATING.test(keyOf(first) ?? '') ? first.kids[0] : undefined;
}

function isResetByHook(mention: Tree): boolean {
  return (
    mention.role === 'left' &&
    /Each$/.test(chainOf(closest(mention, isHookCall)?.kids[0] ?? mention).at(-1) ?? '')
  );
}

function isSuiteLevel(maker: Tree): boolean {
  return (
    maker.role === 'arguments' && /^(describe|context|suite)$/.test(chainOf(maker.parent!.kids[0])[0] ?? '')
  );
}

/** The property that a function fills in after looking whether it is there, as in `this.table ??= build()`. */
function lazyKey(file: SourceFile, writer: Tree, action: Tree, target: Tree): string | undefined {
  const [root, ...steps] = chainOf(target);
  if (writer.parent!.raw.kind === 'constructor' || (steps.length === 0 && action.type !== 'CallExpression'))
    return undefined;
  if (writer.parent!.raw.kind === 'get') return steps[0] ?? stringIn(action.kids[2]) ?? keyOf(writer.parent);
  if (CACHING.test(root ?? '')) return root;
  const key = steps.findLast((step) => step !== undefined);
  if (key === undefined) return undefined;
  if (/^(\?\?|\|\|)=$/.test(String(action.raw.operator))) return key;
  const isLook = (read: Tree): boolean =>
    contains(writer, read) && read.start !== target.start && read.start < action.end && isTested(file, read);
  return file.properties.get(key)?.some(isLook) ? key : undefined;
}

/** True if the value decides something, at once or through a variable. */
function isTested(file: SourceFile, read: Tree): boolean {
  const use = closest(
    read,
    ({ role, parent }) =>
      role === 'test' ||
      role === 'init' ||
      isFunction(parent) ||
      /^LogicalExpression$|Statement$|^Program$/.test(parent!.type),
  )!;
  if (use.role !== 'init') return use.role === 'test' || use.parent!.type === 'LogicalExpression';
  const id = use.parent!.kids[0];
  return (
    read.type !== 'Identifier' &&
    !!id.name &&
    file.bindingAt(id.name, id).mentions.some((each) => isTested(file, each))
  );
}

/** The constructor, or the factory, of the object whose method this is. */
function makerOfThis(file: SourceFile, method: Tree): Tree | undefined {
  const owner = closest(
    method,
    (tree) => isClass(tree) || tree.type === 'ObjectExpression' || tree.type === 'AssignmentExpression',
  );
  if (isClass(owner)) {
    const isStatic = closest(method, ({ parent }) => parent?.type === 'ClassBody')?.raw.static;
    return isStatic
      ? undefined
      : kid(
          kid(owner, 'body')!.kids.find(({ raw }) => raw.kind === 'constructor'),
          'value',
        );
  }
  const [name, prototype] = owner?.type === 'AssignmentExpression' ? chainOf(owner.kids[0]) : [];
  const maker =
    name && prototype === 'prototype' ? file.bindingAt(name, method).id?.parent : closest(owner, isFunction);
  return [maker, kid(maker, 'init')].find(isFunction);
}
