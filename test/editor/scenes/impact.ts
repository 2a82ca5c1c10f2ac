import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../support';
import { eventually, profileInputs, stage } from '../stage';

const FEE = `exports.fee = (weight) => {
  if (weight > 10) return 9;
  return 5;
};
exports.label = (text) => text.trim();
`;

export function changeImpact() {
  test('an edit leads to its tests, and a failed test back to the edit as a diff', async () => {
    const { code, project } = stage;
    writeFiles(project, {
      'fee.js': FEE,
      'fee.inputs.json': {
        function: './fee.js#fee',
        include: ['fee.js'],
        sets: {
          letters: [{ name: 'postcard', args: [1], expect: 5 }],
          parcels: [{ name: 'crate', args: [20], expect: 9 }],
        },
      },
    });
    await profileInputs(join(project, 'fee.inputs.json'), 'letters');
    await eventually(() => code.marginLines('fee.js', '.coverage-deco-hit')).toContain(2);
    writeFiles(project, { 'fee.js': FEE.replace('return 9', 'return weight > 15 ? 12 : 9') });

    await code.command('Path Spectra: Show Change Impact');
    await code.row(/^1 affected, of 2 inputs/).waitFor();
    await code.row(/^fee, changed function, 1 input/).waitFor();
    await code.row(/^crate, ran the changed code/).waitFor();

    await code.command('Path Spectra: Run Affected Tests');
    await code.row(/^Ran 1 input, 1 failing/).waitFor();
    await code.command('Path Spectra: Show Affecting Changes');
    await code.tab('fee.js (as profiled').waitFor();
    const diff = code.page.locator('.monaco-diff-editor:visible');
    await diff
      .locator('.view-line', { hasText: /weight.>.15/ })
      .first()
      .waitFor();
    expect(await diff.locator('.view-line', { hasText: /return.9;/ }).count()).toBeGreaterThan(0);
  });
}
