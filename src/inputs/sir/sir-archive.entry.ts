/** A bundle of its own, as few runs unpack anything. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unzipSync } from 'fflate';
import { extract, list } from 'tar';

const MAX_ENTRIES = 100_000;

/** Unpacks a tar (plain or gzipped) or zip archive. All of it is checked before any of it is written. */
export function unpack(archive: string, dir: string, megabytes: number): void {
  const bytes = readFileSync(archive);
  let [entries, total] = [0, 0];
  const admit = (name: string, size: number): true => {
    if (/^([/\\]|\w:)/.test(name) || name.split(/[/\\]/).includes('..')) {
      throw new Error(`its entry "${name}" would be written outside the version's folder`);
    }
    if (++entries > MAX_ENTRIES || (total += size) > megabytes * 2 ** 20) {
      throw new Error(`it unpacks to more than ${megabytes} MB or ${MAX_ENTRIES} files`);
    }
    return true;
  };

  if (bytes.toString('latin1', 0, 2) === 'PK') {
    const files = unzipSync(bytes, { filter: ({ name, originalSize }) => admit(name, originalSize) });
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(name.endsWith('/') ? join(dir, name) : dirname(join(dir, name)), { recursive: true });
      if (!name.endsWith('/')) writeFileSync(join(dir, name), content);
    }
    return;
  }
  const options = { file: archive, sync: true, strict: true } as const;
  list({
    ...options,
    onReadEntry({ path, size, linkpath }) {
      admit(path, size);
      // Links that only lead downwards can't be chained into a way out.
      if (linkpath && (/^([/\\]|\w:)/.test(linkpath) || linkpath.split(/[/\\]/).includes('..'))) {
        throw new Error(`its link "${path}" may lead outside the version's folder`);
      }
    },
  });
  extract({ ...options, cwd: dir, preserveOwner: false });
}
