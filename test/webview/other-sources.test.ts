import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { cliJson, project } from '../support';
import { openTab, tabNames, texts, useBrowser } from './support';

const { openReport } = useBrowser();

test('imported coverage is compared by its branches, and says that it has no paths', async () => {
  const dir = project({ 'main.js': "if (process.argv[2] === 'new') {\n  console.log('new');\n}\n" });
  for (const set of ['old', 'new']) {
    execFileSync(process.execPath, ['main.js', set], {
      cwd: dir,
      env: { ...process.env, NODE_V8_COVERAGE: set },
    });
    cliJson(dir, ['import', set, '--set', set]);
  }
  const page = await openReport(dir);
  expect(await tabNames(page)).toEqual(['Divergences 1', 'Suspects', 'Coverage', 'Inputs 2']);
  expect(await page.locator('header .notes').innerText()).toContain('no paths');
  expect(await texts(page, '.function .notes')).toEqual([expect.stringContaining('has no paths')]);
  expect(await texts(page, '.node.flagged text')).toContain("process.argv[2] === 'new'");
  for (const name of ['Suspects', 'Coverage', 'Inputs']) await openTab(page, name);
  expect(await texts(page, 'thead th')).not.toContain('Paths');
});
