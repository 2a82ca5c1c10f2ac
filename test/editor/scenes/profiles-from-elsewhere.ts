import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, writeFiles } from '../../support';
import { eventually, stage } from '../stage';

const GREET = `exports.greet = function greet(name) {
  if (name === 'nobody') return 'Who is there?';
  return 'Hello';
};
`;
const GREET_TESTS = `const { test } = require('node:test');
require('node:fs').writeFileSync('ran.txt', '');
for (const name of ['Ada', 'nobody']) {
  test(name, () => require('node:assert').equal(require('./greet').greet(name), 'Hello'));
}`;

export function profilesFromElsewhere() {
  test('a profile made in a terminal shows up by itself, and is not replaced by a part of it', async () => {
    const { code, project } = stage;
    writeFiles(project, { 'greet.js': GREET, 'hi.js': "require('./greet').greet(process.argv[2]);" });
    for (const [set, name] of Object.entries({ known: 'Ada', unknown: 'nobody' })) {
      cli(project, ['run', '--include', 'greet.js', '--set', set, '--', 'node', 'hi.js', name]);
    }
    await code.pane('unknown against known').waitFor();
    await code.row(/^greet, greet.js:2/).waitFor();
    await code.command('Path Spectra: Profile Again');
    await code.toast('would lose the others').waitFor();
  });

  test('a profile from CI shows its stored source, and its command runs only when confirmed', async () => {
    const { code, outside, project } = stage;
    writeFiles(outside, { 'greet.js': GREET, 'greet.test.js': GREET_TESTS });
    cli(outside, ['run', '--', 'node', 'greet.test.js']);
    writeFiles(project, {
      'greet.js': GREET.replace('Who is there?', 'Hello'),
      'greet.test.js': GREET_TESTS,
    });
    await code.open(join(project, 'greet.js'));
    await code.command('Path Spectra: Open Profile');
    await code.quickRow('Browse…').click();
    await code.quickRow('node_modules').waitFor();
    await code.quickInput.fill(join(outside, '.path-spectra/run.profile'));
    await code.quickRow('run.profile').waitFor();
    await code.page.keyboard.press('Enter');
    await code.pane('failed against passed').waitFor();
    await code.page
      .locator('.monaco-editor[data-uri^="path-spectra:"] .view-line', { hasText: 'Who is there?' })
      .waitFor();

    await code.command('Path Spectra: Profile Again');
    expect(await code.dialog.innerText()).toContain('node greet.test.js');
    await code.dialog.getByRole('button', { name: 'Cancel' }).click();
    await code.command('Path Spectra: Profile Again');
    await code.dialog.waitFor();
    expect(existsSync(join(project, 'ran.txt'))).toBe(false);
    await code.dialog.getByRole('button', { name: 'Run' }).click();
    await eventually(() => existsSync(join(project, 'ran.txt'))).toBe(true);
    await code.page.getByText('Nothing to compare').waitFor();
  });
}
