/** VS Code as code-server, shown in headless Chromium. */
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchChromium, onPath, openPage } from '../browser';

const VERSION = '4.114.0';

function installed(cache) {
  const prefix = join(cache, `code-server-${VERSION}`);
  const stamp = join(prefix, 'installed');
  if (existsSync(stamp)) return prefix;
  const conda = ['micromamba', 'mamba', 'conda'].map(onPath).find(Boolean);
  if (!conda) {
    throw new Error(
      'The editor tests need VS Code. Give them a display and a way to download it (`xvfb-run npm test`), ' +
        'or put micromamba on the PATH, and they will install code-server with it.',
    );
  }
  const channel = ['--override-channels', '-c', 'conda-forge'];
  execFileSync(conda, ['create', '-y', '-q', '-p', prefix, ...channel, `code-server=${VERSION}`]);
  writeFileSync(stamp, '');
  return prefix;
}

function originOf(server) {
  return new Promise((resolve, reject) => {
    let output = '';
    const read = (chunk) => {
      const match = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec((output += chunk));
      if (match) resolve(match[1]);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    server.on('exit', () => reject(new Error(`code-server ended early:\n${output}`)));
  });
}

export async function startCodeServer({ cache, home, folders, extensions, workspace, askForTrust }) {
  const prefix = installed(cache);
  const node = join(prefix, 'bin/node');
  const entry = join(prefix, 'share/code-server/out/node/entry.js');
  const args = [entry, '--config', join(home, 'config.yaml'), ...folders];
  const env = {
    ...process.env,
    PORT: undefined,
    EXTENSIONS_GALLERY: '{}',
    XDG_DATA_HOME: home,
    TMPDIR: home,
  };
  execFileSync(node, [...args, ...extensions.flatMap((vsix) => ['--install-extension', vsix])], { env });

  args.push('--bind-addr', '127.0.0.1:0', '--auth', 'none');
  args.push('--disable-telemetry', '--disable-update-check', '--disable-proxy');
  if (!askForTrust) args.push('--disable-workspace-trust');
  const server = spawn(node, args, { env, detached: true });
  const kill = () => server.exitCode === null && process.kill(-server.pid, 'SIGKILL');
  process.once('exit', kill);
  const [origin, browser] = await Promise.all([originOf(server), launchChromium()]);
  const page = await openPage(browser);
  await page.goto(`${origin}/?${new URLSearchParams({ workspace })}`);
  return {
    page,
    async stop() {
      await browser.close();
      process.off('exit', kill);
      kill();
    },
  };
}
