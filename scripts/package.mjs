// Writes the extension as a .vsix: for this platform, or for the targets named (`all` for every one).
// Each is put together in a scratch folder with its own platform's binaries.
import { execFileSync, execSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { createVSIX } from '@vscode/vsce';

const TARGETS = ['linux', 'alpine', 'darwin', 'win32'].flatMap((os) => [`${os}-x64`, `${os}-arm64`]);
const LIBC = { linux: 'glibc', alpine: 'musl' };

function thisTarget() {
  const isAlpine = process.platform === 'linux' && !process.report.getReport().header.glibcVersionRuntime;
  return `${isAlpine ? 'alpine' : process.platform}-${process.arch}`;
}

function installRuntime(stage, target) {
  const [os, cpu] = target.split('-');
  const platform = `--cpu=${cpu} ${LIBC[os] ? `--os=linux --libc=${LIBC[os]}` : `--os=${os}`}`;
  execSync(`npm ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund ${platform}`, {
    cwd: stage,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}

async function packageFor(target, out) {
  const { files, ...manifest } = JSON.parse(readFileSync('package.json', 'utf8'));
  const stage = mkdtempSync(join(tmpdir(), 'path-spectra-vsix-'));
  try {
    const extras = ['package-lock.json', '.vscodeignore', 'README.md', 'LICENSE'];
    for (const name of [...files, ...extras].filter(existsSync)) {
      cpSync(name, join(stage, name), { recursive: true });
    }
    // Without `files`, which vsce refuses beside a .vscodeignore, and without the checkout's scripts.
    writeFileSync(join(stage, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }, null, 2));
    installRuntime(stage, target);
    const packagePath = resolve(out, `${manifest.name}-${target}-${manifest.version}.vsix`);
    await createVSIX({
      cwd: stage,
      packagePath,
      target,
      useYarn: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
      skipLicense: !existsSync('LICENSE'),
    });
    return packagePath;
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { out: { type: 'string', default: '.' }, 'skip-build': { type: 'boolean' } },
});
const named = positionals.flatMap((name) => (name === 'all' ? TARGETS : name));
const targets = named.length > 0 ? named : [thisTarget()];
const unknown = targets.find((target) => !TARGETS.includes(target));
if (unknown) {
  console.error(`There is no target "${unknown}". There are: ${TARGETS.join(', ')}, all.`);
  process.exit(2);
}

if (!values['skip-build']) execFileSync(process.execPath, ['scripts/build.mjs'], { stdio: 'inherit' });
for (const target of targets) {
  const file = await packageFor(target, values.out);
  console.log(`Install it with: code --install-extension ${relative('.', file)}`);
}
