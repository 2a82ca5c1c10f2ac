/**
 * Code that runs once, for whichever test comes first, leaves its result for later tests, which then never run
 * it. So where an affected input wrote lasting state that the difference may feed, its readers are affected too.
 */
import { addTo } from '../../common/group-by';
import { remembered } from '../../common/remembered';
import { Callers, definitionsIn } from './callers';
import { isSuiteBody, WHOLE } from './effects';
import { originOf } from './imports';
import { isEachHook, lastingCallsOf, lastingOwnersOf, type Place } from './instances';
import { makerOfThis } from './lookups';
import { ownName } from './names';
import { type Program, Reach, REASONS } from './reach';
import type { Binding, SourceFile } from './source-file';
import { isHookCall } from './test-calls';
import { chainOf, closest, isFunction, kid, kidsOf, rootOf, type Tree } from './tree';
import {
  CACHING,
  exportsContainer,
  fieldOf,
  fillsArgument,
  hostOf,
  isContainer,
  isResetByHook,
  lazyKey,
  sourceOfAlias,
  targetsOf,
} from './writes';

const GLOBALS = /^(process|globalThis|global|window)$/;

interface State {
  writers: Set<number>;
  /** Worked out when a writer is first affected. */
  readers: () => Iterable<number>;
  known?: number[];
  /** A caller's argument may end up in it. */
  isVariable?: boolean;
  reason?: string;
  writer?: [Tree, SourceFile];
}

export class SharedState {
  private readonly states = new Map<Tree, State[]>();
  private readonly reachers = new Map<Tree | string, Set<number>>();
  private readonly actions = remembered((file: SourceFile) => {
    const byFunction = new Map<Tree | undefined, Tree[]>();
    for (const action of file.actions) addTo(byFunction, closest(action, isFunction), action);
    return byFunction;
  });

  /** The states are worked out for these files alone. */
  private isWanted: (path: string) => boolean = () => false;
  private readonly search = (word: string): SourceFile[] =>
    this.program.project.filesWith(word, this.isWanted);
  private spreads = 0;

  constructor(private readonly program: Program) {}

  spread(reach: Reach): void {
    const { suite } = this.program;
    if (![...reach.inputs.keys()].some((input) => suite.realmOf(input) !== input)) return;
    this.widenTo(reach);
    // What is read from one cache may go into another.
    let wave = { inputs: new Set(reach.inputs.keys()), holders: reach.holders };
    let added = this.statesNewlyFed(reach);
    while (wave.inputs.size > 0 && !suite.all.every((input) => reach.inputs.has(input))) {
      const callers = new Callers(this.program, wave.inputs);
      for (const [tree, file] of wave.holders) callers.add(file, tree);
      const next: typeof wave = { inputs: new Set(), holders: new Map() };
      for (const state of [...added, ...this.statesFedBy(callers)]) {
        const realms = new Set(
          [...state.writers].filter((each) => wave.inputs.has(each)).map((each) => suite.realmOf(each)),
        );
        if (realms.size === 0) continue;
        state.known ??= [...state.readers()];
        const fresh = state.known.filter(
          (each) => realms.has(suite.realmOf(each)) && !suite.isSetUp(each) && !reach.inputs.has(each),
        );
        for (const each of fresh) next.inputs.add(each);
        if (state.reason) reach.add(fresh, state.reason);
        if (fresh.length > 0 && state.writer) next.holders.set(...state.writer);
      }
      reach.add(next.inputs, REASONS.state);
      wave = next;
      added = [];
    }
  }

  /** Where each test file has its own modules, the first change needs only the files that it reaches. */
  private widenTo({ inputs }: Reach): void {
    const { suite } = this.program;
    if (++this.spreads > 2) return;
    this.isWanted =
      this.spreads > 1 || suite.sharesModules ? () => true : suite.filesInPlayFor(inputs.keys());
    this.states.clear();
    this.reachers.clear();
  }

  /** What the affected inputs may write only after the edit. */
  private statesNewlyFed({ inputs, newWrites }: Reach): State[] {
    const writers = new Set(inputs.keys());
    const callers = new Callers(this.program, writers);
    return newWrites.flatMap(([file, holder, { chains, fields, calls }]) => [
      ...chains.flatMap((chain) => {
        const state = this.lastingState(file, holder, file.bindingAt(chain[0]!, holder), chain);
        return state ? { ...state, writers } : [];
      }),
      ...[...new Set(fields)].flatMap((key) => this.fieldState(file, holder, key, () => writers)),
      ...this.variablesSetBy(callers, new Set(calls)).map((state) => ({ ...state, writers })),
    ]);
  }

