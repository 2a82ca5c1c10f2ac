/** Runs a SIR object's plan on its versions, and judges each test. */
import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { isFile } from '../../common/files';
import { UsageError } from '../../common/usage-error';
import type { Profile } from '../../profile/profile';
import type { Store } from '../../profile/store';
import { inLanes } from '../runner/lanes';
import { codeOf, type DownloadOptions } from './download';
import type { SirObject, Version } from './object';
import { differenceOf, storedExpectations, storedOutputsFolder } from './oracle';
import type { SirTest } from './plan';
import { runVersion, type VersionRun } from './run-version';
import { literal, splitShellText } from './shell-words';
import { Workspace } from './workspace';

export interface ExperimentOptions extends DownloadOptions {
  /** Words that name a file of the version resolve there. Default: `node main.cjs`. */
  command?: string;
  /** Run only these versions, and the base. */
  versions?: string[];
  /** Compare with stored outputs, in this folder or in the object's own, and not with the base version. */
  outputs?: string | true;
  /** Consent to run the scripts and drivers that the plan names. */
  scripts?: boolean;
  /** For each test, in ms. Default: 5000. */
  timeout?: number;
  /** How many versions run at once. Default: one for each core. */
  jobs?: number;
  onProgress?(progress: { done: number; total: number; name: string }): void;
}

export interface JudgedVersion {
  name: string;
  /** The exposing tests have failed. */
  profile: Profile;
  isOracle: boolean;
  /** Copies its outputs to a folder. */
  saveOutputs(dir: string): void;
}

/** The scratch copies live until `use` returns. */
export async function withExperiment<T>(
  object: SirObject,
  tests: SirTest[],
  store: Store,
  options: ExperimentOptions,
  use: (versions: JudgedVersion[], oracle: string) => T,
): Promise<T> {
  const command = splitShellText(options.command ?? 'node main.cjs', { file: '--command' }).words.map(
    literal,
  );
  if (command.length === 0) throw new UsageError('the command is empty.');
  checkTests(tests, object, options);
  const outputs = outputsFolder(object, store, options);
  const stored = outputs === undefined ? undefined : storedExpectations(outputs, tests, object);
  const base = stored ? undefined : object.base;
  const versions = chosenVersions(object, options.versions, base);
  const codes: string[] = [];
  for (const version of versions) codes.push(await codeOf(version, object, store, options));

  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'path-spectra-sir-')));
  try {
    let done = 0;
    const runs: (VersionRun & { workspace: Workspace })[] = [];
    const runOne = async (index: number, signal: AbortSignal): Promise<void> => {
      const { name } = versions[index];
      const workspace = new Workspace(join(scratch, name), object, codes[index], command);
      const onTest = (): void =>
        options.onProgress?.({ done: ++done, total: versions.length * tests.length, name });
      const shownAs = object.shown(codes[index]);
      const run = await runVersion(workspace, tests, {
        shownAs,
        timeout: options.timeout ?? 5000,
        signal,
        onTest,
      });
      if (versions[index] === base) refuseEmpty(run, workspace, command, shownAs);
      rmSync(workspace.inputs, { recursive: true, force: true });
      runs[index] = { ...run, workspace };
    };
    await inLanes(
      [...versions.keys()],
      options.jobs ?? availableParallelism(),
      options.signal,
      async (queue, signal) => {
        for (const index of queue) if (!signal.aborted) await runOne(index, signal);
      },
    );
    if (runs.every(({ profile }) => profile.paths.length === 0)) {
      refuseEmpty(runs[0], runs[0].workspace, command, object.shown(codes[0]));
    }
    const oracle = base?.name ?? object.shown(outputs!);
    const expectations = stored ?? runs[0].behaviours;
    const judged = runs.map(({ behaviours, profile, workspace }, index): JudgedVersion => {
      behaviours.forEach((behaviour, test) => {
        const failure = differenceOf(behaviour, expectations[test], oracle);
        if (failure) Object.assign(profile.inputs[test], { outcome: 'failed', failure });
      });
      const saveOutputs = (dir: string): void => cpSync(workspace.outputs, dir, { recursive: true });
      return { name: versions[index].name, profile, isOracle: versions[index] === base, saveOutputs };
    });
    return use(judged, oracle);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function checkTests(tests: SirTest[], object: SirObject, { scripts }: ExperimentOptions): void {
  let hasScripts = false;
  for (const { before, after, driver, stdin, place } of tests) {
    hasScripts ||= before.length + after.length > 0 || driver !== undefined;
    if (hasScripts && !scripts) {
      throw new UsageError(
        'this test runs a script or a driver of the object. Read it, then add --scripts.',
        place,
      );
    }
    // From the first script on, files may be made as the plan runs.
    if (!hasScripts && stdin && stdin !== '/dev/null' && !isFile(resolve(object.path('inputs'), stdin))) {
      throw new UsageError(`there is no file "${stdin}" in ${object.shown(object.path('inputs'))}.`, place);
    }
  }
}

function outputsFolder(object: SirObject, store: Store, { outputs }: ExperimentOptions): string | undefined {
  if (typeof outputs === 'string') return object.firstFolder(outputs) ?? resolve(store.cwd, outputs);
  if (object.base && !outputs) return undefined;
  const folder = storedOutputsFolder(object);
  if (folder) return folder;
  const lacks = object.base ? 'no stored outputs' : 'neither a base version v0 nor stored outputs';
  throw new UsageError(`it has ${lacks} to compare with.`, { file: object.shown(object.dir) });
}

function chosenVersions(object: SirObject, names: string[] = [], base?: Version): Version[] {
  const all = object.versions.map(({ name }) => name);
  const unknown = names.find((name) => !all.includes(name));
  if (unknown !== undefined) {
    throw new UsageError(`it has no version "${unknown}". There are: ${all.join(', ')}.`, {
      file: object.shown(object.dir),
    });
  }
  return object.versions.filter(
    (version) => names.length === 0 || version === base || names.includes(version.name),
  );
}

/** With a mistyped command, every version would fail alike and seem free of faults. */
function refuseEmpty(
  { profile, behaviours }: VersionRun,
  workspace: Workspace,
  command: string[],
  file: string,
): void {
  if (profile.paths.length > 0) return;
  const [{ status, stderr }] = behaviours;
  const said = /^\w*Error\b.*/m.exec(stderr)?.[0] ?? stderr.trim().split('\n')[0];
  const how = `${status}${said && `: ${workspace.withoutDir(said)}`}`;
  throw new UsageError(
    `\`${command.join(' ')}\` ran none of this version's code; check --command. The first test had ${how}`,
    { file },
  );
}
