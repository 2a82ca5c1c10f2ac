/** Desktop VS Code, fetched by @vscode/test-electron. */
import { execFileSync } from 'node:child_process';
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { _electron } from 'playwright-core';

const VERSION = '1.114.0';

/** The executable, or undefined where there is no display or no way to download it. */
export async function findDesktop(cache) {
  if (process.platform === 'linux' && !process.env.DISPLAY) return undefined;
  try {
    return await downloadAndUnzipVSCode({ version: VERSION, cachePath: cache, timeout: 10_000 });
  } catch (error) {
    console.warn(`VS Code can't be downloaded, so code-server is used: ${error.message}`);
    return undefined;
  }
}

export async function startDesktop(executablePath, { folders, extensions, workspace, askForTrust }) {
  const shell = process.platform === 'win32';
  const install = [...folders, ...extensions.flatMap((vsix) => ['--install-extension', vsix])];
  const [cli, ...words] = [resolveCliPathFromVSCodeExecutablePath(executablePath), ...install].map((word) =>
    shell ? `"${word}"` : word,
  );
  execFileSync(cli, words, { shell });

  const args = [...folders, '--no-sandbox', '--disable-updates', '--skip-welcome', '--skip-release-notes'];
  if (!askForTrust) args.push('--disable-workspace-trust');
  // Set inside VS Code's own terminal; it would start the editor as a bare Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const app = await _electron.launch({ executablePath, args: [...args, workspace], env });
  const page = await app.firstWindow();
  await page.setViewportSize({ width: 1400, height: 900 });
  return { page, stop: () => app.close() };
}
