/** Versions that are not in the object itself, but named by a `link` file, or by `giturl` and `gitcommit`. */
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { isFile } from '../../common/files';
import { loadBundle } from '../../common/load-bundle';
import { messageOf, UsageError } from '../../common/usage-error';
import type { Store } from '../../profile/store';
import type { SirObject, Version } from './object';
import type * as Archive from './sir-archive.entry';

const MAX_MEGABYTES = 512;
const DOWNLOAD_MS = 10 * 60_000;
const POINTERS = /^(link|giturl|gitcommit|readme.*|\..*)$/i;

interface Address {
  url: string;
  /** For a repository. */
  commit?: string;
}

export interface DownloadOptions {
  download?: boolean;
  signal?: AbortSignal;
}

/** The folder with a version's code: its own, or a download, which the store keeps for later runs. */
export async function codeOf(
  version: Version,
  object: SirObject,
  store: Store,
  options: DownloadOptions,
): Promise<string> {
  const addresses = addressesOf(version, object);
  if (!addresses) return version.dir;
  const file = object.shown(version.dir);
  const key = createHash('sha256')
    .update(JSON.stringify([version.dir, addresses]))
    .digest('hex')
    .slice(0, 12);
  const kept = join(store.dir, 'sir', `${version.name}-${key}`);
  if (existsSync(kept)) return kept;
  if (!options.download) {
    throw new UsageError(
      'this version has only the address of its code. Add --download to fetch and run it.',
      { file },
    );
  }
  const signal = (): AbortSignal =>
    AbortSignal.any([AbortSignal.timeout(DOWNLOAD_MS), ...(options.signal ? [options.signal] : [])]);
  const failures: string[] = [];
  for (const { url, commit } of addresses) {
    const draft = mkdtempSync(join(store.folder('sir'), 'draft-'));
    try {
      renameSync(
        await (commit
          ? clone(url, commit, version.dir, draft, signal())
          : fetchArchive(url, draft, signal())),
        kept,
      );
      return kept;
    } catch (error) {
      options.signal?.throwIfAborted();
      const { stderr, cause } = error as { stderr?: string; cause?: unknown };
      failures.push(
        `  ${url}: ${stderr?.trim().split('\n')[0] || messageOf(cause ?? error)}`.replace(
          /\/\/[^/@\s]+@/g,
          '//',
        ),
      );
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  }
  throw new UsageError(['none of its addresses gave the code:', ...failures].join('\n'), { file });
}

/** Undefined for a version that holds its code. */
function addressesOf({ dir }: Version, object: SirObject): Address[] | undefined {
  const has = (name: string): boolean => isFile(join(dir, name));
  if (!['link', 'giturl', 'gitcommit'].some(has) || !readdirSync(dir).every((name) => POINTERS.test(name)))
    return undefined;
  const entries = (name: string): string[] => {
    const file = object.shown(join(dir, name));
    const lines = object.readLines(join(dir, name)).map((line) => line.trim());
    const filled = lines.filter((line) => line && !line.startsWith('#'));
    if (filled.length === 0) throw new UsageError('this file is empty.', { file });
    const odd =
      name === 'gitcommit' && filled.find((line, index) => index > 0 || !/^[\da-f]{4,64}$/i.test(line));
    if (odd)
      throw new UsageError('this should be one commit id, in hexadecimal.', {
        file,
        line: lines.lastIndexOf(odd) + 1,
      });
    return filled;
  };
  const archives = has('link') ? entries('link').map((url) => ({ url })) : [];
  if (!has('giturl') && !has('gitcommit')) return archives;
  const [commit] = entries('gitcommit');
  return [...archives, ...entries('giturl').map((url) => ({ url, commit }))];
}

async function fetchArchive(url: string, draft: string, signal: AbortSignal): Promise<string> {
  const [archive, dir] = [join(draft, 'archive'), join(draft, 'code')];
  mkdirSync(dir);
  const { unpack } = loadBundle<typeof Archive>('sir-archive.cjs');
  if (url.startsWith('file:')) unpack(fileURLToPath(url), dir, MAX_MEGABYTES);
  else {
    const response = await fetch(url, { signal });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    await writeFile(archive, limited(response.body!));
    unpack(archive, dir, MAX_MEGABYTES);
  }
  // Archives of repositories wrap everything in one folder.
  const [first, ...others] = readdirSync(dir);
  if (!first) throw new Error('the archive is empty');
  return others.length === 0 && statSync(join(dir, first)).isDirectory() ? join(dir, first) : dir;
}

async function* limited(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of body) {
    if ((size += chunk.length) > MAX_MEGABYTES * 2 ** 20)
      throw new Error(`it is larger than ${MAX_MEGABYTES} MB`);
    yield chunk;
  }
}

async function clone(
  url: string,
  commit: string,
  from: string,
  draft: string,
  signal: AbortSignal,
): Promise<string> {
  const dir = join(draft, 'code');
  // Without a hook's GIT_DIR and the like, which would point these commands at the user's own repository.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE)$/.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    GIT_TERMINAL_PROMPT: '0',
    GIT_ALLOW_PROTOCOL: 'file:git:http:https:ssh',
  };
  const git = (cwd: string, ...args: string[]): Promise<unknown> =>
    promisify(execFile)('git', args, { cwd, env, signal });
  await git(from, 'clone', '--quiet', '--no-checkout', '--', url, dir);
  await git(dir, 'checkout', '--quiet', '--detach', `${commit}^{commit}`);
  rmSync(join(dir, '.git'), { recursive: true });
  return dir;
}
