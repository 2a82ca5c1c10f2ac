/** "Profile with Inputs". */
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { answered, callOf, command, execute, plain, Refusal } from '../commands';
import { inputsJob } from '../running/jobs';
import { rootOf } from '../running/stores';
import { givenInputsFile, INPUTS_GLOB, inputsFileItems } from '../running/targets';
import type { Feature, Services } from '../services';
import { present } from '../views/present';
import { showBesideReport } from '../views/reveal';
import { vscode } from '../vscode';
import { signaturesIn, startInputs } from './new-inputs';

const EXAMPLE = 'examples/year-2000/year-2000.inputs.json';

export const profileInputs: Feature = (services) => [
  vscode.languages.registerCodeLensProvider(
    { scheme: 'file', pattern: INPUTS_GLOB },
    {
      provideCodeLenses: ({ uri }) => [
        new vscode.CodeLens(
          new vscode.Range(0, 0, 0, 0),
          callOf('profileWithInputs', '$(play)\u00a0Profile these inputs', uri),
        ),
      ],
    },
  ),
  command('profileWithInputs', async (given?: unknown) => {
    const uri = givenInputsFile(given) ?? (await chooseOrStart(services));
    if (uri) await profileFile(services, uri);
  }),
  command('openExample', async () => {
    // A copy, so that the user can edit it, and its profile stays out of the installed extension.
    const { extensionPath, globalStorageUri } = services.context;
    for (const folder of ['schemas', join(EXAMPLE, '..')]) {
      await cp(join(extensionPath, folder), join(globalStorageUri.fsPath, folder), {
        recursive: true,
        force: false,
      });
    }
    const uri = vscode.Uri.file(join(globalStorageUri.fsPath, EXAMPLE));
    await showBesideReport(uri, { preview: false });
    await profileFile(services, uri);
  }),
];

async function profileFile(services: Services, uri: vscode.Uri): Promise<void> {
  await services.runner.record(inputsJob(rootOf(uri), uri.fsPath));
  await present(services);
}

/** Undefined when the user starts a new file instead. */
async function chooseOrStart(services: Services): Promise<vscode.Uri | undefined> {
  const editor = vscode.window.activeTextEditor;
  const signatures = (editor && (await signaturesIn(services, editor.document))) ?? [];
  const cursor = editor?.document.offsetAt(editor.selection.active) ?? 0;
  const atCursor = signatures.filter(({ start, end }) => start <= cursor && cursor <= end);
  const starters = (atCursor.length > 0 ? atCursor : signatures).map((signature) => ({
    signature,
    label: `$(add) New inputs file for ${plain(signature.name)}`,
  }));
  const files = await inputsFileItems();
  const items = atCursor.length > 0 ? [...starters, ...files] : [...files, ...starters];
  if (items.length === 0) {
    const message =
      'There is no inputs file yet. Put the cursor in an exported function and run this command again.';
    throw new Refusal(message, { 'Try the Example': () => execute('openExample') });
  }
  const options = { title: 'Profile with Inputs', matchOnDescription: true };
  const choice = await answered(vscode.window.showQuickPick(items, options));
  if ('uri' in choice) return choice.uri;
  await startInputs(editor!.document.uri, choice.signature);
  return undefined;
}
