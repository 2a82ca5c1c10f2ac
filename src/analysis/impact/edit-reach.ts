/** Where the following of one edit starts. It works from either version towards the other. */
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { type Edit, otherSide, type Side } from './align';
import type { FilePair } from './changes';
import { doubtOfEdit } from './doubt';
import { type Effect, effectsOf, exportedAs } from './effects';
import { usesOfExport } from './imports';
import { isReady } from './inert';
import { definitionIn, ownName } from './names';
import { writesOfEdit, writesOfFunction } from './new-writes';
import { ANY_FILE, type Project } from './project';
import { type Program, type Reach, REASONS } from './reach';
import { declaredBy, type SourceFile } from './source-file';
import { closest, isFunction, keyOf, kid, kidsOf, labelOf, type Tree } from './tree';

const JUMP = /^(Break|Return|Throw|Continue)Statement$/;

export class EditReach {
  private readonly file: SourceFile;
  private readonly otherFile: SourceFile;
  /** By function: its other version, whose writes are noted already. */
  private readonly noted = new Map<Tree, Tree>();

  constructor(
    private readonly program: Program,
    private readonly otherProject: Project,
    private readonly side: Side,
    files: FilePair,
    private readonly reach: Reach,
  ) {
    this.file = files[side];
    this.otherFile = files[otherSide(side)];
  }

  follow(edit: Edit): void {
    const { file, reach } = this;
    const { runs } = this.program;
    const { tree, anchor } = edit[this.side];
    const other = edit[otherSide(this.side)].tree;
    const trees = [tree, other].filter((each) => each !== undefined);
    // What goes into a function's own lists, or turns it async, concerns its callers and not its maker.
    const isOwnPart = isFunction(anchor) && (!tree || isFunction(other));
    const place = isOwnPart ? kid(anchor, 'body')! : anchor;
    const holder = runs.holderOf(file.path, place);
    if (!holder) return this.followAtLoad(tree ?? (closest(place, isFunction) && place), other);

    for (const { name } of trees.flatMap(declaredBy)) {
      for (const mention of file.mentions.get(name!) ?? []) {
        if (closest(mention, (around) => around === holder)) reach.site(file, mention);
      }
    }
    if (trees.every(({ type }) => type === 'FunctionDeclaration') && !isOwnPart) return;
    const isSignature =
      isOwnPart || !!closest(anchor, ({ role, parent }) => role === 'params' && parent === holder);
    const twin = closest(edit[otherSide(this.side)].anchor, isFunction);
    // Code that is handed a function may look at it and never call it.
    if (isSignature && twin && looksOf(twin) !== looksOf(holder)) reach.site(file, holder);
    if (anchor.role === 'id' && anchor.parent === holder) reach.site(file, holder);
    if (isOwnPart && twin && twin.type !== holder.type && needsPrototype(file, holder))
      reach.module(file.path);
    if (isSignature && mayEndBeforeBody(holder)) this.followCalls(holder);
    this.noteWrites(holder, twin ?? edit[otherSide(this.side)].anchor, other);
    const runners = isOwnPart
      ? runs.callersOf(file.path, holder)
      : (this.takersOfArms(holder, anchor, tree, other) ?? runs.reachers(file.path, holder, anchor));
    reach.ran(runners, REASONS.ran);
    reach.holders.set(holder, file);
  }

  private noteWrites(holder: Tree, twin: Tree, edited: Tree | undefined): void {
    const { file, otherFile, reach } = this;
    if (this.noted.get(holder) !== twin)
      reach.newWrites.push([file, holder, writesOfFunction(otherFile, twin)]);
    this.noted.set(holder, twin);
    if (edited) reach.newWrites.push([file, holder, writesOfEdit(otherFile, twin, edited)]);
  }

  /** A call that ends before the body starts leaves no path, so the callers are found by name. */
  private followCalls(holder: Tree): void {
    const { file, reach } = this;
    const isMember = holder.role === 'value' || holder.parent!.type === 'AssignmentExpression';
    const name = ownName(holder);
    if (!isMember || !name || name === 'constructor') return reach.site(file, holder);
    for (const where of this.program.project.filesWith(name)) {
      for (const use of where.properties.get(name) ?? []) if (use.role !== 'left') reach.site(where, use);
    }
  }

  /** A new `else` or `case` concerns only those that went the way on which it now lies. */
  private takersOfArms(holder: Tree, anchor: Tree, tree?: Tree, other?: Tree): Set<number> | undefined {
    const { runs } = this.program;
    const { path } = this.file;
    if (!tree && other?.role === 'alternate')
      return runs.takers(path, holder, anchor, 2, ({ label }) => label === 'false');

    const clauses = [tree, other].flatMap((each) => (each?.role === 'test' ? each.parent! : (each ?? [])));
    const decision = closest(anchor, ({ type }) => type === 'SwitchStatement');
    if (!decision || !clauses.every(isSelfContainedCase)) return undefined;
    const cases = kidsOf(decision, 'cases');
    const tests = [...cases, ...clauses].flatMap((each) => kid(each, 'test') ?? []);
    if (!tests.every(({ type }) => type === 'Literal')) return undefined;
    const labelOfCase = (clause: Tree): string | undefined =>
      kid(clause, 'test') ? labelOf(clause.kids[0]) : undefined;
    const labels = new Set([undefined, ...clauses.map(labelOfCase)]);
    const count = cases.length + Number(cases.every((each) => kid(each, 'test')));
    return runs.takers(path, holder, decision, count, (arm) => {
      const clause = cases.find(({ start }) => start === arm.start);
      return !clause || labels.has(labelOfCase(clause));
    });
  }

