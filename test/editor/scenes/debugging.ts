import { join } from 'node:path';
import { test } from 'vitest';
import { writeFiles } from '../../support';
import { eventually, stage } from '../stage';

const TOTAL = `exports.total = (prices) => {
  let sum = 0;
  for (const price of prices) {
    if (Math.abs(price) > 10) {
      sum -= 1;
    }
    if (price % 2 === 1) {
      sum -= Math.floor(price / 10);
    }
    sum += price;
  }
  return sum;
};
`;
const TESTS = `const { test } = require('node:test');
const { equal } = require('node:assert');
const { total } = require('./total');
test('small and large', () => equal(total([2, 3, 20]), 24));
test('another large odd one', () => equal(total([2, 41]), 42));
test('large (and odd)', () => equal(total([2, 3, 20, 31]), 54));
`;

export function debugging() {
  test('a failed test stops on the pass of the loop that diverges', async () => {
    const { code, project } = stage;
    writeFiles(project, {
      'total/package.json': { scripts: { test: 'node --test' } },
      // The report must also arrive for a project of hundreds of files.
      ...Object.fromEntries(Array.from({ length: 260 }, (_, index) => [`total/more/${index}.js`, 'void 0;'])),
      'total/total.js': TOTAL,
      'total/total.test.js': TESTS,
    });
    await code.open(join(project, 'total/total.js'));
    await code.command('Path Spectra: Profile Tests');
    // Not the braces: only the head of the statement that holds the function is marked.
    await eventually(() => code.marginLines('total.js', '.coverage-deco-hit')).toEqual([
      1, 2, 3, 4, 5, 7, 8, 10, 12,
    ]);
    await code.webview.locator('.verdict', { hasText: 'price % 2' }).waitFor();
    const failed = code.row(/^large \(and odd\)/);
    await failed.hover();
    await failed.getByRole('button', { name: 'Debug This Input' }).click();
    await code.editor('total.js').locator('.debug-top-stack-frame-line').waitFor();
    await eventually(() => code.cursorLine()).toBe(7);
    await code.row(/^price.* 31/).waitFor();
    await code.page.keyboard.press('F5');
    await code.page.locator('.debug-toolbar').waitFor({ state: 'hidden' });
    await eventually(() => code.editor('total.js').locator('[class*=codicon-debug-breakpoint]').count()).toBe(
      0,
    );
    await code.command('View: Toggle Panel Visibility');
  });

  test("closing the profile after debugging brings the panel's empty state back", async () => {
    const { code } = stage;
    await code.command('Path Spectra: Close Profile');
    await code.page.locator('.part.activitybar').getByRole('tab', { name: 'Path Spectra' }).click();
    await code.page.locator('.part.sidebar').getByText('Try the example', { exact: true }).waitFor();
    await code.page.locator('.part.sidebar').getByText('No profile is open').waitFor();
  });
}
