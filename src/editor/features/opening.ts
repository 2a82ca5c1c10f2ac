/** Profiles that were made elsewhere: in a terminal, or in CI. */
import { basename } from 'node:path';
import { PROFILE_EXTENSION } from '../../profile/store';
import { answered, command, debounced, plain, reporting } from '../commands';
import { type ProfileLocation, STORED_SCHEME } from '../open-profile';
import { chooseRoot, locationOf, newestFirst, PROFILES_GLOB, workspaceProfiles } from '../running/stores';
import type { Feature } from '../services';
import { present } from '../views/present';
import { vscode } from '../vscode';

export const opening: Feature = (services) => {
  const { profiles, runner } = services;
  const watcher = vscode.workspace.createFileSystemWatcher(PROFILES_GLOB);
  const written = new Set<string>();
  const openWritten = debounced(200, async () => {
    const [newest] = await newestFirst([...written]);
    written.clear();
    if (newest) await profiles.open(locationOf(newest.file));
  });
  const noteWritten = ({ fsPath }: vscode.Uri): void => {
    // Our own runs open their profiles themselves.
    if (runner.isBusy) return;
    written.add(fsPath);
    openWritten();
  };
  void reporting(async () => {
    const [newest] = await workspaceProfiles();
    if (newest && !profiles.current && !runner.isBusy) await profiles.open(locationOf(newest.file));
  })();

  return [
    watcher,
    watcher.onDidCreate(noteWritten),
    watcher.onDidChange(noteWritten),
    vscode.workspace.registerTextDocumentContentProvider(STORED_SCHEME, {
      provideTextDocumentContent(uri) {
        const file = profiles.current?.fileOf(uri);
        return file === undefined
          ? '// The profile that held this source has been closed.'
          : profiles.current!.ask.source(file);
      },
    }),
    command('openProfile', async (uri?: unknown) => {
      await profiles.open(uri instanceof vscode.Uri ? await foreignLocation(uri) : await chooseProfile());
      await present(services);
    }),
    command('closeProfile', () => profiles.close()),
  ];
};

async function foreignLocation(uri: vscode.Uri): Promise<ProfileLocation> {
  const folder = vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath;
  const root =
    folder ?? (vscode.workspace.workspaceFolders?.length ? await chooseRoot() : locationOf(uri.fsPath).root);
  return { file: uri.fsPath, root, foreign: true };
}

async function chooseProfile(): Promise<ProfileLocation> {
  const stored = (await workspaceProfiles()).map(({ file, written }) => ({
    file,
    label: plain(basename(file, PROFILE_EXTENSION)),
    description: `${plain(basename(locationOf(file).root))} · ${new Date(written).toLocaleString()}`,
  }));
  const browse = { file: undefined, label: 'Browse…', description: 'a profile from CI or another machine' };
  const { file } =
    stored.length === 0
      ? browse
      : await answered(vscode.window.showQuickPick([...stored, browse], { title: 'Open Profile' }));
  if (file) return locationOf(file);
  const filters = { 'Path Spectra profiles': [PROFILE_EXTENSION.slice(1)] };
  const [uri] = await answered(vscode.window.showOpenDialog({ title: 'Open Profile', filters }));
  return foreignLocation(uri);
}