  private followAtLoad(tree: Tree | undefined, other: Tree | undefined): void {
    const { file, otherFile, reach } = this;
    const doubt = doubtOfEdit(tree, other);
    const followSide = (edited: Tree, from: SourceFile, counterpart: SourceFile): void =>
      reach.fromValue(file, edited, doubt, () => {
        for (const effect of effectsOf(from, edited, true)) this.apply(effect, from, counterpart);
      });
    if (tree) followSide(tree, file, otherFile);
    if (other) followSide(other, otherFile, file);

    // Code that names what is gone, or now comes later, may stop its module from loading.
    for (const { name } of [tree, other].flatMap((each) => (each ? declaredBy(each) : []))) {
      const { id, mentions } = otherFile.bindingAt(name!, otherFile.root);
      const isEarly = (mention: Tree): boolean =>
        !closest(
          mention,
          (each) =>
            isFunction(each) ||
            each.type === 'PropertyDefinition' ||
            (each.type === 'ExportSpecifier' && !!id),
        ) && (id ? !isReady(otherFile, mention) : !!tree);
      if (mentions.some(isEarly)) reach.broken(file.path);
    }
    const offered = other ? exportKeys(otherFile, other) : [];
    for (const key of offered)
      if (!exportKeys(file, file.root).includes(key)) reach.addedExport(file.path, key);
    for (const key of tree ? exportKeys(file, tree) : []) {
      if (exportKeys(otherFile, otherFile.root).includes(key)) continue;
      for (const importer of this.otherProject.filesWith(key)) {
        const uses = usesOfExport(this.otherProject, importer, file.path, key);
        if (uses.some(({ kind }) => kind !== 'site') && this.names(importer, key))
          reach.broken(importer.path);
      }
    }
  }

  /** True if the file imports or re-exports the name itself. */
  private names({ root }: SourceFile, key: string): boolean {
    const parts = root.kids
      .filter((each) => kid(each, 'source'))
      .flatMap((each) => kidsOf(each, 'specifiers'));
    return parts.some(
      (part) => (part.type === 'ImportDefaultSpecifier' ? 'default' : part.kids[0].name) === key,
    );
  }

  private apply(effect: Effect, from: SourceFile, counterpart: SourceFile): void {
    // Code can read or set an accessor without naming it, as `Object.assign` does.
    if (effect.kind === 'member' && hasAccessor(effect.owner, effect.key))
      this.reach.variable(this.file, effect.owner.name!, this.file.root);
    else if (effect.kind === 'load' && this.isMissing(effect.specifier, from)) this.reach.broken(from.path);
    else if (effect.kind !== 'load' || !this.isHarmless(effect.specifier, from, counterpart))
      this.reach.effect(this.file, effect);
  }

  private projectOf(file: SourceFile): Project {
    return file === this.file ? this.program.project : this.otherProject;
  }

  private isMissing(specifier: string, from: SourceFile): boolean {
    const project = this.projectOf(from);
    const target = project.resolve(from.path, specifier);
    if (!target)
      return (
        specifier.startsWith('.') &&
        project.version.textOf(posix.join(from.path, '..', specifier)) === undefined
      );
    return target !== ANY_FILE && !hasImportedNames(project, from, specifier, target);
  }

  /** True if one version can load a module that the other doesn't, and nobody is the wiser. */
  private isHarmless(specifier: string, from: SourceFile, counterpart: SourceFile): boolean {
    const project = this.projectOf(from);
    const target = project.resolve(from.path, specifier);
    if (counterpart.text.includes(specifier) && loadsOf(counterpart).includes(specifier))
      return this.keepsItsTurn(specifier, from, counterpart);
    if (!target || target === ANY_FILE) return isBuiltin(specifier);
    const modules = [...project.dependenciesOf([target])];
    return (
      !modules.includes(from.path) &&
      modules.every((path) => isInertModule(project, path) || this.isLoadedFirst(path, specifier, from))
    );
  }

