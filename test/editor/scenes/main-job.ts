import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../support';
import { eventually, profileInputs, stage } from '../stage';

export function mainJob() {
  test("the panel's empty state leads to the example", async () => {
    const { code } = stage;
    await code.page.locator('.part.activitybar').getByRole('tab', { name: 'Path Spectra' }).click();
    await code.page.locator('.part.sidebar').getByText('Try the example', { exact: true }).click();
    await code.row(/^describe, customer.js:10/).waitFor();
    await code.tab('Path Spectra Report').waitFor();
    await code.command('Path Spectra: Close Profile');
    await code.status('of paths').waitFor({ state: 'hidden' });
    await code.command('View: Close All Editors');
  });

  test('shows where two sets of inputs part in a real npm library', async () => {
    const { code, project } = stage;
    writeFiles(project, {
      'bytes.inputs.json': {
        function: 'bytes#format',
        include: ['node_modules/bytes/index.js'],
        sets: {
          plain: [[1], [2048], [1030000, { decimalPlaces: 4 }]],
          separated: [
            [1030000, { decimalPlaces: 4, thousandsSeparator: '' }],
            [1000, { thousandsSeparator: ',' }],
          ],
        },
      },
    });
    const source = readFileSync(join(project, 'node_modules/bytes/index.js'), 'utf8').split('\n');
    const line = source.findIndex((text) => text.includes('&& options.thousandsSeparator')) + 1;

    await profileInputs(join(project, 'bytes.inputs.json'), 'separated against plain');
    await code.row(new RegExp(`^format, index.js:${line} · 1 of 2 against 0 of 3`)).click();
    await eventually(() => code.cursorLine()).toBe(line);
    await eventually(() => code.marginLines('index.js', '.coverage-deco-hit')).toContain(line);
    await code.webview.locator('.verdict', { hasText: 'thousandsSeparator' }).waitFor();
    expect(await code.webview.locator('.figures').first().textContent()).toMatch(
      /statements.*branches.*paths/is,
    );
  });

  test('goes from an inputs file to the deciding line with one click', async () => {
    const { code, example } = stage;
    await code.open(join(example, 'year-2000.inputs.json'));
    await code.clickLens(
      'Profile these inputs',
      code.row(/^describe, customer.js:10 · 2 of 5 against 0 of 6/),
    );
    await eventually(() => code.labels('customer.js')).toContainEqual({
      code: 'if (hasDegree) {',
      label: '◆ 2000s parts here: 2 of 5 against 0 of 6',
    });
    for (const name of [
      /^age < 15 → true/,
      /^hasDegree → true/,
      /^1900s instead: false/,
      /^doctor in 2001/,
    ]) {
      await code.row(name).waitFor();
    }
    await code.status('100% of paths · 1 divergence').waitFor();
    await code.webview.locator('h1', { hasText: 'year-2000' }).waitFor();
  });

  test('the report moves aside rather than cover the deciding line', async () => {
    const { code, example } = stage;
    await code.command('View: Join All Editor Groups');
    await profileInputs(join(example, 'year-2000.inputs.json'), '2000s against 1900s');
    await code.webview.locator('h1', { hasText: 'year-2000' }).waitFor();
    await code.line('customer.js', 'if (hasDegree)').waitFor();
  });

  test('compares any two sets', async () => {
    const { code } = stage;
    const compare = async (a, b) => {
      await code.command('Path Spectra: Compare Sets');
      await code.quickRow(a).click();
      await code.page.locator('.quick-input-title', { hasText: '2 of 2' }).waitFor();
      await code.quickRow(b).click();
      await code.pane(`${b} against ${a}`).waitFor();
    };
    await compare('passed', '1900s');
    await code.page.getByText('No divergence: "1900s" took no path that "passed"').waitFor();
    await compare('1900s', '2000s');
    await code.row(/^describe, customer.js:10/).waitFor();
  });
}
