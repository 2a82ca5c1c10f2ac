// How soon the HTML report of 5,000 functions and 10,000 inputs is usable, and how long each tab takes.
import { spawnSync } from 'node:child_process';
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { tsImport } from 'tsx/esm/api';
import { CLI, median, printTable, workFolder } from './support.mjs';

const FILES = 250;
const FUNCTIONS_PER_FILE = 20;
const INPUTS = 10_000;
const FILES_PER_INPUT = 5;
const ROUNDS = 5;
const TABS = ['Suspects', 'Spectra', 'Matrix', 'Coverage', 'Inputs', 'Untested paths'];

const functionText = (name) => `exports.${name} = function ${name}(order, limit) {
  let total = order % 97;
  if (order & 1) total += 3;
  if (order & 2 && total > limit) {
    total -= limit;
  } else if (order % 5 === 0) {
    total *= 2;
  }
  for (let left = order % 3; left > 0; left--) {
    total += order & 8 ? left : -left;
  }
  if (limit < 0) throw new RangeError('The limit is negative.');
  return total > 50 ? total - 50 : total;
};
`;

// One input in twenty fails, so that there are many divergences and suspects.
const TESTS = `const { test } = require('node:test');
const modules = Array.from({ length: ${FILES} }, (_, file) => require('./src/part' + file + '.js'));
for (let input = 0; input < ${INPUTS}; input++) {
  test('order ' + input, () => {
    let order = input;
    for (let call = 0; call < ${FILES_PER_INPUT}; call++) {
      for (const each of Object.values(modules[(input * 7 + call * 53) % ${FILES}])) {
        order = (order * 48271 + 11) % 2147483647;
        each(order, 40);
      }
    }
    if (order % 20 === 0) throw new Error('wrong total');
  });
}
`;

function timedCli(cwd, ...args) {
  const started = performance.now();
  const { status, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    cwd,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  if (status > 1) throw new Error(`${args[0]} exited with ${status}: ${stderr}`);
  return performance.now() - started;
}

/** In the page: the time at which what is there now has been painted. */
const painted = () =>
  new Promise((done) => globalThis.requestAnimationFrame(() => setTimeout(() => done(performance.now()))));

async function measure(browser, file) {
  const page = await openPage(browser);
  await page.goto(pathToFileURL(file).href);
  await page.waitForSelector('.graph .flagged', { state: 'attached' });
  const times = [await page.evaluate(painted)];
  for (const name of TABS) {
    const started = await page.getByRole('tab', { name }).evaluate((tab) => {
      const now = performance.now();
      tab.click();
      return now;
    });
    times.push((await page.evaluate(painted)) - started);
  }
  await page.context().close();
  return times;
}

const dir = workFolder('report');
mkdirSync(join(dir, 'src'), { recursive: true });
for (let file = 0; file < FILES; file++) {
  const functions = Array.from({ length: FUNCTIONS_PER_FILE }, (_, index) =>
    functionText(`price${file}_${index}`),
  );
  writeFileSync(join(dir, `src/part${file}.js`), functions.join('\n'));
}
writeFileSync(join(dir, 'orders.test.js'), TESTS);
timedCli(dir, 'run', '--include', 'src/**', '--', process.execPath, 'orders.test.js');
const writing = timedCli(dir, 'report', '--out', 'report.html');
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
  `${FILES * FUNCTIONS_PER_FILE} functions, ${INPUTS} inputs. \`report\` wrote ${megabytes} MB in ${Math.round(writing)} ms.\n`,
);
printTable([
  ['In Chromium', `Median of ${ROUNDS}, ms`, 'Slowest, ms'],
  ...['Opening, until the first divergence is painted (target: 1,000)', ...TABS].map((name, index) => {
    const times = rounds.map((round) => round[index]);
    return [name, Math.round(median(times)), Math.round(Math.max(...times))];
  }),
]);
