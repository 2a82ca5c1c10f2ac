// How soon the HTML report of 5,000 functions and 10,000 inputs is usable, and how long each tab takes.
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { tsImport } from 'tsx/esm/api';
import { FUNCTIONS, INPUTS, profileLargeProject } from './large-project.mjs';
import { CLI, median, printTable, workFolder } from './support.mjs';

const ROUNDS = 5;
const TABS = ['Divergences', 'Spectra', 'Matrix', 'Coverage', 'Inputs', 'Untested paths'];

/** In the page: the time at which what is there now has been painted. */
const painted = () =>
  new Promise((done) => globalThis.requestAnimationFrame(() => setTimeout(() => done(performance.now()))));

async function measure(browser, file) {
  const page = await openPage(browser);
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busy = async () => {
    const { metrics } = await session.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'TaskDuration').value * 1000;
  };
  await page.goto(pathToFileURL(file).href);
  await page.waitForSelector('.line.flagged', { state: 'attached' });
  const times = [{ wall: await page.evaluate(painted), cpu: await busy() }];
  for (const name of TABS) {
    const tab = await page.getByRole('tab', { name }).elementHandle();
    const before = await busy();
    const started = await tab.evaluate((tab) => {
      const now = performance.now();
      tab.click();
      return now;
    });
    times.push({ wall: (await page.evaluate(painted)) - started, cpu: (await busy()) - before });
  }
  await page.context().close();
  return times;
}

const dir = workFolder('report');
profileLargeProject(dir);
const started = performance.now();
execFileSync(process.execPath, [CLI, 'report', '--out', 'report.html'], { cwd: dir });
const writing = performance.now() - started;
const file = join(dir, 'report.html');

const { launchChromium, openPage } = await tsImport('../test/browser.ts', import.meta.url);
const browser = await launchChromium();
const rounds = [];
try {
  while (rounds.length < ROUNDS) rounds.push(await measure(browser, file));
} finally {
  await browser.close();
}

const megabytes = (statSync(file).size / 1e6).toFixed(1);
console.log(
  `${FUNCTIONS} functions, ${INPUTS} inputs. \`report\` wrote ${megabytes} MB in ${Math.round(writing)} ms.\n`,
);
printTable([
  ['In Chromium', `Median of ${ROUNDS}, ms`, 'Slowest, ms', "Median CPU of the page's thread, ms"],
  ...['Opening, until the first finding is painted (target: 1,000)', ...TABS].map((name, index) => {
    const times = rounds.map((round) => round[index].wall);
    const cpu = median(rounds.map((round) => round[index].cpu));
    return [name, Math.round(median(times)), Math.round(Math.max(...times)), Math.round(cpu)];
  }),
]);
