import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, writeFiles } from '../../support';
import { eventually, stage } from '../stage';

export function otherSources() {
  test('axioms get highlighting, squiggles, and a result each', async () => {
    const { code, project } = stage;
    const { keyboard } = code.page;
    writeFiles(project, {
      'half.cjs':
        'exports.twice = (n) => n * 2;\nexports.half = (n) => {\n  if (n > 10) return n;\n  return n / 2;\n};\n',
      'half.signatures': 'int twice (int)\nint half (int)\n',
      'half.vectors': 'one 1\ntwo 2\nnine 9\n',
      'half.axioms': 'undoes halve(twice(int n)) == n\ngrows twice(n) > n\n',
    });
    await code.open(join(project, 'half.axioms'));
    const editor = code.editor('half.axioms');
    await editor.locator('.squiggly-error').first().waitFor();
    const colorOf = (text) =>
      editor
        .getByText(text, { exact: true })
        .first()
        .evaluate((span) => getComputedStyle(span).color);
    expect(await colorOf('undoes')).not.toBe(await colorOf('int'));

    await editor.getByText('halve').dblclick();
    await keyboard.insertText('half');
    await editor.locator('.squiggly-error').first().waitFor({ state: 'detached' });
    await code.clickLens('Check axioms', code.row(/^undoes, failed 1 of 3 tests/));
    await code.row(/^grows, passed 3 tests/).waitFor();
    await code.row(/^half, half.cjs:3/).waitFor();
    await code.open(join(project, 'half.axioms'));
    await code.lens('failed 1 of 3 tests').waitFor();
  });

  test('a hazard in shared state is in the Problems list, until its line changes', async () => {
    const { code, project } = stage;
    writeFiles(project, {
      'bank.js': `let balance = 0;
async function deposit(amount) {
  const before = balance;
  await null;
  balance = before + amount;
}
Promise.all([deposit(1), deposit(2)]);
`,
    });
    await code.open(join(project, 'bank.js'));
    await code.command('Path Spectra: Find Shared State');
    await code.quickRow('Run bank.js').click();
    const problem = code.page.locator('.markers-panel .monaco-list-row', {
      hasText: /balance.*lost-update.*Ln 5/,
    });
    await problem.waitFor();
    await code.line('bank.js', 'before + amount').getByText('before').dblclick();
    await code.page.keyboard.insertText('balance');
    await problem.waitFor({ state: 'hidden' });
    await code.command('View: Toggle Panel Visibility');
  });

  test('a soak lists what it found', async () => {
    const { code, project } = stage;
    writeFiles(project, {
      'flaky.js':
        "let calls = 0;\nexports.call = () => {\n  if (++calls === 5) throw new Error('fifth call');\n};\n",
      'flaky.inputs.json': { function: './flaky.js#call', include: ['flaky.js'], sets: { calls: [[]] } },
    });
    await code.open(join(project, 'flaky.inputs.json'));
    await code.command('Path Spectra: Soak');
    await code.page.locator('.quick-input-title', { hasText: 'Soak flaky.inputs.json' }).waitFor();
    await code.page.keyboard.press('Enter');
    await code.row(/^failure: call\(\)/).waitFor();
    await code.row(/^flaky.js:3/).click();
    await eventually(() => code.cursorLine()).toBe(3);
  });

  test("a SIR object's fault matrix leads to each version's profile", async () => {
    const { code, project } = stage;
    cpSync(join(ROOT, 'examples/sir-postage'), join(project, 'postage'), { recursive: true });
    await code.command('Path Spectra: Run SIR Object');
    await code.quickRow('my project/postage').click();
    await code.page.getByText('The command that runs a version').first().waitFor();
    await code.page.keyboard.press('Enter');
    await code.row(/^v1, exposed by [1-9]\d* of \d+ tests · on show/).waitFor();
    await code.row(/^v2, exposed by/).click();
    await code.row(/^v2, exposed by .* on show/).waitFor();
  });
}
