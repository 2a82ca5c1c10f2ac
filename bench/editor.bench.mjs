// In a real VS Code: how long the extension takes to activate, and how long it ever holds up the extension
// host while it shows a profile of 5,000 functions and 10,000 inputs.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createVSIX } from '@vscode/vsce';
import { tsImport } from 'tsx/esm/api';
import { FUNCTIONS, INPUTS, profileLargeProject } from './large-project.mjs';
import { median, printTable, workFolder } from './support.mjs';

/** Runs as a second extension in the same host, and logs each time that its 2 ms timer comes late. */
function watchHost(require, log) {
  const fs = require('node:fs');
  // Linux tells how long a thread was on a core, which leaves out waiting for one.
  const SCHEDULER = '/proc/thread-self/schedstat';
  const onCore = fs.existsSync(SCHEDULER)
    ? () => parseInt(fs.readFileSync(SCHEDULER, 'utf8')) / 1e6
    : () => 0;
  let last = { wall: performance.now(), cpu: onCore() };
  setInterval(() => {
    const now = { wall: performance.now(), cpu: onCore() };
    if (now.wall - last.wall > 4) fs.appendFileSync(log, `${now.wall - last.wall} ${now.cpu - last.cpu}\n`);
    last = now;
  }, 2);
}

async function packageWatcher(log) {
  const cwd = workFolder('editor-watcher');
  const manifest = { name: 'watcher', publisher: 'bench', version: '1.0.0', engines: { vscode: '^1.110.0' } };
  const entry = { main: 'main.js', files: ['main.js'], activationEvents: ['onStartupFinished'] };
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ ...manifest, ...entry }));
  writeFileSync(
    join(cwd, 'main.js'),
    `exports.activate = () => (${watchHost})(require, ${JSON.stringify(log)});`,
  );
  const packagePath = join(cwd, 'watcher.vsix');
  const print = console.log;
  console.log = () => {};
  await createVSIX({
    cwd,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
  console.log = print;
  return packagePath;
}

/** VS Code's own figure: loading the bundle, and running `activate`. */
async function activationTime(code) {
  await code.command('Developer: Show Running Extensions');
  const row = code.page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'Path Spectra' });
  const time = Number(/Activation: (\d+)ms/.exec(await row.textContent())[1]);
  await code.command('View: Close All Editors');
  return time;
}

const dir = workFolder('editor');
const store = join(dir, '.path-spectra');
const setAside = join(workFolder('editor-watcher'), 'run.profile');
const log = join(workFolder('editor-watcher'), 'pauses.log');
profileLargeProject(dir);
renameSync(join(store, 'run.profile'), setAside);
rmSync(store, { recursive: true });
mkdirSync(store);

const { launchVsCode } = await tsImport('../test/editor/launch.ts', import.meta.url);
const { code, close } = await launchVsCode({ roots: [dir], extensions: [await packageWatcher(log)] });
const rows = [];

/** Milliseconds of processor time that our child processes, VS Code and its browser, have used. Linux only. */
function processorTime() {
  if (process.platform !== 'linux') return NaN;
  const all = readdirSync('/proc').flatMap((pid) => {
    try {
      const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/.*\) /, '').split(' ').map(Number);
      return { pid: Number(pid), parent: fields[1], time: (fields[11] + fields[12]) * 10 };
    } catch {
      return [];
    }
  });
  const below = (pid) =>
    all.filter(({ parent }) => parent === pid).reduce((sum, child) => sum + child.time + below(child.pid), 0);
  return below(process.pid);
}

/** Playwright's own waiting looks only every half second, in the end. */
async function appeared(locator) {
  for (const deadline = Date.now() + 120_000; (await locator.count()) === 0; await sleep(50)) {
    if (Date.now() > deadline) throw new Error(`${locator} did not appear.`);
  }
}

async function step(name, action) {
  writeFileSync(log, '');
  const before = processorTime();
  const started = performance.now();
  await action();
  const took = performance.now() - started;
  const worked = processorTime() - before;
  await sleep(2000);
  const pauses = readFileSync(log, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split(' ').map(Number));
  const longest = (column) => Math.round(Math.max(0, ...pauses.map((pause) => pause[column])));
  rows.push([name, Math.round(took), worked, longest(0), longest(1)]);
}

try {
  // One start says little: VS Code's own extensions are starting on the same cores.
  const activations = [await activationTime(code)];
  while (activations.length < 5) {
    await code.page.reload();
    await code.ready();
    await sleep(3000);
    activations.push(await activationTime(code));
  }
  console.log(
    `Activation (target: under 100 ms): median ${median(activations)} ms, of ${activations.join(', ')}.\n`,
  );
  // The first JavaScript file starts VS Code's own language support in the same host. That is not ours.
  await code.open(join(dir, 'src/part0.js'));
  await code.lens('Profile with Inputs').waitFor();
  await sleep(5000);

  await step('Nothing', () => {});
  let guttersTook;
  await step('A new profile appears, until its sets are compared', async () => {
    const started = performance.now();
    renameSync(setAside, join(store, 'run.profile'));
    await appeared(code.editor('part0.js').locator('.coverage-deco-gutter'));
    guttersTook = performance.now() - started;
    await appeared(code.status('divergences'));
  });
  rows.push(['Of that, until its gutters show', Math.round(guttersTook), '', '', '']);

  await step('Open the panel and light the first finding', async () => {
    await code.status('of paths').click();
    await code.row(/ against /).click();
    await code.status('Decision').waitFor();
  });
  for (const when of ['first', 'again']) {
    await code.pane('Path Divergences').hover();
    await step(`Show Report (${when}), until its first finding shows (target: 1,000)`, async () => {
      await code.pane('Path Divergences').getByRole('button', { name: 'Show Report' }).click();
      await appeared(code.webview.locator('.verdict'));
    });
    if (when === 'first') await code.command('View: Close Editor');
  }
  await step('Compare the sets the other way round', async () => {
    await code.command('Path Spectra: Compare Sets');
    await code.quickRow('failed').click();
    await code.page.locator('.quick-input-title', { hasText: '2 of 2' }).waitFor();
    await code.quickRow('passed').click();
    await code.pane('passed against failed').waitFor();
  });
} finally {
  await close();
}

console.log(`${FUNCTIONS} functions, ${INPUTS} inputs. The target for the host's longest pause is 50 ms.\n`);
printTable([
  ['Step', 'Took, ms', 'CPU of all processes, ms', 'Longest pause, ms', 'Most CPU in a pause, ms'],
  ...rows,
]);
