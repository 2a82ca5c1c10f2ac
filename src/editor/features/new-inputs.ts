/** Starts an inputs file from a function's signature. */
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Signature } from '../analyst/signatures';
import { callOf, command, settings } from '../commands';
import { starterFor } from '../inputs-starter';
import type { Feature, Services } from '../services';
import { showBesideReport } from '../views/reveal';
import { vscode } from '../vscode';

const SOURCES = ['javascript', 'javascriptreact', 'typescript', 'typescriptreact'].map((language) => ({
  language,
  scheme: 'file',
}));
const NO_TARGETS = /\.(inputs|test|spec|config|d)\.\w+$|\/node_modules\//;
const MOST_LENSES = 500;

export const newInputs: Feature = (services) => {
  const earlier = new WeakMap<vscode.TextDocument, vscode.CodeLens[]>();
  return [
    vscode.languages.registerCodeLensProvider(SOURCES, {
      async provideCodeLenses(document) {
        if (!settings(document.uri).get('codeLens')) return [];
        const signatures = await signaturesIn(services, document);
        // Lenses that vanished at each half-typed line would make the text jump.
        if (!signatures) return earlier.get(document);
        const lenses = signatures.slice(0, MOST_LENSES).map((signature) => {
          const { range } = document.lineAt(document.positionAt(signature.start));
          const tooltip = 'Give it inputs that work and inputs that misbehave, and see where they part';
          return new vscode.CodeLens(range, {
            ...callOf('startInputs', 'Profile with Inputs', document.uri, signature),
            tooltip,
          });
        });
        earlier.set(document, lenses);
        return lenses;
      },
    }),
    command('startInputs', startInputs),
  ];
};

export async function signaturesIn(
  { reader }: Services,
  document: vscode.TextDocument,
): Promise<Signature[] | undefined> {
  if (!vscode.languages.match(SOURCES, document) || NO_TARGETS.test(document.uri.path)) return [];
  return reader.signatures(document.getText(), document.fileName);
}

/** A file that exists already is opened as it is. */
export async function startInputs(source: vscode.Uri, signature: Signature): Promise<void> {
  const { name, snippet } = starterFor(basename(source.fsPath), signature);
  const uri = vscode.Uri.joinPath(source, '..', name);
  if (!existsSync(uri.fsPath)) await vscode.workspace.fs.writeFile(uri, new Uint8Array());
  const editor = await showBesideReport(uri, { preview: false });
  if (editor.document.getText() === '') await editor.insertSnippet(new vscode.SnippetString(snippet));
}
