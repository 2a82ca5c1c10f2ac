/** How a profile's inputs hang together: by test file, by hook, and by the module state that they share. */
import { addTo } from '../../common/group-by';
import { remembered } from '../../common/remembered';
import { type RunnerName, testDetailsOf } from '../../hooks/runners/test-details';
import type { Input, Profile } from '../../profile/profile';
import { ANY_FILE, type Project } from './project';
import { runnerFiles } from './runner-files';
import type { Runs } from './runs';

const GLOBAL_STATE =
  /\b(globalThis|global|window|process\.env)\b[.\w[\]'"]*\s*=[^=]|\b(Object|Array|String|Number|Date|Function)\.prototype\.\w+\s*=[^=]/;

/** Such a file may load and still be missing from the profile: it stands for its sources, or asks to be left out. */
const HAS_NO_ENTRY = /^\/\/# sourceMappingURL=|\bignore file\b/m;

const RUNNER_SETTINGS = /^(\.mocharc|(jest|vite)[^/]*$)/;

const GLOBAL_TEST_CALL = /^(before|after)(Each)?\(|\b(it|describe|test|context|suite)\.only\b/m;

/** True if a file sets globals, or has what Mocha applies to all files: a hook outside any suite, or `only`. */
export function isGlobal(text: string): boolean {
  return GLOBAL_STATE.test(text) || GLOBAL_TEST_CALL.test(text);
}

export class Suite {
  readonly inputs: Input[];
  /** The inputs that can be selected: all but background work. */
  readonly all: number[];
  private readonly byFile = new Map<string | undefined, number[]>();
  /** True if the tests of different files meet the same copies of the modules. */
  readonly sharesModules: boolean;
  readonly runners: Set<RunnerName | undefined>;
  private readonly loaded = new Map<number, string[]>();
  private readonly heirs = new Map<number, number[]>();
  private runnersOwn: Set<string> | undefined;
  private inUse: Set<string> | undefined;

  constructor(
    readonly profile: Profile,
    private readonly runs: Runs,
    private readonly project: Project,
  ) {
    this.inputs = profile.inputs;
    this.all = [...this.inputs.keys()].filter((index) => this.inputs[index].kind === 'input');
    for (const index of this.all)
      if (testDetailsOf(this.inputs[index])) addTo(this.byFile, this.inputs[index].file, index);
    for (const { path } of profile.files)
      for (const input of runs.loadersOf(path)) addTo(this.loaded, input, path);
    this.runners = new Set(this.inputs.map((input) => testDetailsOf(input)?.runner));
    this.sharesModules =
      this.runners.has('mocha') || profile.details?.isolate === false || this.usesOthersModules();
  }

  /** A test file that runs a module without loading it has it from an earlier file. */
  private usesOthersModules(): boolean {
    if (!this.runners.has('vitest')) return false;
    return this.profile.files.some(({ path }) => {
      const loaders = new Set([...this.runs.loadersOf(path)].map((input) => this.inputs[input].file));
      return (
        loaders.size > 0 &&
        [...this.runs.usersOf(path)].some((input) => !loaders.has(this.inputs[input].file))
      );
    });
  }

  /** False also for a profiled file with nothing to count, such as one that only re-exports. */
  hasProbes(path: string): boolean {
    if (this.runs.isUsed(path)) return true;
    const units = this.profile.files.find((file) => file.path === path)?.units ?? [];
    return units.length > 1 || units[0]?.statements.length > 0;
  }

  isTestFile(path: string): boolean {
    return this.byFile.has(path);
  }

  /** Tells the files whose code some inputs may run. Most test files are not among them, and need no parsing. */
  filesInPlayFor(inputs: Iterable<number>): (path: string) => boolean {
    const own = new Set([...inputs].map((input) => this.inputs[input].file));
    return (path) => own.has(path) || !this.keepsToItself(path);
  }

  private readonly keepsToItself = remembered(
    (path: string) =>
      this.isTestFile(path) &&
      this.project.importersOf(path).length === 0 &&
      !(this.sharesModules && this.isGlobal(path)),
  );

  testsOf(path: string | undefined): number[] {
    return path === undefined ? this.all : (this.byFile.get(path) ?? []);
  }

  /** The tests of a file that have this title, or lie in a suite or test that has. */
  testsTitled(path: string, title: string | undefined): number[] {
    return (title !== undefined && this.byTitle(path).get(title)) || [];
  }

  private readonly byTitle = remembered((path: string) => {
    const tests = new Map<string, number[]>();
    for (const test of this.testsOf(path))
      for (const title of testDetailsOf(this.inputs[test])!.titles) addTo(tests, title, test);
    return tests;
  });

  /** A file's inputs and hooks, and its loading unless that is mixed with the loading of modules. */
  workOf(path: string): number[] {
    const isMixed = (index: number): boolean =>
      this.inputs[index].kind === 'background' && this.loaded.has(index);
    return [...this.inputs.keys()].filter((index) => this.inputs[index].file === path && !isMixed(index));
  }

  /** Equal for inputs that meet the same module state. */
  realmOf(index: number): unknown {
    const input = this.inputs[index];
    return this.sharesModules ? '' : testDetailsOf(input) ? input.file : index;
  }

  /** True for work that sets things up for others: loading, or a suite's hook, also one that failed. */
  isSetUp(index: number): boolean {
    const input = this.inputs[index];
    return input.kind === 'background' || (testDetailsOf(input)?.role ?? 'test') !== 'test';
  }

  /** The other inputs that build on what this one ran: a hook's tests, and the users of modules that it loaded. */
  heirsOf(index: number): number[] {
    let heirs = this.heirs.get(index);
    if (!heirs) this.heirs.set(index, (heirs = this.findHeirs(index)));
    return heirs;
  }

  private findHeirs(index: number): number[] {
    const input = this.inputs[index];
    const test = testDetailsOf(input);
    if (test?.role === 'overlap') return [];
    const users = this.usersOfLoaded(index, this.loaded.get(index) ?? []);
    if (!this.isSetUp(index)) return [...users, ...this.runs.subtests.within(index)];
    const suite = test?.role === 'hook' ? test.titles.slice(0, -1) : [];
    const own = this.testsOf(test && input.file).filter((each) =>
      suite.every((title, depth) => testDetailsOf(this.inputs[each])?.titles[depth] === title),
    );
    return [...own, ...users];
  }

  /** All that feel a difference in the way a file loads. */
  usersOfModule(path: string): number[] {
    if (this.isTestFile(path)) return this.testsOf(path);
    if (this.isRunnersOwn(path)) return this.all;
    if (!this.hasProbes(path))
      return this.neverLoaded(path) ? this.startersOf(path) : this.usersOfHelper(path);
    return [...this.runs.loadersOf(path)].flatMap((loader) => {
      const input = this.inputs[loader];
      const own = this.isSetUp(loader) ? this.testsOf(testDetailsOf(input) && input.file) : [];
      return [loader, ...own, ...this.usersOfLoaded(loader, [path])];
    });
  }

  /** True for code that the runner loads for itself, unseen. */
  isRunnersOwn(path: string): boolean {
    const wasSeen = (each: string): boolean => this.runs.isUsed(each) || this.isTestFile(each);
    return (this.runnersOwn ??= runnerFiles(this.project, this.profile.origin, wasSeen)).has(path);
  }

  /** True for an example or a script, say, that the profile would have if it had loaded. */
  readonly neverLoaded = remembered((path: string): boolean => {
    const { project, profile } = this;
    const { isChosen, textOf } = project.version;
    const isLeftOut =
      profile.notes.some((note) => note.includes(path)) || HAS_NO_ENTRY.test(textOf(path) ?? '');
    const isThere = profile.files.some((file) => file.path === path);
    return isChosen(path) && !isLeftOut && !isThere && !this.filesInUse().has(path);
  });

  private filesInUse(): Set<string> {
    return (this.inUse ??= this.project.dependenciesOf([
      ...this.inputs.flatMap(({ file }) => file ?? []),
      ...this.profile.files.map(({ path }) => path).filter((path) => this.runs.isUsed(path)),
    ]));
  }

  /** A program that is started with an environment of its own has no probes, so code that names it may have run it. */
  private startersOf(path: string): number[] {
    const { paths, textOf } = this.project.version;
    const name = path
      .replace(/\.\w+$/, '')
      .split('/')
      .slice(-2)
      .join('/');
    const namesIt = (user: string): boolean =>
      !!textOf(user)
        ?.replace(/['"], *['"]/g, '/')
        .includes(name);
    if ([...paths].some((each) => RUNNER_SETTINGS.test(each) && namesIt(each))) return this.all;
    return [...this.filesInUse()].filter(namesIt).flatMap((user) => this.usersOfModule(user));
  }

  /** True if some input loaded the file though nothing that its test file imports can have: a package did. */
  readonly isLoadedByPackage = remembered((path: string): boolean => {
    if (this.project.importersOf(path).length > 0) return false;
    const files = new Set([...this.runs.loadersOf(path)].flatMap((loader) => this.inputs[loader].file ?? []));
    return [...files].some((file) => !this.project.dependenciesOf([file]).has(ANY_FILE));
  });

  /** Without probes, only imports tell who loads a file. One that no test file imports is the runner's own. */
  private usersOfHelper(path: string): number[] {
    const named = [...this.project.dependenciesOf([...this.byFile.keys()].flatMap((file) => file ?? []))];
    const stem = path.replace(/^.*\/|\.\w+$/g, '');
    const isConfigured = this.settings().includes(`/${stem}`);
    if (!named.includes(path) || isConfigured || (this.sharesModules && this.isGlobal(path))) return this.all;
    return [...this.project.dependentsOf([path])].flatMap((file) => this.byFile.get(file) ?? []);
  }

  /** The command and the configuration, where set-up files are named. */
  private settings(): string {
    const { origin } = this.profile;
    const { paths, textOf } = this.project.version;
    const files = [...paths].filter((path) => path === 'package.json' || RUNNER_SETTINGS.test(path));
    const command = origin.kind === 'command' ? origin.command.filter((word) => !this.isTestFile(word)) : [];
    return [...command, ...files.map((path) => textOf(path))].join('\n/');
  }

  private isGlobal(path: string): boolean {
    return isGlobal(this.project.version.textOf(path) ?? '');
  }

  /** A module loads once, so its first user is charged for what later ones get too. */
  private usersOfLoaded(loader: number, modules: string[]): number[] {
    const realm = this.realmOf(loader);
    const isFirst = (path: string): boolean =>
      this.isSetUp(loader) ||
      ![...this.runs.loadersOf(path)].some(
        (other) => other !== loader && this.realmOf(other) === realm && this.isSetUp(other),
      );
    const cached = realm === loader ? [] : modules.filter(isFirst);
    if (cached.length === 0) return [];
    let users = this.all.filter((each) => this.realmOf(each) === realm);
    if (this.sharesModules && this.byFile.size > 0 && !cached.some((path) => this.isGlobal(path))) {
      // As it loads, a module can change any that it imports.
      const { file } = this.inputs[loader];
      // Any of the test file's imports may have had a package load it.
      const askers = file && cached.some(this.isLoadedByPackage) ? [file] : [];
      const files = this.project.dependentsOf(this.project.dependenciesOf([...cached, ...askers]));
      const callers = new Set(cached.flatMap((path) => [...this.runs.usersOf(path)]));
      users = users.filter((each) => callers.has(each) || files.has(this.inputs[each].file!));
    }
    return users.filter((each) => !cached.every((path) => this.loaded.get(each)?.includes(path)));
  }
}
