import { webviewHtml } from '../../report/page/html';
import { type HostMessage, isPageMessage, type PageMessage } from '../../report/page/protocol';
import { debounced, execute, reporting } from '../commands';
import type { OpenProfile } from '../open-profile';
import type { Profiles } from '../profiles';
import { vscode } from '../vscode';
import type { LitPath } from './lit-path';
import { reveal } from './reveal';

/** Hosts the report's page, and links it both ways to the source. */
export class ReportPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  /** The profile that the page has been sent. Its messages hold indexes into this one. */
  private shown: OpenProfile | undefined;
  /** The page has loaded before, so that another `ready` means that it has lost its data. */
  private hasLoaded = false;
  /** Counts the reasons to send the profile; only the latest is acted on. */
  private turn = 0;
  private pending: HostMessage | undefined;
  private readonly disposables: vscode.Disposable[];

  constructor(
    private readonly extension: vscode.Uri,
    private readonly profiles: Profiles,
    private readonly litPath: LitPath,
  ) {
    const followCursor = debounced(150, () => this.sendCursor());
    this.disposables = [
      profiles.onDidChange(reporting(() => (profiles.current ? this.sendProfile() : this.panel?.dispose()))),
      vscode.window.onDidChangeTextEditorSelection(({ kind }) => {
        const { Keyboard, Mouse } = vscode.TextEditorSelectionChangeKind;
        if (this.panel?.visible && (kind === Keyboard || kind === Mouse)) followCursor();
      }),
    ];
  }

  show({ section, preserveFocus = true }: { section?: string; preserveFocus?: boolean } = {}): void {
    const profile = this.profiles.require();
    if (this.panel) {
      const { viewColumn } = this.panel;
      const wouldHideSource = vscode.window.visibleTextEditors.some(
        (editor) => editor.viewColumn === viewColumn && profile.fileOf(editor.document.uri) !== undefined,
      );
      const { One, Two } = vscode.ViewColumn;
      this.panel.reveal(wouldHideSource ? (viewColumn === One ? Two : One) : undefined, preserveFocus);
    } else {
      this.panel = this.create(preserveFocus);
      // VS Code keeps the message until the page has loaded, so the data travels meanwhile.
      void reporting(() => this.sendProfile())();
    }
    if (section) this.tell({ type: 'showSection', section });
  }

  /** Passes a message on, once the page has its data. Does nothing while the report is closed. */
  tell(message: HostMessage): void {
    if (this.shown) void this.panel?.webview.postMessage(message);
    else if (this.panel) this.pending = message;
  }

  dispose(): void {
    this.panel?.dispose();
    for (const disposable of this.disposables) disposable.dispose();
  }

  private create(preserveFocus: boolean): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      'pathSpectra.report',
      'Path Spectra Report',
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus },
      { enableScripts: true, localResourceRoots: [], retainContextWhenHidden: true },
    );
    const { webview } = panel;
    panel.iconPath = vscode.Uri.joinPath(this.extension, 'media/icon.png');
    webview.onDidReceiveMessage(reporting((message: unknown) => isPageMessage(message) && this.act(message)));
    webview.html = webviewHtml();
    panel.onDidDispose(() => {
      this.panel = this.shown = this.pending = undefined;
      this.hasLoaded = false;
      this.turn++;
    });
    return panel;
  }

  private async act(message: PageMessage): Promise<unknown> {
    if (message.type === 'ready') {
      if (this.hasLoaded) return this.sendProfile();
      this.hasLoaded = true;
      return undefined;
    }
    const profile = this.shown;
    if (!profile) return undefined;
    switch (message.type) {
      case 'openSource':
        return reveal(profile, await profile.ask.spot(message.file, message), { preserveFocus: true });
      case 'selectPath':
        return this.litPath.show(profile, message);
      case 'compareSets':
        return this.profiles.compare([message.a, message.b]);
      case 'debugInput': {
        const { input, file, line } = message;
        return execute('debugInput', {
          input: await profile.ask.input(input),
          stop: await profile.ask.lineSpot(file, line),
        });
      }
    }
  }

  private async sendProfile(): Promise<void> {
    const profile = this.profiles.current;
    const turn = ++this.turn;
    this.shown = undefined;
    if (!profile || profile.isComparing || !this.panel) return;
    const data = await profile.ask.report();
    if (turn !== this.turn) return;
    void this.panel!.webview.postMessage({ type: 'show', ...data } satisfies HostMessage);
    this.shown = profile;
    if (this.pending) this.tell(this.pending);
    this.pending = undefined;
  }

  private async sendCursor(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const profile = this.shown;
    if (!editor || !profile) return;
    const alignment = await profile.align(editor.document);
    const point = alignment?.profiledPoint(editor.selection.active);
    if (!alignment || !point) return;
    this.tell({
      type: 'cursor',
      file: alignment.file,
      offset: await profile.ask.offset(alignment.file, point),
    });
  }
}
