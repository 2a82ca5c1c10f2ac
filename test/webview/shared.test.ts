import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { largeTrace } from '../inputs/shared/large-trace.mjs';
import { cliJson, project, ROOT } from '../support';
import { inView, texts, useBrowser } from './support';

const { openReport } = useBrowser();
const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const box = (page, label) => inView(page, `.box[aria-label^="${label}"]`).first();

test('a hazard shows its interleaving, and the diagram opens down to a source line', async () => {
  const dir = project({ 'shop.mjs': readFileSync(join(ROOT, 'examples/shared/shop.mjs')) });
  cliJson(dir, ['shared', 'shop.mjs']);
  const page = await openReport(dir);
  expect((await texts(page, '.lanes .event')).slice(0, 2)).toEqual([
    'reads in order, shop.mjs:16 till.takings += await charge(30);',
    'suspends in charge, shop.mjs:10 await sleep(5);',
  ]);

  await press(page, 'Architecture');
  await box(page, 'Logical Component order').click();
  expect(await texts(page, '.box.thread .name')).toEqual(['order', 'order#2', 'order#3']);
  await box(page, 'Logical Data Process_order').click();
  await box(page, 'Logical Data till').press('Enter');
  await box(page, 'Technical Data till.orders').click();
  expect((await texts(page, '.details .site')).at(-1)).toBe(
    'order reads and writes at shop.mjs:19 till.orders++;',
  );

  await press(page, 'Variables');
  await page.getByRole('searchbox').fill('isopen');
  expect(await texts(page, '.variable-list .flag')).toEqual(['Write', 'Condition Only']);
  await press(page, 'shop.mjs:25');
  expect(await page.getByRole('tab', { selected: true }).innerText()).not.toBe('Shared state');
});

test('with 20 threads and 200 variables no boxes overlap, and names stay text', async () => {
  const files = largeTrace();
  files['shared.txt'] += '\n<img src=x onerror=alert(1)>,{5},INT;';
  const dir = project(files);
  cliJson(dir, ['shared', '--variables', 'shared.txt', '--trace', 'trace.txt', '--paths', 'paths.txt']);
  const page = await openReport(dir);
  for (const grouping of ['Access groups', 'Structs', 'Functions', 'Decisions', 'Data types']) {
    await press(page, grouping);
    const edges = await inView(page, '.column.right .box').evaluateAll((all) =>
      all.map((each) => each.getBoundingClientRect().toJSON()),
    );
    expect(edges.length).toBeGreaterThan(20);
    expect(edges.filter(({ top }, index) => index > 0 && top < edges[index - 1].bottom - 2)).toEqual([]);
    const lines = await inView(page, '.line').count();
    expect(lines > 0 && lines < 50).toBe(true);
  }
  await page.getByRole('searchbox').fill('onerror');
  expect(await texts(page, '.box.variable .name')).toEqual(['<img src=x onerror=alert(1)>']);
});