  private variablesSetBy(callers: Callers, names: Set<string | undefined>): State[] {
    return [...names]
      .flatMap((name) => (name ? callers.definitionsOf(name) : []))
      .flatMap(([file, tree]) => this.statesOf(file, tree).filter(({ isVariable }) => isVariable));
  }

  /** What the functions write, themselves or through a setter that they call, and what their wrappers keep. */
  private statesFedBy(callers: Callers): Set<State> {
    const { functions, wrappers } = callers;
    const states = new Set<State>();
    const called = new Set<string | undefined>();
    for (const [tree, file] of functions) {
      for (const state of this.statesOf(file, tree)) states.add(state);
      for (const call of this.actions(file).get(tree) ?? []) {
        if (call.type === 'CallExpression' && call.kids.length > 1) called.add(chainOf(call.kids[0]).at(-1));
      }
    }
    for (const state of this.variablesSetBy(callers, called)) states.add(state);
    for (const [call, file] of wrappers) {
      const wrapped = this.wrappedBy(file, call);
      if (!wrapped || closest(call, isFunction)) continue;
      const readers = (): Set<number> => this.follow((reach) => reach.site(file, call.parent!.kids[0]));
      states.add({ writers: this.program.runs.callersOf(file.path, wrapped), readers });
    }
    return states;
  }

  private statesOf(file: SourceFile, writer: Tree): State[] {
    let states = this.states.get(writer);
    if (states) return states;
    this.states.set(writer, (states = []));
    for (const action of this.actions(file).get(writer) ?? []) {
      const writers = (): Set<number> => this.follow((reach) => reach.site(file, action));
      for (const target of [...targetsOf(action), ...this.filledBy(file, action)]) {
        const state =
          this.variableState(file, writer, action, target) ??
          this.propertyState(file, writer, action, target);
        if (state) states.push({ ...state, writer: [writer, file], writers: writers() });
        const key = fieldOf(target);
        if (key) states.push(...this.fieldState(file, writer, key, writers));
      }
    }
    if (this.program.suite.runners.has('mocha') && isEachHook(writer)) {
      const tests = this.reachersOf(writer, () => [[file, writer]]);
      states.push({ writers: tests, readers: () => tests, reason: REASONS.hook });
    }
    // A generator keeps its variables from one test to the next.
    if (writer.raw.generator && lastingCallsOf(ownName(writer), this.search).length > 0) {
      const users = this.program.runs.callersOf(file.path, writer);
      states.push({ writers: users, readers: () => users, writer: [writer, file] });
    }
    return states;
  }

  /** The module-level variables that a call hands to a function which writes into them. */
  private filledBy(file: SourceFile, call: Tree): Tree[] {
    const name = chainOf(call.kids[0]).at(-1);
    const isFilled = (argument: Tree, nth: number): boolean => {
      const binding = argument.name === undefined ? undefined : file.bindingAt(argument.name, argument);
      if (!name || !binding?.id || binding.scope !== file.root) return false;
      return this.search(name).some((home) =>
        definitionsIn(home)
          .get(name)
          ?.some((callee) => fillsArgument(home, callee, nth)),
      );
    };
    return kidsOf(call, 'arguments').filter(isFilled);
  }

  /** A property that a method writes, on each object that is made once for many tests. */
  private fieldState(file: SourceFile, method: Tree, key: string, writers: () => Set<number>): State[] {
    const objects = lastingOwnersOf(file, method, this.search)
      .map(([where, tree]) => this.reachersOf(tree, () => [[where, tree]]))
      .filter((holders) => holders.size > 1);
    if (objects.length === 0) return [];
    const wrote = writers();
    return objects.map((holders) => ({
      writers: new Set([...holders].filter((each) => wrote.has(each))),
      readers: () => [...this.readersOfProperty(key)].filter((each) => holders.has(each)),
      isVariable: true,
      writer: [method, file],
    }));
  }

  private readersOfProperty(key: string): Set<number> {
    return this.reachersOf(key, () =>
      this.search(key).flatMap((file) =>
        (file.properties.get(key) ?? [])
          .filter(({ role }) => role !== 'left')
          .map((use): Place => [file, use]),
      ),
    );
  }

