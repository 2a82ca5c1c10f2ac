import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { project, ROOT } from '../../support';

/** Installs fixtures/VERSIONS/package.json, once for each content, outside the source tree. Returns node_modules. */
export function installedRunners(versions) {
  const manifest = readFileSync(join(ROOT, 'test/hooks/runners/fixtures', versions, 'package.json'));
  const hash = createHash('sha1').update(manifest).digest('hex').slice(0, 12);
  const dir = join(realpathSync(tmpdir()), `path-spectra-runners-${versions}-${hash}`);
  if (!existsSync(dir)) {
    // Built aside, since another test file may be installing the same.
    const aside = mkdtempSync(`${dir}-`);
    writeFileSync(join(aside, 'package.json'), manifest);
    execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'], {
      cwd: aside,
    });
    try {
      renameSync(aside, dir);
    } catch (error) {
      if (!existsSync(dir)) throw error;
      rmSync(aside, { recursive: true });
    }
  }
  return join(dir, 'node_modules');
}

/** A scratch project that has the runners, and this package, in a node_modules of its own. */
export function runnerProject(files, versions = 'current') {
  const dir = project({ 'package.json': {}, ...files });
  const installed = installedRunners(versions);
  mkdirSync(join(dir, 'node_modules'), { recursive: true });
  for (const name of readdirSync(installed))
    symlinkSync(join(installed, name), join(dir, 'node_modules', name));
  symlinkSync(ROOT, join(dir, 'node_modules/path-spectra'));
  return dir;
}

/** The environment of a user's shell: without what our own runner sets, and with the project's commands. */
export function userEnvironment(dir, extra = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(VITEST|NODE_ENV$|TEST$|CI$|npm_)/.test(name),
  );
  const PATH = [join(dir, 'node_modules/.bin'), process.env.PATH].join(delimiter);
  // The runners are links, so what they look up from their own place is not in the project.
  const NODE_PATH = join(dir, 'node_modules');
  return { ...Object.fromEntries(inherited), PATH, NODE_PATH, NO_COLOR: '1', ...extra };
}
