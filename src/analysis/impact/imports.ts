/** Where a file takes another's export in. */
import { posix } from 'node:path';
import { WHOLE } from './effects';
import { ANY_FILE, type Project } from './project';
import type { SourceFile } from './source-file';
import { chainOf, keyOf, kid, kidsOf, labelOf, stringIn, type Tree } from './tree';

export type Use =
  /** This expression has the export's value, or a value with the export in it. */
  { kind: 'site'; tree: Tree } | { kind: 'variable'; id: Tree } | { kind: 'export'; key: string };

/** Strings and identifiers both name exports. */
const nameOf = (tree: Tree | undefined): string | undefined => tree?.name ?? stringIn(tree);

export function usesOfExport(project: Project, importer: SourceFile, path: string, key: string): Use[] {
  const uses: Use[] = [];
  const isKey = (name: string | undefined): boolean => key === WHOLE || name === undefined || name === key;
  const leadsThere = (specifier: string): boolean => {
    const target = project.resolve(importer.path, specifier);
    return target === path || target === ANY_FILE;
  };

  /** `tree` gives all of the module's exports as one object. */
  const useWhole = (tree: Tree): void => {
    const parent = tree.parent!;
    const target = tree.role === 'init' ? kid(parent, 'id') : undefined;
    if (parent.type === 'AwaitExpression') useWhole(parent);
    else if (isPassedOn(tree)) uses.push({ kind: 'export', key });
    else if (parent.type === 'MemberExpression' && tree.role === 'object') {
      const name = keyOf(parent);
      if (isKey(name) || name === 'default' || name === 'then') uses.push({ kind: 'site', tree: parent });
    } else if (target?.type === 'ObjectPattern') {
      for (const part of target.kids)
        if (isKey(keyOf(part)) || keyOf(part) === 'default') uses.push({ kind: 'site', tree: part });
    } else if (target?.name && !parent.parent!.parent!.type.startsWith('Export')) useName(target);
    else uses.push({ kind: 'site', tree });
  };
  const named = new Set<Tree>();
  const useName = (id: Tree): void => {
    if (named.has(id)) return;
    named.add(id);
    importer.bindingAt(id.name!, id).mentions.forEach(useWhole);
  };

  for (const statement of importer.root.kids) {
    const specifier = stringIn(
      kid(statement, 'source') ?? kid(kid(statement, 'moduleReference'), 'expression'),
    );
    if (specifier === undefined || !leadsThere(specifier)) continue;
    if (statement.type === 'TSImportEqualsDeclaration') useName(kid(statement, 'id')!);
    if (statement.type === 'ExportAllDeclaration')
      uses.push({ kind: 'export', key: nameOf(kid(statement, 'exported')) ?? key });
    for (const part of kidsOf(statement, 'specifiers')) {
      const local = kid(part, 'local')!;
      const imported = part.type === 'ImportDefaultSpecifier' ? 'default' : nameOf(kid(part, 'imported'));
      if (part.type === 'ExportSpecifier') {
        const isWhole = nameOf(local) === 'default' && !isModule(project, path);
        if (isWhole || isKey(nameOf(local)))
          uses.push({ kind: 'export', key: nameOf(kid(part, 'exported'))! });
      } else if (imported !== undefined && isKey(imported)) uses.push({ kind: 'variable', id: local });
      // The default export of CommonJS is all of its exports.
      else if (imported === undefined || (imported === 'default' && !isModule(project, path))) useName(local);
    }
  }

  for (const call of importer.actions) {
    const isImport = call.type === 'ImportExpression';
    if (!isImport && call.type !== 'CallExpression') continue;
    const specifier = stringIn(call.kids[isImport ? 0 : 1]);
    const isLoad = isImport || call.kids[0].name === 'require';
    const isMatch =
      specifier === undefined ? isLoad : (isLoad || specifier.startsWith('.')) && leadsThere(specifier);
    if (isMatch) useWhole(call);
    else if (globsOf(importer, call).some((start) => path.startsWith(start)))
      uses.push({ kind: 'site', tree: call });
  }
  return uses;
}

