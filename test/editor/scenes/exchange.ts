import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliJson } from '../../support';
import { eventually, profileInputs, stage } from '../stage';

export function exchange() {
  test('the report is saved as one file', async () => {
    const { code, example } = stage;
    await profileInputs(join(example, 'year-2000.inputs.json'), '2000s against 1900s');
    await code.command('Path Spectra: Save Report as HTML');
    await eventually(() => code.quickInput.inputValue()).toMatch(/path-spectra-report.html$/);
    await code.page.keyboard.press('Enter');
    await code.toast('It holds the profiled source').waitFor();
    const html = readFileSync(join(example, 'path-spectra-report.html'), 'utf8');
    expect(html).toBe(readFileSync(join(example, cliJson(example, ['report']).file), 'utf8'));
  });

  test('exported coverage can be imported, as a profile without paths', async () => {
    const { code } = stage;
    await code.command('Path Spectra: Export Coverage');
    await code.quickRow('json').click();
    await code.toast('Wrote json coverage').waitFor();
    await code.command('Path Spectra: Import Coverage');
    await code.quickRow('year 2000/coverage/coverage-final.json').click();
    await code.status('100% of statements').waitFor();
    await code.webview.getByText('This coverage was imported').waitFor();
    await code.command('Notifications: Clear All Notifications');
  });
}
