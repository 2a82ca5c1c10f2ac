/** A scratch copy of a git revision. The repository, its index and its list of worktrees stay as they are. */
import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { UsageError } from '../../common/usage-error';

export function commitOf(cwd: string, revision: string): string {
  return git(
    topOf(cwd),
    ['rev-parse', '--verify', '--end-of-options', `${revision}^{commit}`],
    `"${revision}" is no git revision here`,
  );
}

function topOf(cwd: string): string {
  return realpathSync(git(cwd, ['rev-parse', '--show-toplevel'], '--base needs a git repository'));
}

/** Gives `use` the copy of `cwd`, with today's version of the `current` files, and today's packages. */
export async function withCheckout<T>(
  cwd: string,
  commit: string,
  current: Iterable<string>,
  use: (root: string) => Promise<T>,
): Promise<T> {
  const top = topOf(cwd);
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'path-spectra-base-')));
  try {
    const copy = join(scratch, 'tree');
    const copyOf = (path: string): string | undefined => {
      const inside = relative(top, path);
      return inside.startsWith('..') || isAbsolute(inside) ? undefined : join(copy, inside);
    };
    const env = { GIT_INDEX_FILE: join(scratch, 'index') };
    git(top, ['read-tree', commit], `can't read ${commit}`, env);
    git(top, ['checkout-index', '--all', `--prefix=${copy}/`], `can't check out ${commit}`, env);

    const here = realpathSync(cwd);
    mkdirSync(copyOf(here)!, { recursive: true });
    for (const path of current) {
      const [from, to] = [resolve(here, path), copyOf(resolve(here, path))];
      if (!to || !existsSync(from)) continue;
      // Were it a link, copying would write through it.
      rmSync(to, { force: true });
      cpSync(from, to, { dereference: true });
    }
    for (let folder = here; copyOf(folder); folder = dirname(folder)) {
      linkPackages(join(folder, 'node_modules'), copyOf);
      if (folder === top) break;
    }
    return await use(copyOf(here)!);
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Links each package by itself, so that a linked workspace leads to its copy and caches stay apart. */
function linkPackages(folder: string, copyOf: (path: string) => string | undefined): void {
  const copy = copyOf(folder)!;
  if (!existsSync(folder) || lstatSync(copy, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  mkdirSync(copy, { recursive: true });
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    if (/^\.(cache|vite)/.test(name) || !existsSync(path)) continue;
    if (name.startsWith('@')) linkPackages(path, copyOf);
    else if (!lstatSync(join(copy, name), { throwIfNoEntry: false })) {
      const real = realpathSync(path);
      symlinkSync((!real.includes('node_modules') && copyOf(real)) || real, join(copy, name), 'junction');
    }
  }
}

function git(cwd: string, args: string[], problem: string, env: NodeJS.ProcessEnv = {}): string {
  const { status, stdout, stderr, error } = spawnSync('git', args, {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, ...env },
  });
  if (status !== 0)
    throw new UsageError(`${problem}: ${error ? `git can't be run (${error.message})` : stderr.trim()}`);
  return stdout.trim();
}
