/** The functions whose work may include that of some others. Spectra hold no calls, so this goes by names. */
import { addTo } from '../../common/group-by';
import { WHOLE } from './effects';
import { ownName } from './names';
import type { Program } from './reach';
import type { SourceFile } from './source-file';
import { chainOf, closest, isCall, isClass, isFunction, keyOf, kid, type Tree, walk } from './tree';

export class Callers {
  /** With the file that holds each. */
  readonly functions = new Map<Tree, SourceFile>();
  /** Calls that are handed one of the functions, and so may keep what it gives. */
  readonly wrappers = new Map<Tree, SourceFile>();
  private readonly names = new Set<string>();
  private readonly ran = new Map<Tree, boolean>();
  private readonly climbed = new Set<Tree>();
  private readonly isInPlay: (path: string) => boolean;

  /** Only functions that one of `inputs` ran can be among them. */
  constructor(
    private readonly program: Program,
    private readonly inputs: Set<number>,
  ) {
    this.isInPlay = program.suite.filesInPlayFor(inputs);
  }

  add(file: SourceFile, tree: Tree): void {
    if (this.climbed.has(tree) || !this.mayHaveRun(file, tree)) return;
    this.climbed.add(tree);
    this.functions.set(tree, file);
    const isMaking = tree.parent!.raw.kind === 'constructor' || !isFunction(tree);
    const definition = isMaking ? closest(tree, isClass)! : tree;
    this.addName(ownName(definition), true);
    this.follow(file, definition, ownName(definition) === undefined);
  }

  /** The functions and classes of that name. */
  definitionsOf(name: string): [SourceFile, Tree][] {
    return this.program.project
      .filesWith(name, this.isInPlay)
      .flatMap((file) =>
        (definitionsIn(file).get(name) ?? []).map((tree): [SourceFile, Tree] => [file, tree]),
      );
  }

  private cameTo(file: SourceFile, use: Tree): boolean {
    const { runs } = this.program;
    const holder = runs.holderOf(file.path, use);
    if (!holder || this.climbed.has(holder) || !this.mayHaveRun(file, holder)) return true;
    return [...runs.reachers(file.path, holder, use)].some((each) => this.inputs.has(each));
  }

  private mayHaveRun(file: SourceFile, tree: Tree): boolean {
    const { runs } = this.program;
    if (runs.unitOf(file.path, tree) < 0) return true;
    let answer = this.ran.get(tree);
    if (answer === undefined)
      this.ran.set(
        tree,
        (answer = [...runs.callersOf(file.path, tree)].some((each) => this.inputs.has(each))),
      );
    return answer;
  }

  /** With `isDirect`, it names the function itself, and not something that may hold it. */
  private addName(name: string | undefined, isDirect = false): void {
    if (name === undefined || this.names.has(name)) return;
    this.names.add(name);
    for (const file of this.program.project.filesWith(name, this.isInPlay)) {
      for (const uses of [file.mentions.get(name), file.properties.get(name)]) {
        for (const use of uses ?? [])
          if (use.role !== 'left' && !(isDirect && isOnlyLookedAt(use)))
            this.follow(file, use, this.cameTo(file, use));
      }
      for (const local of file.renames.get(name) ?? []) this.addName(local);
    }
  }

  /** `tree` gives one of the functions: it is called here, handed on, or given another name. */
  private follow(file: SourceFile, tree: Tree, mayBeCalledHere: boolean): void {
    const around = closest(tree.parent, isFunction);
    if (around && mayBeCalledHere) this.add(file, around);
    if (tree.role === 'callee' || tree.role === 'object') return;
    for (
      let at = tree;
      at.parent && !at.parent.type.endsWith('Statement') && !isFunction(at.parent);
      at = at.parent
    ) {
      const { parent, role } = at;
      if (role === 'arguments') this.addReceivers(file, parent);
      else if (role === 'superClass') this.addName(ownName(parent));
      else if (role === 'value') this.addName(keyOf(parent) ?? kid(parent, 'value')?.name);
      else if (role === 'init') this.addName(parent.kids[0].name);
      else if (role === 'right' && parent.type === 'AssignmentExpression')
        this.addExport(file, chainOf(parent.kids[0]).at(-1));
      else if (parent.type === 'ExportDefaultDeclaration') this.addExport(file, 'exports');
      else if (parent.type === 'ExportSpecifier') this.addName(kid(parent, 'exported')!.name);
      if (role === 'value' || role === 'init' || role === 'callee') return;
    }
  }

  /** What a module exports whole has the names that its importers give it. */
  private addExport(file: SourceFile, name: string | undefined): void {
    if (name !== 'exports') return this.addName(name);
    if (this.names.has(WHOLE + file.path)) return;
    this.names.add(WHOLE + file.path);
    const { project } = this.program;
    for (const importer of project.importersOf(file.path)) {
      for (const [, local, specifier] of project.version.textOf(importer)!.matchAll(WHOLE_IMPORT)) {
        if (project.resolve(importer, specifier) === file.path) this.addName(local);
      }
    }
  }

  /** A function that is handed another may call it later, from any function within it. */
  private addReceivers(file: SourceFile, call: Tree): void {
    const name = isCall(call) ? chainOf(call.kids[0]).at(-1) : undefined;
    this.wrappers.set(call, file);
    if (name === undefined || this.names.has(`(${name}`)) return;
    this.names.add(`(${name}`);
    for (const [home, definition] of this.definitionsOf(name)) {
      walk(
        definition,
        (inner) =>
          void (isFunction(inner) && this.mayHaveRun(home, inner) && this.functions.set(inner, home)),
      );
    }
  }
}

/** As in `x instanceof Shape` and `Shape.SIDES`. */
function isOnlyLookedAt({ role, parent }: Tree): boolean {
  return (
    parent!.raw.operator === 'instanceof' ||
    (role === 'object' && !/^(call|apply|bind)$/.test(keyOf(parent) ?? ''))
  );
}

const WHOLE_IMPORT = /([\w$]+)(?:\s*=\s*require\(|(?:\s*,[^'";]*)?\s+from)\s*['"]([^'"]+)/g;

const definitions = new WeakMap<SourceFile, Map<string | undefined, Tree[]>>();

export function definitionsIn(file: SourceFile): Map<string | undefined, Tree[]> {
  let byName = definitions.get(file);
  if (!byName) {
    definitions.set(file, (byName = new Map()));
    for (const tree of [...file.functions, ...file.classes]) addTo(byName, ownName(tree), tree);
  }
  return byName;
}
