import { expect, test } from 'vitest';
import { eventually, stage } from '../stage';

const FILE = 'customer.js';
const labelsOn = async (text) =>
  (await stage.code.labels(FILE)).filter(({ code }) => code.includes(text)).map(({ label }) => label);
const finding = () => stage.code.row(/^describe, customer.js:10/);

export function inTheSource() {
  test('a selected path labels its decisions, dims the rest, and is stepped through by keys', async () => {
    const { code } = stage;
    await code.row(/^hasDegree → true/).click();
    await eventually(() => labelsOn('age < 15')).toEqual(['true']);
    const opacityOf = (text) =>
      code
        .line(FILE, text)
        .getByText(text)
        .evaluate((span) => Number(getComputedStyle(span).opacity));
    await eventually(() => opacityOf("'adult'")).toBeLessThan(1);
    expect(await opacityOf("'child'")).toBe(1);

    await code.status('Decision 2 of 3').waitFor();
    await code.page.keyboard.press('F7');
    await eventually(() => code.cursorLine()).toBe(13);
    await code.page.keyboard.press('Shift+F7');
    await code.status('Decision 2 of 3').waitFor();
    await code.page.keyboard.press('Escape');
    await eventually(() => labelsOn('age < 15')).toEqual([]);
  });

  test("a function's lens lists the paths that ran", async () => {
    const { code } = stage;
    await code.clickLens('8 of 8 paths', code.quickInput);
    await code.quickInput.fill('age < 15: false  →  hasDegree: true  →  purchases > 3: true');
    await eventually(() => code.page.locator('.quick-input-list .monaco-list-row').count()).toBe(1);
    await code.page.keyboard.press('Enter');
    const outcomes = async () => (await labelsOn('if (')).filter((label) => !label.startsWith('◆')).sort();
    await eventually(outcomes).toEqual(['false', 'true', 'true']);
    await eventually(() => labelsOn('age < 15')).toEqual(['false']);
  });

  test('the report and the source follow each other', async () => {
    const { code } = stage;
    await code.webview.locator('.graph .node:visible', { hasText: 'purchases > 3' }).first().click();
    await code.tab(FILE).click();
    await eventually(() => code.cursorLine()).toBe(13);

    await code.line(FILE, "'adult'").getByText("'adult'").click();
    await code.webview.locator('.graph .node[aria-current=true]:visible', { hasText: "'adult'" }).waitFor();
  });

  test('the hover says which inputs ran a line', async () => {
    const { code } = stage;
    await code.line(FILE, "'graduate'").getByText("'graduate'").click();
    await code.command('Show or Focus Hover');
    const hover = code.page.locator('.monaco-hover:visible', { hasText: 'Inputs that ran this line' });
    expect(await hover.innerText()).toMatch(/1900s\s+2 of 6\s+2\s+2000s\s+3 of 5\s+3.*doctor in 1999/s);
  });

  test('coverage can be narrowed to one input', async () => {
    const { code } = stage;
    await code.command('Test: Filter Coverage by Test');
    await code.page.locator('.quick-input-list .monaco-list-row', { hasText: 'builder in 1999' }).click();
    await eventually(() => code.marginLines(FILE, '.coverage-deco-miss:not(.coverage-deco-hit)')).toEqual([
      6, 11, 14, 19,
    ]);
    await code.command('Path Spectra: Show Coverage');
    await eventually(() => code.marginLines(FILE, '.coverage-deco-hit')).toContain(6);
  });

  test('a click in the margin sets a breakpoint on the divergence', async () => {
    const { code } = stage;
    const margin = await code.editor(FILE).locator('.glyph-margin').boundingBox();
    const line = await code.line(FILE, 'if (hasDegree)').boundingBox();
    for (const state of ['visible', 'hidden']) {
      await code.page.mouse.click(margin.x + margin.width / 2, line.y + line.height / 2);
      await code.editor(FILE).locator('.codicon-debug-breakpoint').waitFor({ state });
    }
  });

  test('"Debug This Input" stops at the divergence, with the values of that input', async () => {
    const { code } = stage;
    await code.row(/^teacher in 2001/).hover();
    await code
      .row(/^teacher in 2001/)
      .getByRole('button', { name: 'Debug This Input' })
      .click();
    await code.editor(FILE).locator('.debug-top-stack-frame-line').waitFor();
    await eventually(() => code.cursorLine()).toBe(10);
    await code.row(/born.*1968/).waitFor();
    await code.page.keyboard.press('F5');
    await code.editor(FILE).locator('[class*=codicon-debug-breakpoint]').waitFor({ state: 'hidden' });
    await code.page.locator('.debug-toolbar').waitFor({ state: 'hidden' });
    await code.command('View: Toggle Panel Visibility');
    await code.status('of paths').click();
  });

  test('marks follow their lines through edits, or show as stale', async () => {
    const { code } = stage;
    const { keyboard } = code.page;
    await code.line(FILE, 'Sorts a customer').click();
    await keyboard.press('Home');
    await keyboard.press('Enter');
    await keyboard.press('Enter');
    await finding().click();
    await eventually(() => code.cursorLine()).toBe(12);
    await eventually(() => labelsOn('if (hasDegree)')).toContain('◆ 2000s parts here: 2 of 5 against 0 of 6');

    await code.line(FILE, 'const words').click();
    await keyboard.press('End');
    await keyboard.type(' // new');
    await code.lens('stale').waitFor();
    await eventually(() => labelsOn('if (hasDegree)')).toEqual([
      '◇ stale: 2000s parts here: 2 of 5 against 0 of 6',
    ]);

    // VS Code draws gutters afresh when a file comes back into view.
    await code.open(`${stage.example}/year-2000.inputs.json`);
    await code.tab(FILE).click();
    await eventually(() => code.marginLines(FILE, '.coverage-deco-hit')).toEqual([
      5, 7, 8, 10, 12, 13, 15, 16, 18, 21,
    ]);

    await code.line(FILE, 'if (hasDegree)').getByText('hasDegree').dblclick();
    await keyboard.insertText('born');
    await eventually(() => code.labels(FILE)).toEqual([]);
    await code.command('File: Revert File');
    await code.lens(/^8 of 8 paths$/).waitFor();
  });
}
