/** The window that the scenes share, and the folders that are open in it. */
import { execSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ROOT, writeFiles } from '../support';
import { launchVsCode } from './launch';
import { PATIENCE, type Workbench } from './workbench';

export const stage = {} as {
  code: Workbench;
  /** A copy of the year-2000 example. */
  example: string;
  /** A project with the `bytes` package installed. Scenes add their own files to it. */
  project: string;
  /** Its settings name a Node that isn't there. */
  nodeless: string;
  /** Not in the workspace. */
  outside: string;
};

export async function openStage() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'spectra editor ')));
  const [example, project, nodeless, outside] = ['year 2000', 'my project', 'nodeless', 'outside'].map(
    (name) => join(dir, name),
  );
  cpSync(join(ROOT, 'examples/year-2000'), example, {
    recursive: true,
    filter: (file) => !file.endsWith('.path-spectra'),
  });
  writeFiles(project, { 'package.json': { private: true } });
  writeFiles(nodeless, { '.vscode/settings.json': { 'pathSpectra.nodePath': join(outside, 'node') } });
  mkdirSync(outside);
  execSync('npm install bytes@3.1.0 --prefer-offline --no-audit --no-fund', { cwd: project, stdio: 'pipe' });

  const { code, close } = await launchVsCode({ roots: [example, project, nodeless], askForTrust: true });
  Object.assign(stage, { code, example, project, nodeless, outside });
  return async () => {
    await close();
    rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  };
}

export function eventually(read) {
  return expect.poll(read, { timeout: PATIENCE, interval: 100 });
}

export async function keepScreenshot(name) {
  const path = join(ROOT, '.cache/screenshots', `${name.replace(/\W+/g, '-').slice(0, 60)}.png`);
  await stage.code.page.screenshot({ path });
  console.log(`The window at that moment: ${path}`);
}

/** Profiles an inputs file from the palette, and waits until the panel shows these sets. */
export async function profileInputs(file, sets) {
  await stage.code.open(file);
  await stage.code.command('Path Spectra: Profile with Inputs');
  await stage.code.pane(sets).waitFor();
  // It takes the focus, which would close a palette that is open by then.
  await stage.code.page.locator('.part.sidebar:focus-within').waitFor();
}
