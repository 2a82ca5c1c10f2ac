/** For each change, the inputs of a profile that can feel it. The profile may be of either version. */
import { addTo } from '../../common/group-by';
import { messageOf } from '../../common/usage-error';
import { CODE_FILE } from '../../hooks/project-files';
import { testDetailsOf } from '../../hooks/runners/test-details';
import { inputKey, isUnwatched, surroundingsOf } from '../../hooks/surroundings';
import type { Profile } from '../../profile/profile';
import { Alignment, otherSide, type Side } from './align';
import type { TracedChange } from './changes';
import type { Difference } from './difference';
import { WHOLE } from './effects';
import { EditReach } from './edit-reach';
import { workedOutLoads } from './imports';
import { writesOfEdit, writesOfFunction } from './new-writes';
import { ANY_FILE } from './project';
import { type Program, Reach, REASONS } from './reach';
import { Runs } from './runs';
import { SharedState } from './shared-state';
import type { SourceFile } from './source-file';
import { isGlobal, Suite } from './suite';
import { loadsSurely } from './sure-load';
import { closest, isFunction } from './tree';

const BUILT = /(^|\/)(dist|build|out)\//;

export class Trace implements Program {
  readonly project;
  readonly runs: Runs;
  readonly suite: Suite;
  /** By change, then by input: the reason. */
  readonly reached = new Map<TracedChange, Map<number, string>>();
  private readonly state: SharedState;
  private readonly byKey = new Map<string, number[]>();

  constructor(
    private readonly difference: Difference,
    private readonly side: Side,
    readonly profile: Profile,
  ) {
    this.project = difference.projects[side];
    this.runs = new Runs(profile);
    this.suite = new Suite(profile, this.runs, this.project);
    profile.inputs.forEach((input, index) => addTo(this.byKey, inputKey(input), index));
    this.state = new SharedState(this);
    for (const traced of difference.traced) {
      const reach = new Reach(this);
      try {
        if (traced.edits.length > 0) this.followEdits(traced, reach);
        else this.followFile(traced, reach);
        this.spread(reach);
      } catch (error) {
        // Such as code nested too deep for the stack.
        reach.add(this.suite.all, `the change could not be followed: ${messageOf(error)}`);
      }
      const { subtests } = this.runs;
      for (const input of [...reach.inputs.keys()])
        reach.add(subtests.around(input), 'one of its subtests is affected');
      if (side === 'before' && this.mayStopMocha(traced, reach)) reach.add(this.suite.all, REASONS.stops);
      if (reach.inputs.size > 0 || !traced.isTextOnly) this.reached.set(traced, reach.inputs);
    }
  }

  spread(reach: Reach): void {
    this.state.spread(reach);
  }

  /** Code that runs as a file loads may now throw, and Mocha then runs no test of any file. */
  private mayStopMocha({ change: { kind, file } }: TracedChange, { inputs }: Reach): boolean {
    if (!this.suite.runners.has('mocha') || kind === 'DATA' || kind === 'TEST') return false;
    const runsAtLoad = [...inputs].some(
      ([input, reason]) =>
        reason === REASONS.loads || testDetailsOf(this.suite.inputs[input])?.role === 'load',
    );
    return runsAtLoad && (kind === 'FILE' || !this.allLoadSurely(file));
  }

  /** True if, in both versions, nothing can throw as the file and those that import it load. */
  private allLoadSurely(path: string): boolean {
    return Object.values(this.difference.projects).every((project) => {
      const isNew = (each: string): boolean => !this.project.loaded().includes(each);
      const files = [...project.dependentsOf([path]), ...[...project.dependenciesOf([path])].filter(isNew)];
      return files.every((each) => each === ANY_FILE || loadsSurely(project, each));
    });
  }

