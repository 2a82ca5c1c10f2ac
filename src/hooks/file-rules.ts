import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import type Picomatch from 'picomatch';
import { attempt } from '../common/attempt';
import { INPUTS_FILE } from '../common/files';
import { fileFilter, type FileRule, type FileRules } from './file-filter';

export interface FileChoice {
  /** What the globs are relative to. Default: the working directory. */
  base?: string;
  /** Default: everything under the working directory. */
  include?: string[];
  exclude?: string[];
}

/** What a glob leaves out below its fixed part, unless the rest of it has the word. */
const LEFT_OUT: [word: RegExp, pattern: RegExp][] = [
  [/node_modules/, /(?:^|\/)node_modules\//],
  [/(?:^|\/)\.[\w*]/, /(?:^|\/)\./],
  [
    /test|spec|mocks/,
    /(?:^|\/)(?:tests?|__tests__|__mocks__)\/|^spec\/|[.\-_](?:test|spec)(?:-d)?\.\w+$|(?:^|\/)tests?\.\w+$|^test-[^/]*$/,
  ],
  [/config|conf\b/, /(?:^|\/)[\w.-]+\.(?:config|conf)\.\w+$/],
];

/**
 * What is seldom the product counts if it loads, but is not looked for unless a glob has the captured word.
 * A folder's name ends in a slash here.
 */
const UNSOUGHT =
  /^(dist|build|out|__fixtures__|__bench(?:marks?)?__)\/$|[.-](bench|benchmark|stories|cy|e2e|min)\.\w+$/;
/** The same, but only beside a package.json: `src/examples` may well be a part of the product. */
const UNSOUGHT_AT_TOP =
  /^(bench|benches|benchmarks?|perf|examples?|demos?|samples?|playground|docs?|website|scripts|coverage|cypress|e2e|fixtures|test-d)\/$|^(bench|benchmarks?|examples?|demo|[Gg]runtfile|[Gg]ulpfile)\.\w+$|^vitest\.(workspace|projects)\.\w+$/;

/** Marks a folder that Istanbul's HTML reporter has written. */
const HTML_REPORT_ASSET = 'sort-arrow-sprite.png';

// On demand, as most runs name no glob.
// eslint-disable-next-line @typescript-eslint/no-require-imports
const picomatch = (): typeof Picomatch => require('picomatch') as typeof Picomatch;

function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}

function ruleFor(glob: string, base: string): FileRule {
  const spelled = sep === '/' ? glob : glob.replaceAll(sep, '/');
  const literal = resolve(base, spelled);
  // What exists is taken at its word, even with brackets in its name.
  const scanned = existsSync(literal) ? undefined : picomatch().scan(spelled, { unescape: true });
  if (!scanned?.isGlob && !statSync(literal, { throwIfNoEntry: false })?.isDirectory()) {
    const file = realPath(literal);
    return {
      folder: join(dirname(file), sep),
      pattern: `^${basename(file).replace(/[^\w]/g, '\\$&')}(?:$|/)`,
    };
  }
  const rest = scanned ? picomatch().scan(spelled).glob.replace(/\/$/, '') : '**';
  const globs = rest === '**' ? [] : [rest, `${rest}/**`];
  const pattern = globs.map((each) => picomatch().makeRe(each, { dot: true }).source).join('|');
  const unless = LEFT_OUT.filter(([word]) => !word.test(rest)).map(([, { source }]) => source);
  // Node loads a linked package under its real path.
  return {
    folder: join(realPath(scanned ? resolve(base, scanned.base) : literal), sep),
    pattern,
    unless: unless.join('|'),
  };
}

export function compileFileRules(
  root: string,
  { base = root, include = [], exclude = [] }: FileChoice,
): FileRules {
  const wanted = include.filter((glob) => !glob.startsWith('!'));
  const negated = include.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  return {
    include: wanted.length > 0 ? wanted.map((glob) => ruleFor(glob, base)) : [ruleFor('.', root)],
    exclude: [
      ...[...exclude, ...negated].map((glob) => ({ ...ruleFor(glob, base), unless: undefined })),
      // Inputs files hold environment values and stdin, which are never stored.
      { folder: '', pattern: INPUTS_FILE.source },
      { folder: join(__dirname, sep), pattern: '' },
    ],
  };
}

/** The files that count even if they never load. */
export function findFiles(rules: FileRules): string[] {
  const includes = fileFilter(rules);
  const found = new Set<string>();
  for (const { folder, pattern, unless } of rules.include) {
    const leftOut = unless ? new RegExp(unless) : undefined;
    // A rule without exceptions names one file.
    const goesDeep = unless !== undefined;
    const visit = (path: string): void => {
      const entries = listFolder(folder + path);
      if (path && entries.some(({ name }) => name === HTML_REPORT_ASSET)) return;
      const isTop = entries.some(({ name }) => name === 'package.json');
      for (const entry of entries) {
        const name = entry.isDirectory() ? `${entry.name}/` : entry.name;
        const unsought = UNSOUGHT.exec(name) ?? (isTop && UNSOUGHT_AT_TOP.exec(name));
        if (unsought && !pattern.includes(unsought.slice(1).join(''))) continue;
        if (entry.isFile()) {
          const file = join(folder, path, name);
          if (includes(file)) found.add(file);
        } else if (goesDeep && entry.isDirectory() && !leftOut?.test(path + name)) visit(path + name);
      }
    };
    visit('');
  }
  return [...found].sort();
}

function listFolder(folder: string): Dirent[] {
  // If it is missing or closed to us, nothing in it can be profiled.
  return attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}
