import { readdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { answered } from '../commands';
import { DEFAULT_STORE, PROFILE_EXTENSION } from '../../profile/store';
import type { ProfileLocation } from '../open-profile';
import { vscode } from '../vscode';

export const PROFILES_GLOB = `**/${DEFAULT_STORE}/*${PROFILE_EXTENSION}`;

export interface StoredProfile {
  file: string;
  written: number;
}

export function locationOf(file: string): ProfileLocation {
  return { file: vscode.Uri.file(file).fsPath, root: vscode.Uri.file(dirname(dirname(file))).fsPath };
}

export async function newestFirst(files: string[]): Promise<StoredProfile[]> {
  const stats = await Promise.all(files.map((file) => stat(file).catch(() => undefined)));
  return stats
    .flatMap((found, index) => (found ? { file: files[index], written: found.mtimeMs } : []))
    .sort((a, b) => b.written - a.written);
}

export async function newestProfileIn(root: string): Promise<StoredProfile | undefined> {
  const store = join(root, DEFAULT_STORE);
  const names = await readdir(store).catch(() => []);
  const files = names.filter((name) => name.endsWith(PROFILE_EXTENSION)).map((name) => join(store, name));
  return (await newestFirst(files))[0];
}

export async function workspaceProfiles(): Promise<StoredProfile[]> {
  const uris = await vscode.workspace.findFiles(PROFILES_GLOB, '**/node_modules/**');
  return newestFirst(uris.map(({ fsPath }) => fsPath));
}

/** Where commands about a file run: in its workspace folder, or else beside it. */
export function rootOf(uri: vscode.Uri): string {
  return vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? dirname(uri.fsPath);
}

/** The only workspace folder, or the active file's, or the one that the user picks. */
export async function chooseRoot(): Promise<string> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) throw new Error('Open a folder first.');
  const active = vscode.window.activeTextEditor?.document.uri;
  const known = folders.length === 1 ? folders[0] : active && vscode.workspace.getWorkspaceFolder(active);
  return (known ?? (await answered(vscode.window.showWorkspaceFolderPick()))).uri.fsPath;
}
