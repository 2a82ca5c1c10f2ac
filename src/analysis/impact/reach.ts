/** Follows one difference through a version of the program to the inputs that can feel it. */
import { testDetailsOf } from '../../hooks/runners/test-details';
import { type Doubt, doubtAfter } from './doubt';
import { type Effect, effectsOf, exportedAs, WHOLE } from './effects';
import { usesOfExport } from './imports';
import { isImplicit, lookupsOf } from './lookups';
import type { NewWrites } from './new-writes';
import { ANY_FILE, type Project } from './project';
import type { Runs } from './runs';
import type { Binding, SourceFile } from './source-file';
import type { Suite } from './suite';
import { isHookCall, isSuiteCall, isTestCall, titleOf } from './test-calls';
import { chainOf, closest, isFunction, keyOf, type Tree } from './tree';

/** One version of the program, with what its inputs ran. */
export interface Program {
  project: Project;
  runs: Runs;
  suite: Suite;
  /** Adds the inputs that read what those already reached may have left behind. */
  spread(reach: Reach): void;
}

export const REASONS = {
  ran: 'ran the changed code',
  reads: 'ran code that uses the changed definition',
  setUp: 'the changed code ran before it, in a hook or as a module loaded',
  loads: 'loads the changed module, whose effects may reach anywhere',
  stops: 'the change may stop a file from loading, and Mocha then runs no test',
  hook: 'a hook may now fail for another test, and Mocha then skips the rest of the suite',
  state: 'reads state that an affected input may have left',
};

export class Reach {
  /** By input, the first reason that was found. Background work is listed too. */
  readonly inputs = new Map<number, string>();
  /** The functions in which the difference shows, with their files. */
  readonly holders = new Map<Tree, SourceFile>();
  /** What edited functions may write in their other version. */
  readonly newWrites: [SourceFile, Tree, NewWrites][] = [];
  private readonly havers = new Map<Binding, Reach>();
  private readonly seen = { content: new Set(), parts: new Set(), presence: new Set() };
  /** About the value that is being followed. */
  private doubt: Doubt = 'content';

  /**
   * With `readsOnly`, the difference arises while tests run, so what only loading did is of no concern.
   * With `half`, it is one half of `member`, and keeps to that half for the members that it meets.
   * Importers that are not `isWanted` are passed over.
   */
  constructor(
    private readonly program: Program,
    private readonly readsOnly = false,
    private readonly half?: 'class' | 'property',
    private readonly isWanted: (path: string) => boolean = () => true,
  ) {}

  add(inputs: Iterable<number>, reason: string): void {
    for (const input of inputs) if (!this.inputs.has(input)) this.inputs.set(input, reason);
  }

  /** These inputs ran something that now goes another way. */
  ran(inputs: Iterable<number>, reason: string): void {
    const fresh = [...inputs].filter((input) => this.isNew(input));
    this.add(fresh, reason);
    const { suite } = this.program;
    for (const input of fresh) {
      const isHook = testDetailsOf(suite.inputs[input])?.role === 'hook';
      if (!this.readsOnly || isHook) this.add(suite.heirsOf(input), REASONS.setUp);
    }
  }

  /** `tree` may now give another value. */
  site(file: SourceFile, tree: Tree, reason = REASONS.reads): void {
    if (!this.isNew(tree)) return;
    const { runs, suite } = this.program;
    const holder = runs.holderOf(file.path, tree);
    const around = holder ?? closest(tree.parent, isFunction);
    if (around) this.holders.set(around, file);
    if (holder) return this.ran(runs.reachers(file.path, holder, tree), reason);
    const call = closest(tree, (each) => isTestCall(each) || isHookCall(each));
    if (call && suite.isTestFile(file.path)) return this.add(this.testsAt(file, call), reason);
    this.fromValue(file, tree, this.doubt, () => {
      for (const effect of effectsOf(file, tree, false))
        if (effect.kind !== 'load') this.effect(file, effect);
    });
  }

  /** Calls `follow` for where the value of `tree`, which runs as its file loads, ends up. */
  fromValue(file: SourceFile, tree: Tree, start: Doubt, follow: () => void): void {
    const doubt = doubtAfter(tree, start);
    if (!doubt) this.module(file.path);
    this.doubting(doubt ?? 'presence', follow);
  }

  doubting(doubt: Doubt, follow: () => void): void {
    const outer = this.doubt;
    this.doubt = doubt;
    follow();
    this.doubt = outer;
  }

  /** The effect may come from the file's other version: only its names count. */
  effect(file: SourceFile, effect: Effect): void {
    const isOwn = (place: Tree): boolean => closest(place, ({ parent }) => !parent) === file.root;
    switch (effect.kind) {
      case 'variable':
        return this.variable(file, effect.name, isOwn(effect.place) ? effect.place : file.root);
      case 'export':
        return this.exported(file.path, effect.key);
      case 'member':
        return this.member(file, effect.owner.name!, effect.key);
      default:
        return this.module(file.path);
    }
  }

  /** The file may now load in another way, or fail to. */
  module(path: string): void {
    if (!this.readsOnly && this.isNew(`module ${path}`))
      this.add(this.program.suite.usersOfModule(path), REASONS.loads);
  }

  /** The file no longer loads. Mocha then runs no test of any file. */
  broken(path: string): void {
    const { suite } = this.program;
    this.module(path);
    if (suite.runners.has('mocha') && suite.usersOfModule(path).length > 0)
      this.add(suite.all, REASONS.stops);
  }

