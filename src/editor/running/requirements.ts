/** What must hold before any of the user's code runs. */
import { execFile } from 'node:child_process';
import { delimiter, dirname, isAbsolute } from 'node:path';
import { promisify } from 'node:util';
import { commandId, Refusal, settings } from '../commands';
import { vscode } from '../vscode';

const OLDEST_NODE = '20.19';

export interface UserNode {
  executable: string;
  /** With that Node first on the PATH, for the commands that it runs. */
  env: NodeJS.ProcessEnv;
}

export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  throw new Refusal('Path Spectra runs your code, so it needs a trusted workspace.', {
    'Manage Workspace Trust': () => vscode.commands.executeCommand('workbench.trust.manage'),
  });
}

/** The only way to a Node executable, so that nothing runs in an untrusted workspace. */
export async function requireNode(cwd: string): Promise<UserNode> {
  requireTrust();
  const executable = settings(vscode.Uri.file(cwd)).get<string>('nodePath') || 'node';
  const env: NodeJS.ProcessEnv = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  if (isAbsolute(executable)) {
    const name = Object.keys(env).find((key) => key.toUpperCase() === 'PATH') ?? 'PATH';
    env[name] = dirname(executable) + delimiter + env[name];
  }
  const version = await promisify(execFile)(executable, ['--version'], { cwd, env }).then(
    ({ stdout }) => stdout.trim().slice(1),
    () => undefined,
  );
  if (version && version.localeCompare(OLDEST_NODE, 'en', { numeric: true }) >= 0) return { executable, env };

  const missing = executable === 'node' ? 'there is none on the PATH' : `there is none at ${executable}`;
  const problem = version ? `found ${version}` : missing;
  throw new Refusal(
    `Path Spectra needs Node.js ${OLDEST_NODE} or later to run your code, but ${problem}. Install it, or give its path in the settings.`,
    {
      'Open Settings': () =>
        vscode.commands.executeCommand('workbench.action.openSettings', commandId('nodePath')),
    },
  );
}
