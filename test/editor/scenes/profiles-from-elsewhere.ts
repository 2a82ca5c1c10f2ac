import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, writeFiles } from '../../support';
import { eventually, stage } from '../stage';

const GREET = `function greet(name) {
  if (name === 'nobody') return 'Who is there?';
  return 'Hello';
}
require('node:fs').writeFileSync('ran.txt', greet(process.argv[2]));
`;

function recordGreetings(dir, sets) {
  writeFiles(dir, { 'greet.js': GREET });
  for (const [set, name] of Object.entries(sets)) {
    expect(
      cli(dir, ['run', '--include', 'greet.js', '--set', set, '--', 'node', 'greet.js', name]).status,
    ).toBe(0);
  }
  rmSync(join(dir, 'ran.txt'));
}

export function profilesFromElsewhere() {
  test('a profile made in a terminal shows up by itself', async () => {
    recordGreetings(stage.project, { known: 'Ada', unknown: 'nobody' });
    await stage.code.pane('unknown against known').waitFor();
    await stage.code.row(/^greet, greet.js:2/).waitFor();
  });

  test('a profile from CI shows its stored source, and its command runs only when confirmed', async () => {
    const { code, outside, project } = stage;
    recordGreetings(outside, { main: 'Ada', branch: 'nobody' });
    writeFiles(project, { 'greet.js': GREET.replace('Who is there?', 'Changed since') });
    await code.open(join(project, 'greet.js'));
    await code.command('Path Spectra: Open Profile');
    await code.quickRow('Browse…').click();
    await code.quickRow('node_modules').waitFor();
    await code.quickInput.fill(join(outside, '.path-spectra/run.profile'));
    await code.quickRow('run.profile').waitFor();
    await code.page.keyboard.press('Enter');
    await code.pane('branch against main').waitFor();
    await code.page
      .locator('.monaco-editor[data-uri^="path-spectra:"] .view-line', { hasText: 'Who is there?' })
      .waitFor();

    await code.command('Path Spectra: Profile Again');
    expect(await code.dialog.innerText()).toContain('node greet.js nobody');
    await code.dialog.getByRole('button', { name: 'Cancel' }).click();
    await code.command('Path Spectra: Profile Again');
    await code.dialog.waitFor();
    expect(existsSync(join(project, 'ran.txt'))).toBe(false);
    await code.dialog.getByRole('button', { name: 'Run' }).click();
    await eventually(() => existsSync(join(project, 'ran.txt'))).toBe(true);
    await code.page.getByText('Nothing to compare').waitFor();
  });
}
