/** The page as the editor hosts it, with a stand-in for the editor. test/editor drives the real one. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test, vi } from 'vitest';
import { packed, sentData } from '../../src/editor/analyst/packed';
import { Store } from '../../src/profile/store';
import { reportData } from '../../src/report/page/data';
import { webviewHtml } from '../../src/report/page/html';
import { isPageMessage } from '../../src/report/page/protocol';
import { ROOT } from '../support';
import { inView, openTab, profiledExample, texts, useBrowser } from './support';

vi.mock('../../src/common/files', async (original) => ({
  ...(await original()),
  bundlePath: (name) => join(ROOT, 'dist', name),
}));

const { newPage } = useBrowser();

async function hosted() {
  const dir = profiledExample('year-2000');
  const profile = new Store({ cwd: dir }).read();
  writeFileSync(join(dir, 'page.html'), webviewHtml());
  const page = await newPage();
  await page.addInitScript(() => {
    let state;
    window.sent = [];
    window.acquireVsCodeApi = () => ({
      postMessage: (message) => window.sent.push(message),
      getState: () => state,
      setState: (value) => (state = value),
    });
  });
  await page.goto(pathToFileURL(join(dir, 'page.html')).href);

  const send = (data) =>
    page.evaluate((data) => void dispatchEvent(new MessageEvent('message', { data })), data);
  const received = async () => {
    const messages = await page.evaluate(() => window.sent.splice(0));
    expect(messages.every(isPageMessage)).toBe(true);
    return messages;
  };
  const show = (sets) => send({ type: 'show', ...sentData(reportData(profile, { sets }).map(packed)) });
  return { page, profile, source: readFileSync(join(dir, 'customer.js'), 'utf8'), send, received, show };
}

test('asks the editor to act only when the user does', async () => {
  const { page, profile, source, received, show } = await hosted();
  await show();
  expect(await received()).toEqual([{ type: 'ready' }]);

  await inView(page, '.node').filter({ hasText: 'age < 15' }).click();
  const start = source.indexOf('age < 15');
  expect(await received()).toEqual([{ type: 'openSource', file: 0, start, end: start + 8 }]);
  await inView(page, '.choices li').click();
  expect(await received()).toMatchObject([{ type: 'selectPath', file: 0, unit: 1 }, { type: 'openSource' }]);
  await page.getByRole('button', { name: 'Debug' }).click();
  const [debug] = await received();
  expect(debug).toMatchObject({ type: 'debugInput', file: 0, line: 10 });
  expect(profile.inputs[debug.input].name).toMatch(/^(doctor|teacher) in 2001$/);
  await page.getByLabel('Set A').selectOption('2000s');
  expect(await received()).toEqual([{ type: 'compareSets', a: '2000s', b: '1900s' }]);
});

test('follows the cursor, ignores other messages, and keeps its place when the profile comes again', async () => {
  const { page, source, send, received, show } = await hosted();
  await send({ type: 'cursor', file: 0, offset: source.indexOf('purchases > 3') });
  await show();
  await send({ type: 'cursor', file: '0' });
  await send(null);
  expect(await texts(page, '.node[aria-current=true] text')).toEqual(['purchases > 3']);
  expect(await received()).toEqual([{ type: 'ready' }]);

  const selected = () => page.getByRole('tab', { selected: true }).innerText();
  await openTab(page, 'Coverage');
  await show(['2000s', '1900s']);
  expect(await selected()).toBe('Coverage');
  await page.getByRole('button', { name: 'describe' }).click();
  await show();
  expect([await selected(), ...(await texts(page, 'h2'))]).toEqual(['Function', 'describe']);
  await send({ type: 'showSection', section: 'spectra' });
  expect(await selected()).toBe('Spectra');
});
