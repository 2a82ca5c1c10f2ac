/** What `profile` and `soak` do alike before the first input and after the last. */
import { copyFileSync, existsSync, mkdirSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import picomatch from 'picomatch';
import { statIfThere } from '../../common/files';
import { UsageError } from '../../common/usage-error';
import { Session } from '../../hooks/session';
import { Store, type StoreOptions } from '../../profile/store';
import type { Plan } from '../file/plan';
import { isInputsModule, readPlan } from '../file/read-plan';
import { compileCacheOf } from '../load/compile-cache';
import type { RunContext } from './runner';

export interface OpenOptions extends StoreOptions {
  /** The inputs file. */
  file: string;
  /** A copy of the working directory, such as a checkout of another revision, whose code is run instead. */
  root?: string;
  /** Passes the target's stdout and stderr on to our stderr. */
  showOutput?: boolean;
  signal?: AbortSignal;
}

/** `isRecoverable`: if we are killed, the next command saves the inputs that had been reported. */
export async function withRun<T>(
  options: OpenOptions,
  work: (context: RunContext) => Promise<T>,
  isRecoverable = false,
): Promise<T> {
  const { showOutput, signal } = options;
  const home = new Store(options);
  const cwd = realpathSync(home.cwd);
  const root = realpathSync(resolve(cwd, options.root ?? '.'));
  const store = new Store({ cwd: root, store: home.dir });
  const given = resolve(cwd, options.file);
  // Node names modules by their real paths.
  const file = existsSync(given) ? join(realpathSync(dirname(given)), basename(given)) : given;
  const cacheDir = existsSync(file) ? compileCacheOf(store) : undefined;
  const module =
    root !== cwd && isInputsModule(file) && existsSync(file) ? copyInto(root, cwd, file) : undefined;
  let session: Session | undefined;
  try {
    const plan = await readPlan({ cwd, root, file, module, cacheDir, signal });
    const header = {
      name: options.profile ?? plan.name,
      origin: { kind: 'inputs', file: plan.file } as const,
    };
    const choice = { base: plan.dir, include: includesOf(plan, root), exclude: plan.exclude };
    session = new Session({ store, ...choice, purpose: isRecoverable ? header : undefined });
    if (plan.include.length > 0 && !matchesAnything(plan, session)) {
      const globs = plan.include.map((glob) => `"${glob}"`).join(' or ');
      const hint = plan.exclude.length > 0 ? ' and is not excluded' : '';
      throw new UsageError(
        `the include matches nothing: no JavaScript or TypeScript file fits ${globs}${hint}. Globs are relative to this file.`,
        plan.placeOf('include'),
      );
    }
    for (const note of plan.notes) session.builder.notes.add(note);
    // Here, so that instrumenting counts against no input's time limit.
    session.prepare();
    return await work({ plan, header, store, session, cacheDir, showOutput, signal });
  } finally {
    session?.dispose();
    if (module) rmSync(module, { force: true });
  }
}

function matchesAnything({ include, dir }: Plan, session: Session): boolean {
  // Build output and the like are not among a session's files, though they count once they load.
  const holdsMatch = (glob: string): boolean => {
    const folder = resolve(dir, picomatch.scan(glob, { unescape: true }).base);
    if (!statIfThere(folder)?.isDirectory()) return false;
    const real = realpathSync(folder);
    return readdirSync(real, { recursive: true, encoding: 'utf8' }).some((file) =>
      session.includes(join(real, file)),
    );
  };
  return session.files.length > 0 || include.some(holdsMatch);
}

/** An inputs module imports the code beside it, so today's inputs must lie beside the other code. */
function copyInto(root: string, cwd: string, file: string): string {
  const dir = dirname(join(root, relative(cwd, file)));
  const copy = join(dir, `.${process.pid}.${basename(file)}`);
  mkdirSync(dir, { recursive: true });
  copyFileSync(file, copy);
  return copy;
}

/** For an inputs file outside the working directory, "the project" is its own package. */
function includesOf({ include, dir }: Plan, root: string): string[] {
  const fromRoot = relative(root, dir);
  if (include.length > 0 || !(/^\.\.([\\/]|$)/.test(fromRoot) || isAbsolute(fromRoot))) return include;
  for (let folder = dir; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, 'package.json'))) return [folder];
  }
  return [dir];
}

export const NOTHING_RECORDED =
  'Nothing was recorded: no input loaded a profiled file. To profile a test or a package in node_modules, name it in "include".';
