/** A mark at each divergence. It sits in the text, since an icon in the gutter would block breakpoints. */
import type { Finding } from '../analyst/findings';
import { debounced, reporting } from '../commands';
import type { OpenProfile } from '../open-profile';
import type { Feature } from '../services';
import { vscode } from '../vscode';

const STRONG = new vscode.ThemeColor('pathSpectra.divergence');
const FAINT = new vscode.ThemeColor('editorCodeLens.foreground');

interface Marks {
  underlines: vscode.Range[];
  labels: vscode.DecorationOptions[];
}

export const divergenceMarks: Feature = ({ profiles }) => {
  const underline = vscode.window.createTextEditorDecorationType({
    borderStyle: 'none none dotted none',
    borderWidth: '2px',
    borderColor: STRONG,
    overviewRulerColor: STRONG,
    overviewRulerLane: vscode.OverviewRulerLane.Center,
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
  const label = vscode.window.createTextEditorDecorationType({
    after: { margin: '0 0 0 2ch', fontStyle: 'italic' },
  });

  const drawIn = reporting(async (editor: vscode.TextEditor) => {
    const profile = profiles.current;
    const marks = profile && (await marksOf(profile, editor.document));
    editor.setDecorations(underline, marks?.underlines ?? []);
    editor.setDecorations(label, marks?.labels ?? []);
  });
  const draw = (): void => vscode.window.visibleTextEditors.forEach(drawIn);
  const drawSoon = debounced(100, draw);
  return [
    underline,
    label,
    profiles.onDidChange(draw),
    vscode.window.onDidChangeVisibleTextEditors(draw),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (profiles.current?.fileOf(document.uri) !== undefined) drawSoon();
    }),
  ];
};

async function marksOf(profile: OpenProfile, document: vscode.TextDocument): Promise<Marks | undefined> {
  const file = profile.fileOf(document.uri);
  if (file === undefined || !profile.findings) return undefined;
  const findings = await profile.ask.findingsIn(file);
  const alignment = (await profile.align(document))!;
  const underlines: vscode.Range[] = [];
  const labels = new Map<number, vscode.DecorationOptions>();
  for (const finding of findings) {
    const range = alignment.intactRange(finding.spot);
    if (!range) continue;
    underlines.push(range);
    if (labels.has(range.start.line)) continue;
    const { end } = document.lineAt(range.start.line).range;
    const isStale = !alignment.intactRange(finding.within);
    const isMain = finding.kind === 'path' && finding.causedBy === undefined && !isStale;
    const contentText = `${isMain ? '◆' : '◇'} ${isStale ? 'stale: ' : ''}${wordsFor(finding, profile.findings.sets[1])}`;
    const after = { contentText, color: isMain ? STRONG : FAINT };
    labels.set(range.start.line, { range: new vscode.Range(end, end), renderOptions: { after } });
  }
  return { underlines, labels: [...labels.values()] };
}

function wordsFor({ kind, evidence }: Finding, set: string): string {
  const what = { path: `${set} parts here`, call: `only ${set} calls this`, rate: `${set} differs` }[kind];
  return `${what}: ${evidence}`;
}
