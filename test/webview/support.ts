import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium, openPage } from '../browser';
import { cli, cliJson, project, ROOT } from '../support';

/** A scratch project in which an inputs file has been profiled. */
export function profiled(files, inputs) {
  const dir = project({ ...files, 'case.inputs.json': inputs });
  cliJson(dir, ['profile', 'case.inputs.json']);
  return dir;
}

export function profiledExample(name, extension = 'json') {
  const dir = project();
  cpSync(join(ROOT, 'examples', name), dir, {
    recursive: true,
    filter: (path) => !path.includes('.path-spectra'),
  });
  expect(cli(dir, ['profile', `${name}.inputs.${extension}`]).status).toBe(0);
  return dir;
}

/** One Chromium for a test file. A page that logs an error, such as a breach of its policy, fails its test. */
export function useBrowser() {
  let browser;
  beforeAll(async () => void (browser = await launchChromium()));
  afterAll(() => browser?.close());

  async function newPage(options) {
    const page = await openPage(browser, options);
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.stack));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    onTestFinished(async () => {
      await page.context().close();
      expect(errors).toEqual([]);
    });
    return page;
  }

  async function openReport(dir, args = [], options = {}) {
    const page = await newPage(options);
    await page.goto(pathToFileURL(join(dir, cliJson(dir, ['report', ...args]).file)).href);
    return page;
  }

  return { newPage, openReport };
}

export const inView = (page, selector) => page.locator(`.panel:not([hidden]) :is(${selector})`);

/** The texts of what matches in the open tab, each on one line. */
export function texts(page, selector) {
  return inView(page, selector).evaluateAll((all) =>
    all.map((each) => (each.innerText ?? each.textContent).replace(/\s+/g, ' ').trim()),
  );
}

export const openTab = (page, name) => page.getByRole('tab', { name }).click();

export const tabNames = (page) => page.getByRole('tab').allInnerTexts();