/** The loads by a name that is worked out, as in `require('./locales/' + name)`, that may lead to `path`. */
export function workedOutLoads(project: Project, path: string): { file: SourceFile; call: Tree }[] {
  if (!loadsByProject.has(project)) loadsByProject.set(project, allWorkedOutLoads(project));
  return loadsByProject.get(project)!.filter(({ start }) => path.startsWith(start));
}

const loadsByProject = new WeakMap<Project, ReturnType<typeof allWorkedOutLoads>>();

/** `start` is how the paths that a load can lead to start. */
function allWorkedOutLoads(project: Project): { file: SourceFile; call: Tree; start: string }[] {
  return project
    .filesWith('', (path) => mayWorkOutLoads(project, path))
    .flatMap((file) =>
      file.actions.flatMap((call) => {
        let name =
          call.type === 'ImportExpression' ? call.kids[0] : isLoader(file, call) && kid(call, 'arguments');
        if (!name || stringIn(name) !== undefined) return [];
        while (name.type === 'BinaryExpression') name = name.kids[0];
        const text = name.type === 'TemplateLiteral' ? labelOf(name.kids[0]) : stringIn(name);
        const start = text?.startsWith('.') ? posix.join(file.path, '..', text).replace(/^\.\/?$/, '') : '';
        return { file, call, start };
      }),
    );
}

const OTHER_LOADER = /\brequire\.resolve\((?!(['"])[^'"\n]*\1\s*[,)])|\bcreateRequire\(/;

/** Needs no parsing. */
export function mayWorkOutLoads(project: Project, path: string): boolean {
  return project.worksOutImports(path) || OTHER_LOADER.test(project.version.textOf(path) ?? '');
}

/** True for a call of `require` under any name, or of its `resolve`. */
function isLoader(file: SourceFile, call: Tree): boolean {
  const [name, ...steps] = chainOf(call.kids[0]);
  if (call.type !== 'CallExpression' || !name || !/^(resolve)?$/.test(steps.join('.'))) return false;
  const made = kid(kid(file.bindingAt(name, call).id?.parent, 'init'), 'callee');
  return name === 'require' || (!!made && chainOf(made).at(-1) === 'createRequire');
}

/** For Vite's `import.meta.glob`, how the paths that it can match start. */
export function globsOf({ path }: SourceFile, call: Tree): string[] {
  const [callee, patterns] = call.kids;
  if (callee.kids[0]?.type !== 'MetaProperty' || keyOf(callee) !== 'glob' || !patterns) return [];
  return (patterns.type === 'ArrayExpression' ? patterns.kids : [patterns]).map((pattern) => {
    const start = /^\.[^*?{[(]*\//.exec(stringIn(pattern) ?? '')?.[0];
    return start ? posix.join(path, '..', start).replace(/^\.\/$/, '') : '';
  });
}

/** True in `module.exports = other` and `module.exports = { ...other }`. */
function isPassedOn(tree: Tree): boolean {
  const isSpread = tree.parent!.type === 'SpreadElement' && tree.parent!.parent!.type === 'ObjectExpression';
  const { role, parent } = isSpread ? tree.parent!.parent! : tree;
  return (
    role === 'right' &&
    parent!.parent!.type === 'ExpressionStatement' &&
    chainOf(parent!.kids[0]).join('.') === 'module.exports'
  );
}

function isModule(project: Project, path: string): boolean {
  return /^export\s/m.test(project.version.textOf(path) ?? '');
}

/** The file and export that an imported variable stands for. */
export function originOf(
  project: Project,
  file: SourceFile,
  id: Tree,
): { path: string; name: string } | undefined {
  const holder = id.parent!;
  const declarator = holder.type === 'Property' ? holder.parent!.parent : holder;
  const call = kid(declarator, 'init');
  const specifier = stringIn(call?.kids[0]?.name === 'require' ? call.kids[1] : kid(holder.parent, 'source'));
  const path = specifier && project.resolve(file.path, specifier);
  return path ? { path, name: nameOf(kid(holder, 'imported')) ?? keyOf(holder) ?? WHOLE } : undefined;
}