  /** Those that meet the values of some expressions. The answer is kept under `key`. */
  private reachersOf(key: Tree | string, places: () => Place[]): Set<number> {
    if (!this.reachers.has(key))
      this.reachers.set(
        key,
        this.follow((reach) => places().forEach((place) => reach.site(...place))),
      );
    return this.reachers.get(key)!;
  }

  /** A variable that outlives the call. */
  private variableState(
    file: SourceFile,
    writer: Tree,
    action: Tree,
    target: Tree,
  ): Omit<State, 'writers'> | undefined {
    const { suite } = this.program;
    const root = rootOf(target);
    const binding = root.name === undefined ? undefined : file.bindingAt(root.name, root);
    const maker = binding && closest(binding.scope, isFunction);
    if (!binding) return undefined;
    if (maker === hostOf(writer) || maker === writer) {
      const source = (target !== root || action.type === 'CallExpression') && sourceOfAlias(binding.id);
      return source && source.start < root.start
        ? this.variableState(file, writer, action, source)
        : undefined;
    }
    if (suite.isTestFile(file.path)) {
      // Hooks set up afresh what they write, and a module's functions are looked at on their own.
      const isCallToModule = action.type === 'CallExpression' && binding.id && !isContainer(binding.id);
      if (closest(action, isHookCall) || binding.mentions.some(isResetByHook) || isCallToModule)
        return undefined;
    }
    return this.lastingState(file, writer, binding, chainOf(target));
  }

  /** What is written at `chain`, which starts with the variable, if that outlives the call of `writer`. */
  private lastingState(
    file: SourceFile,
    writer: Tree,
    binding: Binding,
    chain: (string | undefined)[],
  ): Omit<State, 'writers'> | undefined {
    const { project, runs } = this.program;
    const maker = closest(binding.scope, isFunction);
    if (maker === writer || maker === hostOf(writer)) return undefined;
    const origin = binding.id && originOf(project, file, binding.id);
    // In `util.reverse(list)`, the module is not what changes.
    if (
      origin?.name === WHOLE &&
      chain.length === 1 &&
      !exportsContainer(project.version.textOf(origin.path))
    )
      return undefined;
    const readers = (): Set<number> =>
      this.follow((reach) => {
        reach.variable(file, binding.name, binding.scope);
        const home = origin && project.file(origin.path);
        const name = origin?.name === WHOLE ? chain[1] : origin?.name;
        if (home) reach.exported(home.path, name ?? WHOLE);
        if (home && name) reach.variable(home, name, home.root);
        // Any file may read a global.
        const key = GLOBALS.test(binding.name) && !binding.id && (chain.at(-1) ?? chain[1]);
        if (key) reach.add(this.readersOfProperty(key), REASONS.state);
      });
    if (!maker || isSuiteBody(maker)) return { readers, isVariable: true };
    if (runs.unitOf(file.path, maker) < 0) return undefined;
    return { readers: () => this.borrowers(readers(), runs.callersOf(file.path, maker)), isVariable: true };
  }

  /** A property that is filled in once, on an object that may outlive the test. */
  private propertyState(
    file: SourceFile,
    writer: Tree,
    action: Tree,
    target: Tree,
  ): Omit<State, 'writers'> | undefined {
    const { project, runs } = this.program;
    const key = runs.unitOf(file.path, writer) < 0 ? undefined : lazyKey(file, writer, action, target);
    if (key === undefined) return undefined;
    const readers = (): Iterable<number> => {
      const found = this.follow((reach) => {
        const written = action.type === 'AssignmentExpression' ? action.kids[1] : action;
        const isEitherOr = written.type === 'LogicalExpression';
        reach.add(runs.bypassers(file.path, writer, isEitherOr ? written.kids[1] : written), REASONS.state);
        // A getter that replaces itself is not called again.
        if (writer.parent!.raw.kind !== 'get' || action.type !== 'CallExpression') return;
        for (const where of project.filesWith(key, this.isWanted))
          for (const read of where.properties.get(key) ?? []) reach.site(where, read);
      });
      const maker = makerOfThis(file, writer);
      const isOwn = rootOf(target).type === 'ThisExpression' || chainOf(target).length === 1;
      return maker && isOwn && runs.unitOf(file.path, maker) > 0
        ? this.borrowers(found, runs.callersOf(file.path, maker))
        : found;
    };
    return { readers };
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
    const reach = new Reach(this.program, true, undefined, this.isWanted);
    start(reach);
    return new Set(reach.inputs.keys());
  }
}
