/** Repeats the run behind the profile on show: on request, or at each save. */
import { isAbsolute, relative } from 'node:path';
import { messageOf } from '../../common/usage-error';
import { command, debounced, plain, settings } from '../commands';
import { confirmOrigin, needsConfirming, repeatJob } from '../running/jobs';
import type { Feature } from '../services';
import { vscode } from '../vscode';

const ON_SAVE = 'profileOnSave';
const AFFECTS_A_RUN = /\.([cm]?[jt]sx?|jsonc?|csv)$/;

export const profileAgain: Feature = ({ context, profiles, runner }) => {
  const state = context.workspaceState;
  const repeatQuietly = debounced(300, async () => {
    const profile = profiles.current;
    if (!profile || runner.isBusyOnRequest) return;
    try {
      if (needsConfirming(state, profile))
        throw new Error('run "Profile Again" once, to confirm its command');
      await runner.record({ ...(await repeatJob(state, profile)), quiet: true });
    } catch (error) {
      // Half-finished code gets saved all the time; that deserves no notification.
      if (error instanceof vscode.CancellationError) return;
      vscode.window.setStatusBarMessage(
        `$(warning) Not profiled: ${plain(messageOf(error).split('\n')[0])}`,
        10_000,
      );
    }
  });
  const setOnSave = async (isOn: boolean): Promise<void> => {
    if (isOn && profiles.current) await confirmOrigin(state, profiles.current);
    await settings().update(ON_SAVE, isOn, vscode.workspace.workspaceFolders === undefined);
    vscode.window.setStatusBarMessage(`Profile on save is ${isOn ? 'on' : 'off'}`, 4000);
  };
  return [
    command('profileAgain', async () => runner.record(await repeatJob(state, profiles.require()))),
    command('toggleProfileOnSave', () => setOnSave(!settings().get(ON_SAVE))),
    command('stopProfileOnSave', () => setOnSave(false)),
    command('cancel', () => runner.cancel()),
    command('showOutput', () => runner.output.show(true)),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => {
      const profile = profiles.current;
      if (!profile || profile.summary.origin.kind === 'other' || profile.location.foreign) return;
      const path = relative(profile.location.root, uri.fsPath);
      const isInProject = !path.startsWith('..') && !isAbsolute(path) && AFFECTS_A_RUN.test(path);
      if (isInProject && vscode.workspace.isTrusted && settings().get(ON_SAVE)) repeatQuietly();
    }),
  ];
};
