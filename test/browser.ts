/** Chromium for tests: found or installed, and kept from reaching anything but this machine. */
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
];
const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

export function onPath(name) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.map((folder) => join(folder, name)).find((file) => existsSync(file));
}

function findChromium() {
  return process.env.CHROMIUM ?? NAMES.map(onPath).find(Boolean) ?? USUAL_PLACES.find(existsSync);
}

function installChromium() {
  if (!onPath('apt-get') || process.getuid?.() !== 0) return;
  // Two test files may get here at once; `flock` makes the second wait for the first.
  const script = 'apt-get update -q && apt-get install -q -y --no-install-recommends chromium';
  execFileSync('flock', ['/var/lock/path-spectra-chromium', 'sh', '-c', script], {
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}

/** The caller closes the browser. */
export function launchChromium() {
  if (!findChromium()) installChromium();
  const executablePath = findChromium();
  if (!executablePath) {
    throw new Error(
      'These tests need Chromium or Chrome. Install one (`sudo apt-get install chromium`), or set CHROMIUM to its path.',
    );
  }
  return chromium.launch({ executablePath, args: FLAGS });
}

/** A page in a context of its own, whose requests to other hosts are refused. `file:` URLs work. */
export async function openPage(browser, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, ...options });
  await context.route(
    (url) => url.protocol !== 'file:' && url.hostname !== '127.0.0.1',
    (route) => route.abort(),
  );
  return context.newPage();
}
