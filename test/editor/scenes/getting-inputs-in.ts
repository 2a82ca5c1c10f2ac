import { join } from 'node:path';
import { test } from 'vitest';
import { writeFiles } from '../../support';
import { eventually, stage } from '../stage';

const price = (limit) => `export function discount(total: number, member: boolean) {
  if (member && total > ${limit}) return total;
  return total * 0.9;
}
`;

export function gettingInputsIn() {
  test('a lens starts an inputs file from a signature, and a second one runs it', async () => {
    const { code, project } = stage;
    const { keyboard } = code.page;
    writeFiles(project, { 'price.ts': price(100) });
    await code.open(join(project, 'price.ts'));
    await code.clickLens('Profile with Inputs', code.line('price.discount.inputs.json', '[total, member]'));
    for (const value of ['50', 'true', '150', 'true']) {
      await keyboard.insertText(value);
      await keyboard.press('Tab');
    }
    await code.clickLens('Profile these inputs', code.row(/^total > 100 → true/));
  });

  test('one toggle profiles again at each save', async () => {
    const { code } = stage;
    await code.command('Path Spectra: Toggle Profile on Save');
    await code.status('Profile on save is on').waitFor();
    await code.line('price.ts', 'total > 100').getByText('100').dblclick();
    await code.page.keyboard.insertText('120');
    await code.page.keyboard.press('ControlOrMeta+S');
    await code.row(/^total > 120 → true/).waitFor();
    await code.command('Path Spectra: Toggle Profile on Save');
    await code.status('Profile on save is off').waitFor();
  });

  test('a mistake in an inputs file gets a squiggle and a message, and the profile stays', async () => {
    const { code, project } = stage;
    writeFiles(project, {
      'wrong.inputs.json':
        '{\n  "function": "./price.ts#discount",\n  "timeout": "soon",\n  "sets": { "a": [[1]] }\n}\n',
    });
    await code.open(join(project, 'wrong.inputs.json'));
    await code.editor('wrong.inputs.json').locator('.squiggly-warning, .squiggly-error').first().waitFor();
    await code.command('Path Spectra: Profile with Inputs');
    await code
      .toast(/wrong.inputs.json:3:\d+: .*timeout/)
      .getByRole('button', { name: 'Go to Error' })
      .click();
    await eventually(() => code.cursorLine()).toBe(3);
    await code.row(/^total > 120 → true/).waitFor();
  });

  test('an inputs file completes its settings', async () => {
    const { code, project } = stage;
    const { keyboard } = code.page;
    writeFiles(project, { 'new.inputs.json': '{\n  "iso"\n}\n' });
    await code.open(join(project, 'new.inputs.json'));
    await code.line('new.inputs.json', 'iso').getByText('iso').click();
    await keyboard.press('Control+Space');
    await code.page.locator('.suggest-widget .monaco-list-row', { hasText: 'isolate' }).click();
    await code.line('new.inputs.json', /"isolate":/).waitFor();
    await code.command('View: Revert and Close Editor');
  });

  test('"Profile Tests" runs a watching test script once, and names suspects', async () => {
    const { code, project } = stage;
    writeFiles(project, {
      'sign/package.json': { scripts: { test: 'node --test --watch' } },
      'sign/sign.js': 'exports.sign = (n) => {\n  if (n < 0) return 1;\n  return Math.min(n, 1);\n};\n',
      'sign/sign.test.js': `const { test } = require('node:test');
        const assert = require('node:assert');
        const { sign } = require('./sign');
        for (const n of [0, 5, -5]) test('sign of ' + n, () => assert.equal(sign(n), Math.sign(n)));`,
    });
    await code.open(join(project, 'sign/sign.js'));
    await code.command('Path Spectra: Profile Tests');
    await code.row(/sign.js:2 · 1 of 1 against 0 of 2/).waitFor();
    await code.row(/^sign of -5/).waitFor();
    await code.row(/^1\. sign.js:2, if \(n < 0\)/).waitFor();
  });
}