  private followEdits({ change: { file }, edits }: TracedChange, reach: Reach): void {
    const { difference, side } = this;
    if (!this.project.version.paths.has(file)) return this.followWorkedOutLoads(file, reach);
    const { files } = difference.files.get(file)!;
    this.followBuild(file, reach);
    if (this.suite.isRunnersOwn(file))
      return reach.add(this.suite.all, 'the configuration loads the changed file');
    // Code that has probes and never loaded can't matter until an import of it changes.
    if (!this.runs.isUsed(file) && this.suite.hasProbes(file)) return;
    const follower = new EditReach(this, difference.projects[otherSide(side)], side, files, reach);
    for (const edit of edits) follower.follow(edit);
  }

  /** No import names the file, and only the first to load it reads it. */
  private followWorkedOutLoads(path: string, reach: Reach): void {
    for (const { file, call } of workedOutLoads(this.project, path)) reach.site(file, call);
  }

  /** The tests may run a build of the file, and the command may be what builds it. */
  private followBuild(source: string, reach: Reach): void {
    const { runs, suite, project } = this;
    const stemOf = (path: string): string => path.replace(/^.*\/|\.\w+$/g, '');
    const isMapped = (path: string): boolean =>
      /^\/\/# sourceMappingURL=/m.test(project.version.textOf(path) ?? '');
    // A build with a source map is profiled as its sources, which then count as used.
    const isBuild = runs.isUsed(source)
      ? (path: string) => !runs.isUsed(path) && isMapped(path)
      : (path: string) =>
          BUILT.test(path) ||
          isMapped(path) ||
          (/\.[cm]?js$/.test(path) && /\.[cm]?tsx?$/.test(source) && stemOf(path) === stemOf(source));
    // Jest reads every file that it finds.
    const loaded = suite.runners.has('jest')
      ? [...project.dependenciesOf(suite.inputs.flatMap(({ file }) => file ?? []))]
      : project.loaded();
    const builds = loaded.filter((path) => path !== source && isBuild(path));
    const namesakes = builds.filter((path) => stemOf(path) === stemOf(source));
    for (const path of namesakes.length > 0 ? namesakes : builds) {
      reach.add(suite.usersOfModule(path), `it runs ${path}, which may be built from the changed file`);
    }
  }

  private followFile({ change: { kind, file }, isTextOnly }: TracedChange, reach: Reach): void {
    const { suite, project } = this;
    if (kind === 'CONFIG') return reach.add(suite.all, 'the configuration changed');
    if (kind === 'DEPENDENCY') return reach.add(suite.all, 'a dependency changed');
    if (kind === 'LC') return reach.module(file);
    this.followReads(file, reach);
    if (isTextOnly) return;
    const { before, after } = this.difference.projects;
    const isThere = after.version.textOf(file) !== undefined;
    const isJson = kind === 'DATA' && file.endsWith('.json');
    if (isJson || (kind === 'FILE' && before.version.paths.has(file) !== isThere))
      this.followWorkedOutLoads(file, reach);
    if (isJson) for (const importer of project.aliasImportersOf(file)) reach.module(importer);

    const unwatched = suite.all.filter((each) => isUnwatched(this.profile, suite.inputs[each]));
    if (!suite.hasProbes(file)) reach.add(unwatched, 'a command without tests may read any file');
    const importers = suite.neverLoaded(file) ? [] : project.importersOf(file);
    if (kind === 'TEST') {
      const { origin } = this.profile;
      const own = origin.kind === 'inputs' && origin.file === file ? suite.all : suite.workOf(file);
      reach.add(own, 'its file changed');
      const texts = Object.values(this.difference.projects).map(({ version }) => version.textOf(file) ?? '');
      if (suite.sharesModules && texts.some(isGlobal))
        reach.add(suite.all, 'a changed test file sets things up for all files');
      else if (suite.sharesModules && this.side === 'before') this.noteWritesOfTests(file, reach);
    } else if (kind === 'FILE') {
      reach.ran(this.runs.usersOf(file), REASONS.ran);
      const isNewHelper = !before.version.paths.has(file) && !/__mocks__/.test(file);
      if (!isNewHelper || this.side === 'after' || isGlobal(after.version.textOf(file) ?? ''))
        reach.module(file);
    }
    if (this.isImportedData(file)) reach.doubting('parts', () => reach.exported(file, WHOLE));
    else for (const importer of importers) reach.module(importer);
    if (
      CODE_FILE.test(file) &&
      (after.file(file)?.earlyErrors ?? Infinity) > (before.file(file)?.earlyErrors ?? 0)
    )
      for (const path of isThere ? [file] : after.stillImporting(file)) reach.broken(path);
    const parsed = kind === 'DATA' ? undefined : project.file(file);
    for (const each of parsed?.functions ?? []) reach.holders.set(each, parsed!);
    const snapshotOf = /^(.*)\.snap(shot)?$/.exec(file.replace('__snapshots__/', ''))?.[1];
    if (snapshotOf) reach.add(suite.testsOf(snapshotOf), 'its snapshots changed');
  }