  variable(file: SourceFile, name: string, place: Tree): void {
    const binding = file.bindingAt(name, place);
    if (!this.isNew(binding)) return;
    for (const mention of binding.mentions) this.site(file, mention);
    if (binding.scope === file.root && file.makesElementsWith(name))
      for (const element of file.elements) this.site(file, element);
    if (binding.id) for (const key of exportedAs(file, binding.id)) this.exported(file.path, key);
  }

  exported(path: string, key: string): void {
    if (!this.isNew(`export ${key} ${path}`)) return;
    const { project } = this.program;
    // A site takes one export out of the whole.
    const doubt = key === WHOLE && this.doubt === 'parts' ? 'presence' : this.doubt;
    if (this.isCalledFromOutside(path, key)) this.module(path);
    for (const importer of new Set([...project.importersOf(path), ...project.importersOf(ANY_FILE)])) {
      if (!this.isWanted(importer)) continue;
      const file = project.file(importer);
      if (!file) this.module(importer);
      for (const use of file ? usesOfExport(project, file, path, key) : []) {
        if (use.kind === 'site') this.doubting(doubt, () => this.site(file!, use.tree));
        else if (use.kind === 'variable') this.variable(file!, use.id.name!, use.id);
        else this.exported(importer, use.key);
      }
    }
    // CommonJS reads its own exports as properties.
    const own = project.file(path);
    const reads = key === WHOLE ? own?.mentions.get('exports') : own?.properties.get(key);
    for (const read of [
      ...(reads ?? []),
      ...(own?.computed.filter((each) => chainOf(each).includes('exports')) ?? []),
    ]) {
      if (read.role !== 'left' && read.type !== 'Literal') this.site(own!, read);
    }
  }

  /** An ES module's new export may hide one that an `export *` gave, or show in a list of the module's names. */
  addedExport(path: string, key: string): void {
    if (!this.isNew(`added ${key} ${path}`)) return;
    const { project } = this.program;
    for (const importer of project.importersOf(path)) {
      const file = project.file(importer);
      for (const use of file ? usesOfExport(project, file, path, key) : []) {
        if (use.kind === 'variable') this.variable(file!, use.id.name!, use.id);
        else if (use.kind === 'export' && use.key === key) this.addedExport(importer, key);
        // Following a namespace that is exported under a name would select all users of a library.
        else if (use.kind === 'site' && !use.tree.parent!.type.startsWith('Export'))
          this.site(file!, use.tree);
      }
    }
  }

  /** An inputs file calls the function that it names, and a runner whatever its set-up files export. */
  private isCalledFromOutside(path: string, key: string): boolean {
    const { project, suite } = this.program;
    const { origin } = suite.profile;
    if (origin.kind === 'inputs') {
      const text = project.version.textOf(origin.file) ?? '';
      if (path === origin.file || text.includes(`#${key}`)) return true;
      if ((key === WHOLE || key === 'default') && project.importsOf(origin.file).has(path)) return true;
      if ((key === WHOLE || key === 'default') && text.includes(path.replace(/^.*\/|\.\w+$/g, '')))
        return true;
    }
    const hasNoImporter =
      project.importersOf(path).length === 0 && project.importersOf(ANY_FILE).length === 0;
    return hasNoImporter || suite.isLoadedByPackage(path);
  }

  /** Those that both get hold of the class and look the property up. Either half is enough for safety. */
  member(file: SourceFile, owner: string, key: string): void {
    const { program, readsOnly, half } = this;
    if (!this.isNew(`member ${file.path} ${owner}.${key}`)) return;
    if (half === 'class' || isImplicit(program.project, file, owner, key))
      return this.variable(file, owner, file.root);
    const lookers = half ? this : new Reach(program, readsOnly, 'property', this.isWanted);
    for (const [where, tree] of lookupsOf(program.project, this.isWanted, file, owner, key)) {
      // Code that is not ours may call the method that this one hides.
      if (isFunction(tree)) lookers.ran(program.runs.callersOf(where.path, tree), REASONS.reads);
      else if (tree.role !== 'left' || keyOf(tree) !== key || closest(tree, isFunction))
        lookers.site(where, tree);
    }
    if (half || lookers.inputs.size === 0) return;
    const havers = this.haversOf(file.bindingAt(owner, file.root), file);
    const { inputs } = havers;
    // An earlier test may have made the instance.
    if (!readsOnly && [...lookers.inputs.keys()].some((input) => !inputs.has(input))) program.spread(havers);
    for (const [input, reason] of lookers.inputs) if (inputs.has(input)) this.add([input], reason);
    for (const [tree, where] of lookers.holders) this.holders.set(tree, where);
  }

  private haversOf(binding: Binding, file: SourceFile): Reach {
    let havers = this.havers.get(binding);
    if (!havers) {
      this.havers.set(binding, (havers = new Reach(this.program, this.readsOnly, 'class', this.isWanted)));
      havers.variable(file, binding.name, file.root);
    }
    return havers;
  }

  /** The tests that a call in a test file defines; all of the file's where that is not plain. */
  private testsAt(file: SourceFile, call: Tree): number[] {
    const { suite } = this.program;
    const isRootHook = suite.sharesModules && !isTestCall(call) && call.parent!.parent === file.root;
    const tests = suite.testsOf(isRootHook ? undefined : file.path);
    // A hook, or a test whose title is worked out, stands for the nearest suite that is named.
    for (
      let at = isRootHook ? undefined : call;
      at;
      at = closest(at.parent, (each) => isTestCall(each) || isSuiteCall(each))
    ) {
      const titled = suite.testsTitled(
        file.path,
        isHookCall(at) && !isSuiteCall(at) ? undefined : titleOf(at),
      );
      if (titled.length > 0) return titled;
    }
    return tests;
  }

  private isNew(key: unknown): boolean {
    const seen = this.seen[this.doubt];
    return seen.size < seen.add(key).size;
  }
}
