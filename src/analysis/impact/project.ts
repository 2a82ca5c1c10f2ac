/** One version of the user's files, and how they import each other. Files are parsed only on demand. */
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { addTo } from '../../common/group-by';
import { remembered } from '../../common/remembered';
import { CODE_FILE, CONFIGURATION_FILE } from '../../hooks/project-files';
import type { WorkingTree } from '../../inputs/impact/working-tree';
import { SourceFile } from './source-file';

/** What an import resolves to when only the user's tools know: an alias, or a name that is worked out. */
export const ANY_FILE = '*';

const ENDINGS = ['', '.js', '.json', '.ts', '.tsx', '.jsx', '.mjs', '.cjs', '.mts', '.cts'];
const WORDS = /[\w$]+/g;
const WHOLE_WORD = /^[\w$]+$/;
const RELATIVE = /['"`](\.\.?(?:\/[^'"`\n]*)?)['"`]/g;
const BARE = /\b(?:from|import|require)\s*\(?\s*['"]([^.'"\s][^'"\s]*)['"]/g;
const WORKED_OUT = /\bimport\.meta\.glob\b|\b(?:import|require)\s*\(\s*(?!(['"])[^'"\n]*\1\s*[,)])[^\s)]/;

export class Project {
  private readonly parsed = new Map<string, SourceFile | undefined>();
  private readonly imports = new Map<string, Set<string>>();
  private loadedPaths: string[] | undefined;
  private importers: Map<string, string[]> | undefined;

  /** `roots` are files known to have loaded. Parsed files of `sibling` are reused where the text is equal. */
  constructor(
    readonly version: WorkingTree,
    private readonly roots: string[],
    private readonly sibling?: Project,
  ) {}

  /** Undefined if the file is missing, is no code, or does not parse. */
  file(path: string): SourceFile | undefined {
    if (!this.parsed.has(path)) this.parsed.set(path, this.read(path));
    return this.parsed.get(path);
  }

  private read(path: string): SourceFile | undefined {
    const text = CODE_FILE.test(path) ? this.version.textOf(path) : undefined;
    if (text === undefined) return undefined;
    if (this.sibling?.version.textOf(path) === text) return this.sibling.file(path);
    try {
      return new SourceFile(path, text);
    } catch {
      return undefined;
    }
  }

  /** The loaded files that may hold a word. Only those that do, and are wanted, are parsed for it. */
  filesWith(word = '', isWanted: (path: string) => boolean = () => true): SourceFile[] {
    return this.holding(word).flatMap((path) => (isWanted(path) && this.file(path)) || []);
  }

  private readonly holding = remembered((word: string) =>
    this.loaded().filter((path) =>
      WHOLE_WORD.test(word) ? this.wordsOf(path).has(word) : this.version.textOf(path)?.includes(word),
    ),
  );

  private readonly wordsOf = remembered((path: string) => new Set(this.version.textOf(path)?.match(WORDS)));

  /** The roots and all that they import. */
  loaded(): string[] {
    return (this.loadedPaths ??= [...this.dependenciesOf(this.roots)].filter((path) => CODE_FILE.test(path)));
  }

  /** A known file, `ANY_FILE`, or undefined for what lies outside the project. */
  resolve(from: string, specifier: string): string | undefined {
    return this.resolverIn(posix.dirname(from))(specifier);
  }

  private readonly resolverIn = remembered((folder: string) =>
    remembered((specifier: string) => this.find(folder, specifier)),
  );

  private find(folder: string, specifier: string): string | undefined {
    if (!specifier.startsWith('.')) {
      const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
      return isBuiltin(specifier) || this.version.isInstalled(name) ? undefined : ANY_FILE;
    }
    const base = posix.join(folder, specifier.replace(/\?.*/, ''));
    const index = posix.join(base, 'index');
    const asTypeScript = base.replace(/\.([cm]?)js(x?)$/, '.$1ts$2');
    const candidates = [...ENDINGS.map((ending) => base + ending), asTypeScript, `${asTypeScript}x`];
    const found = candidates.find((path) => this.version.paths.has(path));
    const manifest = found ? undefined : posix.join(base, 'package.json');
    const main =
      manifest &&
      this.version.paths.has(manifest) &&
      /"main"\s*:\s*"([^"]*\w)"/.exec(this.version.textOf(manifest) ?? '')?.[1];
    if (main) return this.resolve(manifest, `./${main}`) ?? ANY_FILE;
    return found ?? ENDINGS.map((ending) => index + ending).find((path) => this.version.paths.has(path));
  }

  /** Found without parsing, so it may list too much. Any relative name counts: mocking libraries take them too. */
  specifiersOf(path: string): string[] {
    const text = (CODE_FILE.test(path) && this.version.textOf(path)) || '';
    return [...text.matchAll(RELATIVE), ...text.matchAll(BARE)].map((match) => match[1]);
  }

  importsOf(path: string): Set<string> {
    let imports = this.imports.get(path);
    if (!imports) {
      imports = new Set(this.specifiersOf(path).flatMap((specifier) => this.resolve(path, specifier) ?? []));
      if (this.worksOutImports(path)) imports.add(ANY_FILE);
      this.imports.set(path, imports);
    }
    return imports;
  }

  worksOutImports(path: string): boolean {
    return CODE_FILE.test(path) && WORKED_OUT.test(this.version.textOf(path) ?? '');
  }

  /** Those that name the file; pass `ANY_FILE` for those that might. */
  importersOf(path: string): string[] {
    if (!this.importers) {
      this.importers = new Map();
      for (const importer of this.loaded()) {
        for (const imported of this.importsOf(importer)) addTo(this.importers, imported, importer);
      }
    }
    return this.importers.get(path) ?? [];
  }

  /** Those with an alias that may stand for the file: it ends in the file's name, or a setting names both. */
  aliasImportersOf(path: string): string[] {
    const { paths, textOf } = this.version;
    const { base, name } = posix.parse(path);
    const settings = [...paths]
      .flatMap((each) => (CONFIGURATION_FILE.test(each) && textOf(each)) || [])
      .filter((text) => text.includes(`/${base}`));
    const fits = (alias: string): boolean =>
      [base, name].includes(alias.replace(/^.*[/#@~]/, '')) || settings.some((text) => text.includes(alias));
    return this.importersOf(ANY_FILE).filter((importer) =>
      this.specifiersOf(importer).some((each) => this.resolve(importer, each) === ANY_FILE && fits(each)),
    );
  }

  /** Those that still import a file which only the sibling has. */
  stillImporting(path: string): string[] {
    const { sibling } = this;
    const namesIt = (importer: string): boolean =>
      this.specifiersOf(importer).some(
        (each) => sibling!.resolve(importer, each) === path && !this.resolve(importer, each),
      );
    return sibling?.importersOf(path).filter(namesIt) ?? [];
  }

  /** The files, and all that may import them, directly or not. */
  dependentsOf(paths: Iterable<string>): Set<string> {
    return this.closure([...paths, ANY_FILE], (path) => this.importersOf(path));
  }

  /** The files, and all that they import. */
  dependenciesOf(paths: Iterable<string>): Set<string> {
    return this.closure(paths, (path) => this.importsOf(path));
  }

  private closure(paths: Iterable<string>, next: (path: string) => Iterable<string>): Set<string> {
    const found = new Set(paths);
    for (const path of found) for (const each of next(path)) found.add(each);
    return found;
  }
}
