/** Finds the command that runs a project's tests once. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UsageError } from '../../common/usage-error';
import type { TestName } from '../analyst/test-name';

interface Manifest {
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

const RUNNERS = { vitest: 'vitest run', jest: 'jest', mocha: 'mocha' };
const FILTERS = {
  'node:test': {
    word: /--test(?=$|\s)|\bnode(?= (?!.*--test(?:$|\s))[^&|;]*$)/,
    option: '--test-name-pattern',
  },
  mocha: { word: /\bmocha(\.js)?(?=$|\s)/, option: '--grep' },
  jest: { word: /\b(jest(\.js)?|react-scripts test)(?=$|\s)/, option: '--testNamePattern' },
  vitest: { word: /\bvitest(\.mjs)?( run)?(?=$|\s)/, option: '--testNamePattern' },
};
const LOCK_FILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn' };
const SCRIPT_CALL = /\b(?:npm|pnpm|yarn) (?:run(?:-script)? )?([\w:.-]+)(?: --(?= ))?/g;

/** Runs a line of shell with the project's own tools on the PATH, as a script of the project would. */
export function asScript(line: string): string[] {
  return ['npm', 'exec', '--no', '--call', line];
}

export function findTestCommand(root: string): string[] | undefined {
  const { scripts = {}, dependencies, devDependencies } = readManifest(join(root, 'package.json'));
  if (scripts.test === undefined || scripts.test.includes('no test specified')) {
    const [, line] =
      Object.entries(RUNNERS).find(([name]) => name in { ...dependencies, ...devDependencies }) ?? [];
    return line === undefined ? undefined : asScript(line);
  }
  const once = withoutWatching(scripts.test, scripts);
  if (once !== scripts.test) return asScript(scripts.pretest ? `npm run pretest && ${once}` : once);
  const [, manager = 'npm'] = Object.entries(LOCK_FILES).find(([file]) => existsSync(join(root, file))) ?? [];
  return [manager, 'test'];
}

/** The command with its runner told to run one test. If the runner's place in it can't be found, all run. */
export function narrowedTo({ runner, pattern }: TestName, root: string, command: string[]): string[] {
  const { word, option } = FILTERS[runner];
  const [program, ...args] = command;
  const script = /^(npm|pnpm|yarn)$/.test(program) ? args.find((arg) => arg !== 'run') : undefined;
  const line =
    script === 'exec' ? args.at(-1) : script && readManifest(join(root, 'package.json')).scripts?.[script];
  if (line && word.test(line))
    return asScript(line.replace(word, (found) => `${found} "${option}=${pattern}"`));
  const isRunner =
    runner === 'node:test'
      ? command.includes('--test') || /\bnode(\.exe)?$/.test(program)
      : command.some((arg) => word.test(arg));
  const at = runner === 'node:test' ? Math.max(command.indexOf('--test'), 1) : command.length;
  return isRunner ? command.toSpliced(at, 0, `${option}=${pattern}`) : command;
}

function readManifest(file: string): Manifest {
  try {
    return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8').trim()) as Manifest) : {};
  } catch (error) {
    throw new UsageError(messageOf(error), { file });
  }
}

/** Plain `vitest` needs no change: without a terminal it runs once. */
function withoutWatching(line: string, scripts: Record<string, string>): string {
  return line
    .replace(SCRIPT_CALL, (call, name: string) => {
      const { [name]: script, ...others } = scripts;
      const once = script && withoutWatching(script, others);
      return once === script ? call : once;
    })
    .replace(/\bvitest (watch|dev)\b/g, 'vitest run')
    .replace(/ --watch(All)?(=true| true)?(?=$|\s)(?! false)| --watch-path[= ]\S+/g, '')
    .replace(/(?<=\b(mocha|vitest)\b[^&|;]*) -w(?=$|\s)/g, '')
    .replace(/\b(react-scripts|craco) test\b(?!.*--watchAll)/g, '$& --watchAll=false');
}
