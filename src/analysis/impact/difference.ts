/** All that differs between the files of a profile and the working tree. */
import { posix } from 'node:path';
import { ABSENT, CODE_FILE, CONFIGURATION_FILE, DEPENDENCY_FILE, NO_FILE } from '../../hooks/project-files';
import { type Surroundings, surroundingsOf } from '../../hooks/surroundings';
import type { WorkingTree } from '../../inputs/impact/working-tree';
import type { Profile } from '../../profile/profile';
import { Alignment, type Side } from './align';
import { FileChanges, linkPrerequisites, type TracedChange } from './changes';
import { globsOf, mayWorkOutLoads, workedOutLoads } from './imports';
import { mayInherit } from './lookups';
import { Project } from './project';
import type { Change, ChangeKind } from './result';
import { SourceFile } from './source-file';
import { isTestCall } from './test-calls';
import type { Tree } from './tree';

const TEST_NAME = /[.-](test|spec)\.\w+$/;
/** Runners and compilers take settings from such comments. */
const PRAGMA = /@(jest|vitest)-\S+ .*|@jsx\w* \S+/g;
const pragmasOf = ({ text }: SourceFile): string => String(text.match(PRAGMA));
const NOTHING: Surroundings = { files: {}, sources: {}, reads: {}, commands: [], isWhole: false };

export class Difference {
  readonly projects: Record<Side, Project>;
  readonly traced: TracedChange[] = [];
  /** By path, for profiled files whose text differs and parses. */
  readonly files = new Map<string, FileChanges>();
  readonly notes: string[] = [];
  private readonly surroundings: Surroundings;
  private readonly defining: Set<string>;
  private readonly ids: Map<TracedChange, string>;

  constructor(
    readonly profile: Profile,
    private readonly tree: WorkingTree,
  ) {
    const { files, sources, reads } = (this.surroundings = surroundingsOf(profile) ?? NOTHING);
    const profiled = new Map(profile.files.map((file) => [file.path, file]));
    const read = new Set(Object.values(reads).flat());
    this.defining = new Set(profile.inputs.flatMap(({ file }) => file ?? []));
    if (profile.origin.kind === 'inputs') this.defining.add(profile.origin.file);

    // An import of a folder's name leads to its index.
    const known = Object.keys(files).filter(
      (path) => files[path] !== ABSENT && files[path] !== NO_FILE && !path.includes('node_modules/'),
    );
    const before: WorkingTree = {
      ...tree,
      paths: new Set([...profiled.keys(), ...known]),
      textOf: (path) => profiled.get(path)?.source ?? sources[path] ?? tree.textOf(path),
    };
    const data = known.filter((path) => path.endsWith('.json') && tree.hasChanged(path, ABSENT));
    const used = new Set(profile.paths.map(({ file }) => profile.files[file].path));
    const roots = [
      ...used,
      ...this.defining,
      ...[...read].filter((path) => !profiled.has(path) && CODE_FILE.test(path)),
    ];
    const old = new Project(before, roots);
    const newData = this.newImportedData(old);
    const after: WorkingTree = { ...tree, paths: new Set([...tree.paths, ...data, ...newData]) };
    this.projects = { before: old, after: new Project(after, roots, old) };

    for (const { path, source } of profile.files) {
      // A file that was saved during the recording is there twice.
      if (source !== profiled.get(path)!.source) this.add('FILE', path);
      else if (source !== tree.textOf(path)) this.compareSource(path, read.has(path));
    }
    for (const [path, print] of Object.entries(files))
      if (tree.hasChanged(path, print)) this.compareOther(path);
    const added = [...tree.paths].filter((path) => !profiled.has(path) && !(path in files));
    if (this.surroundings.isWhole) for (const path of added) this.addFile(path);
    if (added.length + newData.length > 0) this.findRedirections();
    this.findWorkedOutData();
    this.findChangedGlobs(added);
    linkPrerequisites(this.traced);
    // Last, as they are left out where nobody read the text, and ids should have no gaps.
    this.traced.sort((a, b) => Number(a.isTextOnly ?? false) - Number(b.isTextOnly ?? false));
    this.ids = new Map(this.traced.map((traced, index) => [traced, `c${index + 1}`]));
  }

  idOf(traced: TracedChange): string {
    return this.ids.get(traced)!;
  }

  publish(traced: TracedChange): Change {
    return {
      id: this.idOf(traced),
      ...traced.change,
      needs: [...traced.needs].map((each) => this.idOf(each)),
    };
  }

  earlierSources(): Record<string, string> {
    const { paths, textOf } = this.projects.before.version;
    const isKept = (path: string): boolean =>
      path in this.surroundings.sources || this.profile.files.some((file) => file.path === path);
    const files = [...new Set(this.traced.map(({ change }) => change.file))].filter((path) =>
      CODE_FILE.test(path),
    );
    return Object.fromEntries(
      files.flatMap((path) => (isKept(path) ? [[path, textOf(path)!]] : paths.has(path) ? [] : [[path, '']])),
    );
  }

  private add(kind: ChangeKind, file: string, name?: string): TracedChange {
    const same = this.traced.find(
      ({ change }) => change.kind === kind && change.file === file && change.name === name,
    );
    const traced = same ?? { change: { kind, file, name }, needs: new Set(), edits: [] };
    if (!same) this.traced.push(traced);
    return traced;
  }