  /** An edited test may now leave something in a module that the other test files share. */
  private noteWritesOfTests(path: string, reach: Reach): void {
    const { projects } = this.difference;
    const [before, after] = [projects.before.file(path), projects.after.file(path)];
    if (!before || !after) return;
    for (const edit of new Alignment(before.root, after.root).edits) {
      const tree = closest(edit.after.tree, ({ type }) => /(Statement|Declaration)$/.test(type));
      if (!tree) continue;
      const writes = writesOfFunction(after, tree);
      const holder = closest(tree.parent, isFunction) ?? tree;
      reach.newWrites.push([after, holder, { ...writes, calls: writesOfEdit(after, holder, tree).calls }]);
    }
  }

  /** Imported JSON is a constant, as long as it parses. */
  private isImportedData(path: string): boolean {
    if (!path.endsWith('.json') || this.project.importersOf(path).length === 0) return false;
    try {
      JSON.parse(this.difference.projects.after.version.textOf(path)!);
      return true;
    } catch {
      return false;
    }
  }

  /** Those that read the file as data. Loading or compiling code reads it too, and does not count. */
  private followReads(path: string, reach: Reach): void {
    const { suite, runs } = this;
    const reason = 'read the changed file';
    const isCode = CODE_FILE.test(path);
    const isImported =
      !suite.hasProbes(path) && (suite.isTestFile(path) || this.project.importersOf(path).length > 0);
    const isModule = isCode ? runs.isUsed(path) || isImported : this.isImportedData(path);
    const loaders = runs.loadersOf(path);
    const readers: number[] = [];
    const isCrawled = isCode && (suite.runners.has('jest') || suite.runners.has('vitest'));
    for (const [key, paths] of Object.entries(surroundingsOf(this.profile)?.reads ?? {})) {
      // Vite reads what is imported for all test files at once; the imports tell which.
      if (!paths.includes(path) || (key === '' && isImported && suite.runners.has('vitest'))) continue;
      const owners = key === '' ? [] : (this.byKey.get(key) ?? []);
      const isSetUp = owners.every((owner) => suite.isSetUp(owner));
      if (isSetUp ? isModule || isCrawled : owners.some((owner) => loaders.has(owner))) continue;
      reach.ran(owners, reason);
      readers.push(...owners.filter((owner) => !suite.isSetUp(owner)));
      // Set-up that ran no probed code is not in the profile.
      if (owners.length === 0) reach.add(suite.testsOf(key.split('\n')[0] || undefined), reason);
    }
    // Which function read it is not known, so any of theirs may have kept what it says.
    for (const file of this.filesRunBy(readers))
      for (const each of file.functions) reach.holders.set(each, file);
  }

  private filesRunBy(inputs: number[]): SourceFile[] {
    if (inputs.length === 0) return [];
    const { project, runs, suite } = this;
    const imported = project.dependenciesOf(inputs.flatMap((input) => suite.inputs[input].file ?? []));
    const wasRun = (path: string): boolean => {
      const users = runs.usersOf(path);
      return suite.hasProbes(path) ? inputs.some((input) => users.has(input)) : imported.has(path);
    };
    return project.loaded().flatMap((path) => (wasRun(path) && project.file(path)) || []);
  }
}
