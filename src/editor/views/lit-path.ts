import type { PathAddress } from '../../report/page/protocol';
import type { PathDrawing } from '../analyst/paths';
import type { Spot } from '../analyst/spots';
import { callOf, debounced, reporting, setContext } from '../commands';
import type { OpenProfile } from '../open-profile';
import type { Profiles } from '../profiles';
import { vscode } from '../vscode';
import { reveal } from './reveal';

const color = (id: string): vscode.ThemeColor => new vscode.ThemeColor(id);

interface Lit {
  profile: OpenProfile;
  address: PathAddress;
  drawing: PathDrawing;
  /** Index of the decision that the keys have stepped to; -1 for none. */
  step: number;
}

/** The selected path, drawn into the source. */
export class LitPath implements vscode.Disposable {
  private lit: Lit | undefined;
  private readonly ran = vscode.window.createTextEditorDecorationType({
    backgroundColor: color('pathSpectra.pathBackground'),
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
  private readonly skipped = vscode.window.createTextEditorDecorationType({ opacity: '0.55' });
  private readonly outcomes = vscode.window.createTextEditorDecorationType({
    after: {
      color: color('pathSpectra.outcomeForeground'),
      backgroundColor: color('editor.background'),
      border: '1px solid',
      borderColor: color('pathSpectra.outcomeForeground'),
      margin: '0 2px 0 5px',
      // The API has no other way to round a label or to make it smaller.
      textDecoration: 'none; border-radius: 4px; padding: 0 4px; font-size: 0.85em',
    },
  });
  private readonly currentStep = vscode.window.createTextEditorDecorationType({
    outline: '1px solid',
    outlineColor: color('focusBorder'),
    borderRadius: '2px',
  });
  private readonly status = vscode.window.createStatusBarItem('step', vscode.StatusBarAlignment.Left, -2);
  private readonly disposables: vscode.Disposable[];

  constructor(profiles: Profiles) {
    this.status.name = 'Path Spectra: Selected Path';
    this.status.command = callOf('nextDecision', 'Next Decision');
    const redraw = debounced(100, () => this.draw());
    this.disposables = [
      ...[this.ran, this.skipped, this.outcomes, this.currentStep, this.status],
      profiles.onDidOpen(reporting(() => this.clear())),
      vscode.window.onDidChangeVisibleTextEditors(() => this.lit && redraw()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (this.lit?.profile.fileOf(document.uri) !== undefined) redraw();
      }),
    ];
  }

  /** The path, and where the user stands on it. */
  get selection(): { address: PathAddress; spot: Spot } | undefined {
    if (!this.lit) return undefined;
    const { address, drawing, step } = this.lit;
    return { address, spot: drawing.steps[step]?.spot ?? drawing.name };
  }

  /** Lights a path, and goes to `at`, or else to its function. */
  async show(profile: OpenProfile, address: PathAddress, at?: Spot, preserveFocus = true): Promise<void> {
    const drawing = await profile.ask.drawPath(address);
    const step = drawing.steps.findLastIndex(({ spot }) => JSON.stringify(spot) === JSON.stringify(at));
    this.lit = { profile, address, drawing, step };
    await reveal(profile, at ?? drawing.name, { preserveFocus, within: drawing.whole });
    await this.draw();
  }

  async stepBy(distance: 1 | -1): Promise<void> {
    const { lit } = this;
    const count = lit?.drawing.steps.length;
    if (!lit || !count) return;
    lit.step = (Math.max(lit.step + distance, -1) + count) % count;
    const within = lit.drawing.whole;
    await reveal(lit.profile, lit.drawing.steps[lit.step].spot, { preserveFocus: true, within });
    await this.draw();
  }

  clear(): Promise<void> {
    this.lit = undefined;
    return this.draw();
  }

  dispose(): void {
    for (const disposable of this.disposables) disposable.dispose();
  }

  private async draw(): Promise<void> {
    const { lit } = this;
    const drawn = await Promise.all(
      vscode.window.visibleTextEditors.map((editor) => this.drawIn(editor, lit)),
    );
    if (this.lit !== lit) return;
    const isShown = drawn.includes(true);
    setContext('pathShown', isShown);
    if (!lit || !isShown) return this.status.hide();
    const { steps } = lit.drawing;
    const place = lit.step < 0 ? `Decisions: ${steps.length}` : `Decision ${lit.step + 1} of ${steps.length}`;
    this.status.text = `$(debug-step-over) ${place} · F7 next · Esc hide`;
    this.status.show();
  }

  /** A function that has been edited shows no path: it may not have that path any more. */
  private async drawIn(editor: vscode.TextEditor, lit: Lit | undefined): Promise<boolean> {
    const alignment = await lit?.profile.align(editor.document);
    if (this.lit !== lit) return false;
    const fits = lit && alignment?.file === lit.address.file && alignment.intactRange(lit.drawing.whole);
    const { ran = [], skipped = [], steps = [] } = fits ? lit.drawing : {};
    const rangeOf = (spot: Spot): vscode.Range => alignment!.range(spot)!;
    editor.setDecorations(this.ran, ran.map(rangeOf));
    editor.setDecorations(this.skipped, skipped.map(rangeOf));
    editor.setDecorations(
      this.outcomes,
      steps.map(({ spot, outcome }) => ({
        range: rangeOf(spot),
        renderOptions: { after: { contentText: outcome } },
      })),
    );
    const current = lit && steps[lit.step];
    editor.setDecorations(this.currentStep, current ? [rangeOf(current.spot)] : []);
    return Boolean(fits);
  }
}
