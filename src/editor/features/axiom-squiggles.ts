/** Checks an axiom file together with its signatures, aliases and vectors, as they are typed. */
import { readFile } from 'node:fs/promises';
import { AXIOM_FILE_KINDS, type AxiomFileKind, type AxiomProblem } from '../../inputs/axioms/problems';
import { debounced } from '../commands';
import type { Feature } from '../services';
import { vscode } from '../vscode';

export const AXIOM_DOCUMENTS = { language: 'axioms', scheme: 'file' };

export function siblingOf(uri: vscode.Uri, kind: AxiomFileKind): vscode.Uri {
  return uri.with({ path: uri.path.replace(/\.\w+$/, `.${kind}`) });
}

export const axiomSquiggles: Feature = ({ reader }) => {
  const diagnostics = vscode.languages.createDiagnosticCollection('Path Spectra axioms');
  const isAxioms = (document: vscode.TextDocument): boolean =>
    vscode.languages.match(AXIOM_DOCUMENTS, document) > 0;
  const checkOpenFiles = debounced(250, async () => {
    const entries: [vscode.Uri, vscode.Diagnostic[]][] = [];
    const open = vscode.workspace.textDocuments.filter(isAxioms).map(({ uri }) => siblingOf(uri, 'axioms'));
    for (const uri of new Map(open.map((uri) => [uri.path, uri])).values()) {
      const texts = await Promise.all(
        AXIOM_FILE_KINDS.map(async (kind) => [kind, await textOf(siblingOf(uri, kind))] as const),
      );
      // Other tools have files that end in .aliases or .vectors.
      if (texts[0][1] === undefined) continue;
      const problems = await reader.axiomProblems(Object.fromEntries(texts));
      for (const problem of problems) entries.push([siblingOf(uri, problem.kind), [diagnosticOf(problem)]]);
    }
    diagnostics.clear();
    diagnostics.set(entries);
  });
  const noteChange = (document: vscode.TextDocument): void => void (isAxioms(document) && checkOpenFiles());
  vscode.workspace.textDocuments.forEach(noteChange);
  return [
    diagnostics,
    vscode.workspace.onDidOpenTextDocument(noteChange),
    vscode.workspace.onDidCloseTextDocument(noteChange),
    vscode.workspace.onDidChangeTextDocument(({ document }) => noteChange(document)),
  ];
};

async function textOf({ fsPath }: vscode.Uri): Promise<string | undefined> {
  const open = vscode.workspace.textDocuments.find(
    ({ uri }) => uri.scheme === 'file' && uri.fsPath === fsPath,
  );
  return open?.getText() ?? readFile(fsPath, 'utf8').catch(() => undefined);
}

function diagnosticOf({ line, column, endLine, endColumn, message }: AxiomProblem): vscode.Diagnostic {
  const range = new vscode.Range(line - 1, column - 1, endLine - 1, endColumn - 1);
  return Object.assign(new vscode.Diagnostic(range, message), { source: 'Path Spectra' });
}