  /** True if a module that both versions load passes no other, or if none of those concerned has effects. */
  private keepsItsTurn(specifier: string, from: SourceFile, counterpart: SourceFile): boolean {
    const project = this.projectOf(from);
    const [own, others] = [loadsOf(from), loadsOf(counterpart)];
    const isEarlier = (loads: string[], each: string): boolean =>
      loads.indexOf(each) < loads.indexOf(specifier);
    const passed = own.filter(
      (each) => others.includes(each) && !isBuiltin(each) && isEarlier(own, each) !== isEarlier(others, each),
    );
    const hasNoEffects = (each: string): boolean => {
      const target = project.resolve(from.path, each);
      return !!target && [...project.dependenciesOf([target])].every((path) => isInertModule(project, path));
    };
    return isBuiltin(specifier) || passed.length === 0 || [specifier, ...passed].every(hasNoEffects);
  }

  /** True if, in both versions, the imports that `from` has before `specifier` load the module anyway. */
  private isLoadedFirst(path: string, specifier: string, from: SourceFile): boolean {
    const own = loadsOf(from);
    const earlier = own.slice(0, Math.max(own.indexOf(specifier), 0));
    return [this.file, this.otherFile].every((file) => {
      const project = this.projectOf(file);
      const loads = loadsOf(file).filter((each) => earlier.includes(each));
      return project
        .dependenciesOf(loads.flatMap((each) => project.resolve(file.path, each) ?? []))
        .has(path);
    });
  }
}

function hasAccessor({ parent }: Tree, key: string): boolean {
  const members = kid(kid(parent, 'init') ?? parent, 'body')?.kids ?? [];
  return members.some((member) => /^[gs]et$/.test(String(member.raw.kind)) && keyOf(member) === key);
}

/** What a function shows of itself: its `length`, and its kind. */
function looksOf(holder: Tree): string {
  const parameters = kidsOf(holder, 'params');
  const optional = parameters.findIndex(({ type }) => type === 'AssignmentPattern' || type === 'RestElement');
  return `${optional < 0 ? parameters.length : optional} ${labelOf(holder)}`;
}

/** An arrow function has none. */
function needsPrototype(file: SourceFile, holder: Tree): boolean {
  const name = ownName(holder);
  const uses = name ? [...(file.mentions.get(name) ?? []), ...(file.properties.get(name) ?? [])] : [];
  return uses.some(({ role, parent }) => role === 'superClass' || keyOf(parent) === 'prototype');
}

/** Destructuring or a default may throw before the first probe, and a generator may never be started. */
function mayEndBeforeBody(holder: Tree): boolean {
  const isRisky = (param: Tree): boolean =>
    param.type === 'AssignmentPattern' ? param.kids[0].type !== 'Identifier' : param.type.endsWith('Pattern');
  return holder.raw.generator === true || kidsOf(holder, 'params').some(isRisky);
}

/** Nothing falls into it from the case before. */
function isSelfContainedCase(clause: Tree): boolean {
  if (clause.type !== 'SwitchCase') return false;
  const siblings = kidsOf(clause.parent, 'cases');
  const previous = siblings[siblings.indexOf(clause) - 1];
  let last = kidsOf(previous, 'consequent').at(-1);
  while (last?.type === 'BlockStatement') last = last.kids.at(-1);
  return !previous || JUMP.test(last?.type ?? '');
}

/** The names that `export` statements in `tree` offer. */
function exportKeys(file: SourceFile, tree: Tree): string[] {
  if (!tree.parent) return tree.kids.flatMap((statement) => exportKeys(file, statement));
  if (tree.type === 'ExportDefaultDeclaration') return ['default'];
  const specifiers =
    tree.role === 'exported' ? [tree.parent] : tree.type === 'ExportSpecifier' ? [tree] : tree.kids;
  const listed = specifiers.flatMap(
    (each) => (each.role === 'exported' ? each : kid(each, 'exported'))?.name ?? [],
  );
  return [...listed, ...declaredBy(tree).flatMap((id) => exportedAs(file, id))];
}

function loadsOf(file: SourceFile): string[] {
  return file.root.kids
    .filter((statement) => !definitionIn(statement))
    .flatMap((statement) => effectsOf(file, statement, true))
    .flatMap((effect) => (effect.kind === 'load' ? effect.specifier : []));
}

function isInertModule(project: Project, path: string): boolean {
  const file = project.file(path);
  if (!file) return path.endsWith('.json');
  const isSafe = (effect: Effect): boolean =>
    effect.kind === 'load'
      ? isBuiltin(effect.specifier) || !!project.resolve(path, effect.specifier)
      : effect.kind !== 'anything';
  return file.root.kids.every(
    (statement) => statement.raw.directive || effectsOf(file, statement, true).every(isSafe),
  );
}

/** Importing a name that a module lacks is an error as it links. */
function hasImportedNames(project: Project, from: SourceFile, specifier: string, target: string): boolean {
  const text = project.version.textOf(target) ?? '';
  const parts = from.root.kids
    .filter((each) => kid(each, 'source')?.raw.value === specifier)
    .flatMap((each) => kidsOf(each, 'specifiers'));
  const words = new Set(text.split(/[^\w$]+/));
  return (
    /export\s*\*/.test(text) ||
    parts.every((part) => part.kids.length < 2 || words.has(part.kids[0].name ?? ''))
  );
}
