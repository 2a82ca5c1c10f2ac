/** Packages the extension, installs it in a real VS Code, and opens some folders there. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startCodeServer } from './code-server';
import { findDesktop, startDesktop } from './desktop';
import { Workbench } from './workbench';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'path-spectra-tests');

const SETTINGS = {
  // Nothing reaches for the network.
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'extensions.ignoreRecommendations': true,
  // The desktop draws what the browser draws.
  'window.dialogStyle': 'custom',
  'window.menuStyle': 'custom',
  'files.simpleDialog.enable': true,
  'files.autoSave': 'off',
  // Less to load and to wait for.
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.reduceMotion': 'on',
  'editor.minimap.enabled': false,
  'editor.scrollBeyondLastLine': false,
  'editor.cursorBlinking': 'solid',
  'git.enabled': false,
  'typescript.tsserver.useSyntaxServer': 'always',
  'security.workspace.trust.startupPrompt': 'never',
  'remote.autoForwardPorts': false,
};

export async function launchVsCode({ roots, extensions = [], askForTrust = false }) {
  // A short name: VS Code puts sockets here, and their paths are limited in length.
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'vs-')));
  execFileSync(process.execPath, ['scripts/package.mjs', '--skip-build', '--out', home], { cwd: ROOT });
  const vsix = readdirSync(home).find((name) => name.endsWith('.vsix'));
  mkdirSync(join(home, 'data/User'), { recursive: true });
  writeFileSync(join(home, 'data/User/settings.json'), JSON.stringify(SETTINGS));
  const workspace = join(home, 'demo.code-workspace');
  writeFileSync(workspace, JSON.stringify({ folders: roots.map((path) => ({ path })) }));

  const options = {
    cache: CACHE,
    home,
    folders: ['--user-data-dir', join(home, 'data'), '--extensions-dir', join(home, 'extensions')],
    extensions: [join(home, vsix), ...extensions],
    workspace,
    askForTrust,
  };
  const desktop = await findDesktop(CACHE);
  const { page, stop } = await (desktop ? startDesktop(desktop, options) : startCodeServer(options));
  const code = new Workbench(page);
  const close = async () => {
    await stop();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };
  await code.ready().catch(async (error) => {
    await close();
    throw error;
  });
  return { code, close };
}
