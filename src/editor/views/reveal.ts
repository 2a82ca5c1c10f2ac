import type { Spot } from '../analyst/spots';
import type { OpenProfile } from '../open-profile';
import { vscode } from '../vscode';

export interface RevealOptions {
  preserveFocus?: boolean;
  /** The working file will do only if nothing has changed in here. Default: the spot itself. */
  within?: Spot;
}

/** Shows a spot in the working file or, if its code has changed since, in the source that the profile holds. */
export async function reveal(profile: OpenProfile, spot: Spot, options: RevealOptions = {}): Promise<void> {
  const { within = spot, preserveFocus } = options;
  const { uri, alignment } = await profile.bestSource(spot.file, (lines) => lines.intactRange(within));
  const range = alignment.range(spot)!;
  const editor = await showBesideReport(uri, { preserveFocus });
  editor.selection = new vscode.Selection(range.start, range.start);
  editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

/** Opens a file in a column that shows text, so that it never covers the report. */
export function showBesideReport(
  uri: vscode.Uri,
  options: vscode.TextDocumentShowOptions = {},
): Thenable<vscode.TextEditor> {
  const { visibleTextEditors, tabGroups } = vscode.window;
  const showing = visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
  const free = [tabGroups.activeTabGroup, ...tabGroups.all].find(
    ({ activeTab }) => !(activeTab?.input instanceof vscode.TabInputWebview),
  );
  const viewColumn = showing?.viewColumn ?? free?.viewColumn ?? vscode.ViewColumn.Beside;
  return vscode.window.showTextDocument(uri, { ...options, viewColumn });
}
