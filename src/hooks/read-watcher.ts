/** Runs in the user's process: tells which files it looks at, so that a changed data file finds its tests. */
// A default import would make every process copy the module.
import fs = require('node:fs');
import { syncBuiltinESMExports } from 'node:module';
import { resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bare, indexOf, trySet } from '../runtime/primordials';
import { whenLoaded } from './builtin-watch';
import { framelessTrap } from './impact/frameless-trap';

type Look = 'read' | 'copy' | 'open' | 'probe' | 'list';

// Streams open their files through `fs.open`.
const LOOKS: Record<string, Look> = {
  readFile: 'read',
  copyFile: 'read',
  cp: 'copy',
  openAsBlob: 'read',
  open: 'open',
  exists: 'probe',
  access: 'probe',
  stat: 'probe',
  lstat: 'probe',
  realpath: 'probe',
  readdir: 'list',
  opendir: 'list',
};
const NAMES = Object.keys(LOOKS);

const { isBuffer } = Buffer;
const isInPackage = (path: string): boolean => indexOf(path, 'node_modules') >= 0;

/**
 * Calls `onRead` with an absolute path, often with the same one again; `fingerprint` says how folders are
 * spelled. Runners crawl whole projects, so listings and existence checks count only while `isOwned()`.
 */
export function watchReads(onRead: (path: string) => void, isOwned: () => boolean): void {
  const note = (look: Look, file: unknown, flags: unknown): void => {
    const isCrawling = look === 'probe' || look === 'list';
    if (isCrawling && !isOwned()) return;
    if (look === 'open' && typeof flags === 'string' && indexOf(flags, 'r') < 0) return;
    if (!file || typeof file === 'number') return;
    try {
      const name = isBuffer(file) ? `${file}` : file;
      // Resolving is the costly part, and most looks are a runner's search for packages.
      if (isCrawling && typeof name === 'string' && isInPackage(name)) return;
      const path = resolve(typeof name === 'string' ? name : fileURLToPath(name as URL));
      if (isCrawling && isInPackage(path)) return;
      onRead(look === 'list' ? path + sep : path);
      if (look === 'copy' || (look === 'list' && (flags as { recursive?: boolean } | undefined)?.recursive))
        onRead(`${path}${sep}**${sep}`);
    } catch {
      // Not a path: the function itself says so, in its own words.
    }
  };

  const looks = new Map<unknown, Look>();
  const lookOf = looks.get.bind(looks);
  const setLook = looks.set.bind(looks);
  const apply = framelessTrap((target, _, args) => note(lookOf(target)!, args[0], args[1]));

  // A proxy keeps the function's name, length and properties, such as the one that `promisify` asks for.
  const watch = (functions: object, name: string, look: Look): void => {
    const original: unknown = (functions as Record<string, unknown>)[name];
    if (typeof original !== 'function') return;
    setLook(original, look);
    trySet(functions, name, new Proxy(original as () => unknown, bare({ apply })));
  };

  for (const name of NAMES) {
    watch(fs, name, LOOKS[name]);
    watch(fs, `${name}Sync`, LOOKS[name]);
  }
  whenLoaded('internal/fs/promises', () => {
    for (let index = 0; index < NAMES.length; index++) watch(fs.promises, NAMES[index], LOOKS[NAMES[index]]);
  });
  for (const realpath of [fs.realpath, fs.realpathSync]) watch(realpath, 'native', 'probe');
  // The runner may have imported these functions by name already, and the tests would get the same ones.
  syncBuiltinESMExports();
}
