/**
 * Code that runs once, for whichever test comes first, leaves its result for later tests, which then never run
 * it. So where an affected input wrote lasting state that the difference may feed, its readers are affected too.
 */
import { remembered } from '../../common/remembered';
import { Callers } from './callers';
import { isSuiteBody, WHOLE } from './effects';
import { originOf } from './imports';
import { makerOfThis } from './lookups';
import { type Program, Reach, REASONS } from './reach';
import { addTo, type SourceFile } from './source-file';
import { isHookCall } from './test-calls';
import { chainOf, closest, isFunction, kid, rootOf, type Tree } from './tree';
import {
  CACHING,
  exportsContainer,
  hostOf,
  isContainer,
  isResetByHook,
  lazyKey,
  sourceOfAlias,
  targetOf,
} from './writes';

interface State {
  writers: Set<number>;
  /** Worked out when a writer is first affected. */
  readers: () => Iterable<number>;
  known?: number[];
  isVariable?: boolean;
  writer?: [Tree, SourceFile];
}

export class SharedState {
  private readonly states = new Map<Tree, State[]>();
  private readonly actions = remembered((file: SourceFile) => {
    const byFunction = new Map<Tree | undefined, Tree[]>();
    for (const action of file.actions) addTo(byFunction, closest(action, isFunction), action);
    return byFunction;
  });

  /** The states are worked out for these files alone. */
  private isWanted: (path: string) => boolean = () => false;
  private spreads = 0;

  constructor(private readonly program: Program) {}

  spread(reach: Reach): void {
    const { suite } = this.program;
    if (![...reach.inputs.keys()].some((input) => suite.realmOf(input) !== input)) return;
    this.widenTo(reach);
    // What is read from one cache may go into another.
    let wave = { inputs: new Set(reach.inputs.keys()), holders: reach.holders };
    while (wave.inputs.size > 0 && !suite.all.every((input) => reach.inputs.has(input))) {
      const callers = new Callers(this.program, wave.inputs);
      for (const [tree, file] of wave.holders) callers.add(file, tree);
      const next: typeof wave = { inputs: new Set(), holders: new Map() };
      for (const state of this.statesFedBy(callers)) {
        const realms = new Set(
          [...state.writers].filter((each) => wave.inputs.has(each)).map((each) => suite.realmOf(each)),
        );
        if (realms.size === 0) continue;
        state.known ??= [...state.readers()];
        const fresh = state.known.filter(
          (each) => realms.has(suite.realmOf(each)) && !suite.isSetUp(each) && !reach.inputs.has(each),
        );
        for (const each of fresh) next.inputs.add(each);
        if (fresh.length > 0 && state.writer) next.holders.set(...state.writer);
      }
      reach.add(next.inputs, REASONS.state);
      wave = next;
    }
  }

  /** Where each test file has its own modules, the first change needs only the files that it reaches. */
  private widenTo({ inputs }: Reach): void {
    const { suite } = this.program;
    if (++this.spreads > 2) return;
    this.isWanted =
      this.spreads > 1 || suite.sharesModules ? () => true : suite.filesInPlayFor(inputs.keys());
    this.states.clear();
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
    for (const name of called) {
      for (const [file, tree] of name ? callers.definitionsOf(name) : []) {
        for (const state of this.statesOf(file, tree)) if (state.isVariable) states.add(state);
      }
    }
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
      const target = targetOf(action);
      const state =
        target &&
        (this.variableState(file, writer, action, target) ??
          this.propertyState(file, writer, action, target));
      if (state)
        states.push({
          ...state,
          writer: [writer, file],
          writers: this.follow((reach) => reach.site(file, action)),
        });
    }
    return states;
  }

  /** A variable that outlives the call. */
  private variableState(
    file: SourceFile,
    writer: Tree,
    action: Tree,
    target: Tree,
  ): Omit<State, 'writers'> | undefined {
    const { project, runs, suite } = this.program;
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
    const origin = binding.id && originOf(project, file, binding.id);
    // In `util.reverse(list)`, the module is not what changes.
    if (origin?.name === WHOLE && target === root && !exportsContainer(project.version.textOf(origin.path)))
      return undefined;
    if (suite.isTestFile(file.path)) {
      // Hooks set up afresh what they write, and a module's functions are looked at on their own.
      const isCallToModule = action.type === 'CallExpression' && binding.id && !isContainer(binding.id);
      if (closest(action, isHookCall) || binding.mentions.some(isResetByHook) || isCallToModule)
        return undefined;
    }
    const readers = (): Set<number> =>
      this.follow((reach) => {
        reach.variable(file, binding.name, root);
        const home = origin && project.file(origin.path);
        const name = origin?.name === WHOLE ? chainOf(target)[1] : origin?.name;
        if (home) reach.exported(home.path, name ?? WHOLE);
        if (home && name) reach.variable(home, name, home.root);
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
