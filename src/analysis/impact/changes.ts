/** Groups a file's edits into atomic changes, after Chianti (Ren and others, OOPSLA 2004). */
import { groupBy } from '../../common/group-by';
import { Lines } from '../../common/lines';
import { Alignment, type Edit, otherSide, type Side } from './align';
import { definitionIn, functionName, holderOf, moduleLevelName, ownName, qualifiedName } from './names';
import type { Change, ChangeKind, Excerpt } from './result';
import { declaredBy, type SourceFile } from './source-file';
import { closest, isClass, isFunction, keyOf, kid, type Tree, walk } from './tree';

/** A change with what selection needs to follow it. */
export interface TracedChange {
  change: Omit<Change, 'id' | 'needs'>;
  needs: Set<TracedChange>;
  /** Empty where the file changed as a whole. */
  edits: Edit[];
  /** Only the text differs, which matters to those that read the file as data. */
  isTextOnly?: boolean;
  /** The property or variable that an added or deleted definition answers to. */
  defines?: string;
}

export type FilePair = Record<Side, SourceFile>;

/** Says whether a class's ancestors define a method, or might. */
export type Inherits = (side: Side, heir: Tree, method: string) => boolean;

const DEFINITION_KINDS = {
  before: { function: 'DM', class: 'DC', field: 'DF' },
  after: { function: 'AM', class: 'AC', field: 'AF' },
} as const;

export class FileChanges {
  readonly alignment: Alignment;
  private readonly byKey = new Map<string, TracedChange>();
  private readonly lines: Record<Side, Lines>;

  constructor(
    readonly files: FilePair,
    private readonly inherits: Inherits,
  ) {
    this.alignment = new Alignment(files.before.root, files.after.root);
    this.lines = { before: new Lines(files.before.text), after: new Lines(files.after.text) };
    const position = ({ after }: Edit): number => after.anchor.start;
    for (const edit of this.alignment.edits.toSorted((a, b) => position(a) - position(b)))
      this.classify(edit);
  }

  get changes(): TracedChange[] {
    return [...this.byKey.values()];
  }

  private classify(edit: Edit): void {
    const side = edit.after.tree ? 'after' : 'before';
    const tree = edit[side].tree!;
    const isReplaced = edit[otherSide(side)].tree !== undefined;
    const holder = isReplaced && isFunction(tree) ? tree : holderOf(tree);
    const definition = isReplaced ? undefined : definitionIn(tree);
    const relookup = closest(tree, ({ role, type }) => role === 'superClass' || isImport(type));

    let change: TracedChange;
    if (definition && !holder) change = this.defined(side, definition, edit);
    else if (holder) change = this.record('CM', functionName(holder), side, holder, edit);
    else if (relookup?.role === 'superClass') {
      change = this.record('LC', `${qualifiedName(relookup.parent!)} extends`, side, relookup, edit);
    } else {
      const statement = closest(tree, ({ parent }) => !parent?.parent)!;
      const isRequire = isReplaced && tree.role === 'arguments' && tree.parent!.kids[0].name === 'require';
      const isRebound = isRequire || (relookup && (isReplaced || this.isRebinding(side, tree)));
      change = this.record(
        isRebound ? 'LC' : 'ML',
        moduleLevelName(tree, this.files[side].text),
        side,
        statement,
        edit,
      );
    }
    if (!isReplaced && !relookup) this.findShadowing(side, tree, change, edit);
  }

  private defined(side: Side, definition: Tree, edit: Edit): TracedChange {
    const sort = isClass(definition) ? 'class' : isFunction(definition) ? 'function' : 'field';
    const change = this.record(
      DEFINITION_KINDS[side][sort],
      qualifiedName(definition),
      side,
      definition,
      edit,
    );
    change.defines = ownName(definition);
    if (sort === 'class') {
      for (const member of kid(definition, 'body')!.kids) {
        const inner = definitionIn(member);
        if (!inner) continue;
        const part = this.defined(side, inner, edit);
        // A class comes before its members, and goes after them.
        if (side === 'after') part.needs.add(change);
        else change.needs.add(part);
      }
    }
    const method = definition.parent!;
    if (method.type === 'MethodDefinition' && edit[side].tree === method) {
      const name = keyOf(method);
      if (name && this.inherits(side, method.parent!.parent!, name)) {
        this.record('LC', qualifiedName(definition), side, definition, edit).needs.add(change);
      }
    }
    return change;
  }

