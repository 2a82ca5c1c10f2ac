import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stage } from '../stage';

export function trust() {
  test('nothing runs until the workspace is trusted', async () => {
    const { code, example } = stage;
    // VS Code reads welcome texts when it is first idle, and loses them if trust is given before that.
    const activities = code.page.locator('.part.activitybar');
    await activities.getByRole('tab', { name: 'Path Spectra' }).click();
    await code.page.locator('.part.sidebar').getByText('Profiling runs your code').waitFor();
    await activities.getByRole('tab', { name: 'Explorer' }).click();

    await code.open(join(example, 'year-2000.inputs.json'));
    await code.command('Path Spectra: Profile with Inputs');
    await code.toast('needs a trusted workspace').waitFor();
    expect(existsSync(join(example, '.path-spectra'))).toBe(false);

    await code
      .toast('needs a trusted workspace')
      .getByRole('button', { name: 'Manage Workspace Trust' })
      .click();
    await code.page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust/ })
      .first()
      .click();
    await code.status('Restricted Mode').waitFor({ state: 'hidden' });
    await code.page.keyboard.press('Escape');
    await code.command('View: Close All Editors');
  });
}
