/** Choosing what to run: an inputs file, or the project's tests. */
import { basename, dirname } from 'node:path';
import { answered, plain, settings } from '../commands';
import { vscode } from '../vscode';
import { fileArgument } from './jobs';
import { requireTrust } from './requirements';
import { chooseRoot, rootOf } from './stores';
import { asScript, findTestCommand } from './test-command';

export const INPUTS_GLOB = '**/*.inputs.{json,ts,js,mts,mjs,cts,cjs}';

export interface Target {
  cwd: string;
  name: string;
  /** The end of a command line: `FILE`, or `-- COMMAND...`. */
  args: string[];
}

function fileTarget(uri: vscode.Uri): Target {
  return { cwd: rootOf(uri), name: basename(uri.fsPath), args: [fileArgument(rootOf(uri), uri.fsPath)] };
}

/** For commands that take either, and perhaps a script too. */
export async function chooseTarget(title: string, given: unknown, script?: vscode.Uri): Promise<Target> {
  const pick = async (): Promise<vscode.Uri | undefined> => {
    const items = [
      ...(script ? [{ uri: script, label: `Run ${plain(basename(script.fsPath))}` }] : []),
      ...(await inputsFileItems()),
      { uri: undefined, label: "The project's tests" },
    ];
    return (await answered(vscode.window.showQuickPick(items, { title }))).uri;
  };
  const uri = givenInputsFile(given) ?? (await pick());
  return uri ? fileTarget(uri) : chooseTests();
}

/** The inputs file that a menu or a lens names, or else the active one. */
export function givenInputsFile(given: unknown): vscode.Uri | undefined {
  const uri = given instanceof vscode.Uri ? given : vscode.window.activeTextEditor?.document.uri;
  return uri?.scheme === 'file' && /\.inputs\.(json|[cm]?[jt]s)$/.test(uri.path) ? uri : undefined;
}

export async function inputsFileItems(): Promise<(vscode.QuickPickItem & { uri: vscode.Uri })[]> {
  const uris = await vscode.workspace.findFiles(INPUTS_GLOB, '**/node_modules/**');
  return uris
    .map((uri) => ({
      uri,
      label: plain(basename(uri.fsPath)),
      description: plain(vscode.workspace.asRelativePath(uri)),
    }))
    .sort((a, b) => a.description.localeCompare(b.description));
}

/** The tests of the active file's package, or else of its workspace folder. */
export async function chooseTests(): Promise<Target> {
  requireTrust();
  const root = await chooseRoot();
  const target = (cwd: string, words: string[]): Target => ({
    cwd,
    name: 'the tests',
    args: ['--', ...words],
  });
  const configured = settings(vscode.Uri.file(root)).get<string>('testCommand');
  if (configured) return target(root, asScript(configured));
  for (const cwd of foldersUpTo(root)) {
    const words = findTestCommand(cwd);
    if (words) return target(cwd, words);
  }
  const prompt =
    'package.json names no tests. Which command runs them? (The setting "Test Command" keeps it.)';
  const line = await answered(vscode.window.showInputBox({ prompt, value: 'node --test' }));
  return target(root, asScript(line));
}

function foldersUpTo(root: string): string[] {
  const uri = vscode.window.activeTextEditor?.document.uri;
  if (!uri || vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath !== root) return [root];
  const folders: string[] = [];
  for (let folder = dirname(uri.fsPath); folder.length > root.length; folder = dirname(folder))
    folders.push(folder);
  return [...folders.filter((folder) => !folder.includes('node_modules')), root];
}
