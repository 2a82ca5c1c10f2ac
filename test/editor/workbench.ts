/** What a person does in VS Code's window, by clicks and keys. Every step waits for its effect. */
export const PATIENCE = Number(process.env.EDITOR_PATIENCE ?? 60_000);

export class Workbench {
  constructor(readonly page) {
    page.setDefaultTimeout(PATIENCE);
  }

  ready() {
    return this.page.locator('.explorer-folders-view').waitFor();
  }

  get quickInput() {
    return this.page.locator('.quick-input-widget input[type=text]');
  }

  quickRow(label) {
    const name = this.page.locator('.label-name').getByText(label, { exact: true });
    return this.page.locator('.quick-input-list .monaco-list-row:visible').filter({ has: name }).first();
  }

  /** Lists fill in late, while extensions start and files are found, so this types again until the row shows. */
  async #choose(typed, label) {
    for (const deadline = Date.now() + PATIENCE; ;) {
      try {
        await this.page.locator('.part.statusbar').focus();
        await this.page.keyboard.press('F1');
        await this.quickInput.fill(typed, { timeout: PATIENCE / 6 });
        await this.quickRow(label).waitFor({ timeout: PATIENCE / 12 });
        break;
      } catch (error) {
        if (Date.now() > deadline) throw error;
        await this.page.keyboard.press('Escape');
      }
    }
    await this.quickRow(label).click();
  }

  command(title) {
    return this.#choose(`>${title}`, title);
  }

  async open(file) {
    const name = file.split(/[\\/]/).at(-1);
    await this.#choose(file, name);
    await this.editor(name).locator('.view-line').first().waitFor();
  }

  editor(name) {
    return this.page.locator(`.editor-instance .monaco-editor[data-uri$="/${name}"]:visible`).first();
  }

  line(name, text) {
    return this.editor(name).locator('.view-line', { hasText: text }).first();
  }

  lens(text) {
    return this.page.locator('.codelens-decoration:visible > *', { hasText: text }).first();
  }

  /** VS Code first shows a file's lenses from memory, as plain text, so this waits for a link. */
  async clickLens(text, effect) {
    await this.page.locator('.codelens-decoration:visible > a', { hasText: text }).first().click();
    await effect.waitFor();
  }

  row(name) {
    return this.page.locator('.part.sidebar').getByRole('treeitem', { name }).first();
  }

  pane(text) {
    return this.page.locator('.part.sidebar .pane-header', { hasText: text }).first();
  }

  /** The line that the active editor's cursor is on. */
  async cursorLine() {
    const text = await this.page.locator('[id="status.editor.selection"]').textContent();
    return Number(/Ln (\d+)/.exec(text)?.[1]);
  }

  tab(name) {
    return this.page.locator('.tabs-container .tab', { hasText: name }).first();
  }

  /** The numbers of the lines that have something with this class in their margin. */
  marginLines(name, selector) {
    return this.editor(name)
      .locator(`.margin-view-overlays > div:has(${selector})`)
      .allTextContents()
      .then((numbers) => numbers.map(Number).sort((a, b) => a - b));
  }

  status(text) {
    return this.page.locator('.statusbar-item', { hasText: text }).first();
  }

  toast(text) {
    return this.page.locator('.notification-toast', { hasText: text }).first();
  }

  get dialog() {
    return this.page.locator('.monaco-dialog-box');
  }

  get webview() {
    return this.page.frameLocator('iframe.webview.ready:visible').frameLocator('#active-frame');
  }

  /** The text that decorations add to an editor, each with the code of its line. */
  labels(name) {
    return this.editor(name).evaluate((editor) =>
      [...editor.querySelectorAll('.view-line span[class*=TextEditorDecorationType]')].flatMap((span) => {
        const { content } = getComputedStyle(span, '::after');
        const plain = (text) => text.replaceAll('\u00a0', ' ').trim();
        const code = plain(span.closest('.view-line').textContent);
        return content === 'none' ? [] : [{ label: plain(content.slice(1, -1)), code }];
      }),
    );
  }
}