  /** A declaration that comes or goes while its name stays in use makes that name mean something else. */
  private findShadowing(side: Side, tree: Tree, cause: TracedChange, edit: Edit): void {
    for (const id of declaredBy(tree)) {
      const rebound = this.files[side].bindingAt(id.name!, id).mentions.some((mention) => {
        const twin = this.alignment.twinOf(mention);
        if (!twin || twin.name !== id.name) return false;
        const meant = this.files[otherSide(side)].bindingAt(id.name!, twin).id;
        return meant
          ? !!this.alignment.twinOf(meant) || !!closest(meant, ({ type }) => isImport(type))
          : id.name! in globalThis;
      });
      if (rebound) this.record('LC', id.name!, side, tree, edit).needs.add(cause);
    }
  }

  /** True if the import's names are declared in the other version too. */
  private isRebinding(side: Side, tree: Tree): boolean {
    const other = this.files[otherSide(side)];
    return declaredBy(tree).some(({ name }) => other.bindingAt(name!, other.root).id);
  }

  private record(kind: ChangeKind, name: string, side: Side, tree: Tree, edit: Edit): TracedChange {
    const trees = { [side]: tree, [otherSide(side)]: this.alignment.twinOf(tree) } as Record<
      Side,
      Tree | undefined
    >;
    // Functions may share a name, so those in both versions go by their place.
    const key = `${kind} ${name} ${kind === 'CM' ? trees.after?.start : ''}`;
    let traced = this.byKey.get(key);
    if (!traced) {
      const line = this.lines.after.lineAt(edit.after.anchor.start);
      traced = { change: { kind, file: this.files.after.path, name, line }, needs: new Set(), edits: [] };
      this.byKey.set(key, traced);
    }
    for (const each of ['before', 'after'] as const) {
      if (trees[each]) traced.change[each] ??= this.excerpt(each, trees[each]);
    }
    traced.edits.push(edit);
    return traced;
  }

  private excerpt(side: Side, { start, end }: Tree): Excerpt {
    return { line: this.lines[side].lineAt(start), endLine: this.lines[side].lineAt(end) };
  }
}

function isImport(type: string): boolean {
  return type === 'ImportDeclaration';
}

/** New code needs the definitions that it names. A deletion needs the edits that stop naming it. */
export function linkPrerequisites(changes: TracedChange[]): void {
  for (const side of ['before', 'after'] as const) {
    const provided = changes
      .flatMap((provider) => namesProvided(provider, side).map((name) => ({ name, provider })))
      .map((each, order) => ({ ...each, order }));
    if (provided.length === 0) continue;
    const inFile = groupBy(provided, ({ name, provider }) => `${name} ${provider.change.file}`);
    const anywhere = groupBy(
      provided.filter(({ provider }) => provider.defines !== undefined),
      ({ name }) => name,
    );
    const inView = (name: string, file: string): typeof provided => {
      const own = inFile.get(`${name} ${file}`) ?? [];
      // A file's own function or class hides its namesakes elsewhere. A method doesn't.
      const hides = own.some(
        ({ provider }) => provider.defines !== undefined && provider.change.name === name,
      );
      return hides ? own : [...own, ...(anywhere.get(name) ?? [])];
    };
    for (const user of changes) {
      if (user.change.kind === 'LC' && user.needs.size > 0) continue;
      const used = new Set<string>();
      for (const { [side]: spot } of user.edits)
        if (spot.tree) walk(spot.tree, ({ name }) => void (name !== undefined && used.add(name)));
      const edits = new Set(user.edits);
      const named = [...used].flatMap((name) => inView(name, user.change.file));
      for (const { provider } of named.sort((a, b) => a.order - b.order)) {
        if (provider.edits.some((edit) => edits.has(edit))) continue;
        if (side === 'after') user.needs.add(provider);
        else provider.needs.add(user);
      }
    }
  }
}

function namesProvided({ change, edits, defines }: TracedChange, side: Side): string[] {
  if (defines !== undefined) return change.kind[0] === (side === 'after' ? 'A' : 'D') ? [defines] : [];
  if (change.kind !== 'ML') return [];
  return edits
    .filter((edit) => edit[side].tree && !edit[otherSide(side)].tree)
    .flatMap((edit) => declaredBy(edit[side].tree!).map(({ name }) => name!));
}