  private compareSource(path: string, wasRead: boolean): void {
    const versionOf = (side: Side): SourceFile | undefined => {
      const project = this.projects[side];
      const isThere =
        side === 'before' ? project.version.paths.has(path) : this.tree.textOf(path) !== undefined;
      if (!isThere && side === 'after') this.add('FILE', path, 'deleted');
      return isThere ? project.file(path) : new SourceFile(path, '');
    };
    const [before, after] = [versionOf('before'), versionOf('after')];
    if (before && after && after.earlyErrors <= before.earlyErrors) {
      const changes = new FileChanges({ before, after }, (side, heir, key) =>
        mayInherit(this.projects[side], heir, key),
      );
      this.files.set(path, changes);
      this.traced.push(...changes.changes);
      if (before.elements.length > 0 && after.text && pragmasOf(before) !== pragmasOf(after))
        this.add('FILE', path);
    } else {
      this.notes.push(`${path} does not parse, so it counts as changed throughout.`);
      this.add('FILE', path);
    }
    if (wasRead) this.add('DATA', path).isTextOnly = true;
  }

  private compareOther(path: string): void {
    if (DEPENDENCY_FILE.test(path)) {
      this.add('DEPENDENCY', /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? path);
    } else if (CONFIGURATION_FILE.test(path)) this.add('CONFIG', path);
    else if (!CODE_FILE.test(path)) this.add(this.defining.has(path) ? 'TEST' : 'DATA', path);
    else if (this.meansTheSame(path)) this.add('DATA', path).isTextOnly = true;
    else this.add(this.defining.has(path) || this.holdsTests(path) ? 'TEST' : 'FILE', path);
  }

  private meansTheSame(path: string): boolean {
    const [before, after] = [this.projects.before.file(path), this.projects.after.file(path)];
    if (!(path in this.surroundings.sources) || !before || !after) return false;
    return (
      pragmasOf(before) === pragmasOf(after) && new Alignment(before.root, after.root).edits.length === 0
    );
  }

  private holdsTests(path: string): boolean {
    return TEST_NAME.test(path) || !!this.projects.after.file(path)?.actions.some(isTestCall);
  }

  private addFile(path: string): void {
    const isSource =
      CODE_FILE.test(path) && !CONFIGURATION_FILE.test(path) && !/(^|\/)(__mocks__|tests?)\//.test(path);
    if (isSource && !this.holdsTests(path)) this.compareSource(path, false);
    else this.compareOther(path);
  }

  /** JSON that an import may now find. Profiles list only the data that was read, so the date tells what is new. */
  private newImportedData(project: Project): string[] {
    const candidates = project.loaded().flatMap((path) =>
      project.specifiersOf(path).flatMap((specifier) => {
        const target = project.resolve(path, specifier);
        if (!specifier.startsWith('.') || (target && !/(^|\/)index\.\w+$/.test(target))) return [];
        return posix.join(path, '..', specifier.endsWith('.json') ? specifier : `${specifier}.json`);
      }),
    );
    return [...new Set(candidates)].filter(
      (path) => !project.version.paths.has(path) && this.tree.isRecent(path),
    );
  }

  /** The same for JSON that a load by a worked-out name may now find. */
  private findWorkedOutData(): void {
    const { tree, projects, surroundings } = this;
    if (!projects.before.loaded().some((path) => mayWorkOutLoads(projects.before, path))) return;
    for (const path of tree.listAll()) {
      const isUnknown = path.endsWith('.json') && !(path in surroundings.files) && !tree.paths.has(path);
      if (isUnknown && tree.isRecent(path) && workedOutLoads(projects.before, path).length > 0)
        this.add('DATA', path);
    }
  }

  /** A pattern of imports may match a file more, or one less. For data, only the folders' dates tell. */
  private findChangedGlobs(added: string[]): void {
    const { tree } = this;
    const { before } = this.projects;
    const hasOtherMatches = (file: SourceFile, call: Tree, start: string): boolean => {
      const under = (paths: Iterable<string>): string[] =>
        [...paths].filter((path) => path.startsWith(start));
      if (
        under(added).length > 0 ||
        under(before.version.paths).some((path) => tree.textOf(path) === undefined)
      )
        return true;
      const patterns = file.text.slice(call.kids[1].start, call.kids[1].end);
      if (/^.[^'"`]*(\.[cm]?[jt]sx?|\{([cm]?[jt]sx?,?)+\}).$/.test(patterns)) return false;
      const folders = new Set([start, ...under(tree.listAll()).map((path) => posix.dirname(path))]);
      for (const folder of folders) if (folder.length > start.length) folders.add(posix.dirname(folder));
      return [...folders].some(tree.isRecent);
    };
    for (const file of before.filesWith('import.meta.glob')) {
      if (
        file.actions.some((call) => globsOf(file, call).some((start) => hasOtherMatches(file, call, start)))
      )
        this.add('LC', file.path, 'import.meta.glob');
    }
  }

  /** A new file may be found before the one that an import used to reach. */
  private findRedirections(): void {
    const { before, after } = this.projects;
    for (const path of before.loaded()) {
      for (const specifier of before.specifiersOf(path)) {
        const target = after.resolve(path, specifier);
        const isRedirected = target !== undefined && target !== before.resolve(path, specifier);
        if (isRedirected && !before.version.paths.has(target)) this.add('LC', path, specifier);
      }
    }
  }
}
