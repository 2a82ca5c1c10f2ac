import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, cliJson, project, ROOT } from '../support';
import { inView, openTab, tabNames, texts, useBrowser } from './support';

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

test('a soak run opens on its findings and charts', async () => {
  const dir = project({
    'pool.js': "let calls = 0;\nexports.take = () => {\n  if (++calls === 6) throw new Error('empty');\n};",
    'pool.inputs.json': { function: './pool.js#take', sets: { all: [[]] } },
  });
  expect(cli(dir, ['soak', 'pool.inputs.json']).status).toBe(1);
  const page = await openReport(dir);
  expect(await texts(page, '.lead p')).toEqual([expect.stringMatching(/^Failure: iteration 6 .*empty/)]);
  expect(await texts(page, 'figure h3')).toEqual([
    'Memory growth',
    'Open handles',
    'Drift: distinct paths so far',
  ]);
  await inView(page, '.event').waitFor();
  expect(await inView(page, 'path.series').count()).toBe(4);
  await inView(page, '.suspects button').first().click();
  expect(await inView(page, '.line.flagged').getAttribute('data-line')).toBe('3');
});

test('a SIR object opens on its fault matrix', async () => {
  const version = (limit) => `console.log(Number(process.argv[2]) ${limit} ? 'many' : 'few');`;
  const dir = project({
    'versions.alt/v0/main.cjs': version('> 5'),
    'versions.alt/v1/main.cjs': version('>= 5'),
    'testplans.alt/v0/universe': '4\n5\n6\n',
  });
  cliJson(dir, ['sir', '.', '--command', 'node main.cjs']);
  const page = await openReport(dir);
  expect(await texts(page, '.faults tr')).toEqual(['v1', '0 4', '1 5 ✗', '2 6']);
  await page.getByLabel('Only tests that are marked').check();
  expect(await texts(page, '.faults tbody tr')).toEqual(['1 5 ✗']);
});

test('axioms open on their results, the failing ones first', async () => {
  const dir = project();
  const ring = join(ROOT, 'test/inputs/axioms/fixtures/ring');
  cpSync(ring, dir, { recursive: true });
  expect(cli(dir, ['axioms', 'adt.axioms', '--module', 'adt.cjs']).status).toBe(1);
  const page = await openReport(dir);
  expect((await texts(page, '.axioms tbody tr'))[0]).toMatch(
    /^push_last line 13 ✗ failed 21 2 q = wrapped, x = a left 22, right 11/,
  );
});

test('a profile without inputs claims nothing about coverage', async () => {
  const dir = project();
  cpSync(join(ROOT, 'examples/shared/shop.mjs'), join(dir, 'shop.mjs'));
  cli(dir, ['shared', 'shop.mjs']);
  const page = await openReport(dir);
  expect(await tabNames(page)).toEqual([expect.stringMatching(/^Shared state/)]);
  await page
    .getByRole('button', { name: /^shop.mjs:/ })
    .first()
    .click();
  await inView(page, '.line.flagged').waitFor();
  expect(await page.locator('.figures, .never, .untaken').count()).toBe(0);
});
