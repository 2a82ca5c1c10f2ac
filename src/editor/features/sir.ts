/** Runs a SIR object, and lists its fault matrix: for each version, the tests that expose it. */
import { dirname } from 'node:path';
import { counted } from '../../analysis/words';
import type { SirDetails, SirVersion } from '../../inputs/sir/result';
import { Store } from '../../profile/store';
import { answered, callOf, command, plain } from '../commands';
import { fileArgument } from '../running/jobs';
import { locationOf, rootOf } from '../running/stores';
import type { Feature } from '../services';
import { present } from '../views/present';
import { resultsView } from '../views/results-view';
import { icon, moreRows, OUTCOME_ICONS, type Row } from '../views/rows';
import { vscode } from '../vscode';

const MOST_TESTS = 200;

export const sir: Feature = (services) => {
  const { profiles, runner, context } = services;
  return [
    ...resultsView(profiles, 'sir', async (profile) => {
      const details = await profile.ask.sir();
      return details?.versions.map((version) => versionRow(details, version));
    }),
    command('runSir', async () => {
      const object = await chooseObject();
      const value = context.workspaceState.get('sirCommand', 'node main.cjs');
      const prompt = "The command that runs a version. Each test's arguments are added to it.";
      const line = await answered(vscode.window.showInputBox({ title: 'Run SIR Object', prompt, value }));
      await context.workspaceState.update('sirCommand', line);
      const cwd = rootOf(object);
      const args = ['sir', fileArgument(cwd, object.fsPath) || '.', `--command=${line}`];
      await runner.record({ title: 'Running the SIR object', cwd, args });
      await present(services, 'sir', 'faults');
    }),
    command('showSirVersion', async (name: string) => {
      const { location } = profiles.require();
      await profiles.open(locationOf(new Store({ store: dirname(location.file) }).fileOf(name)));
      await present(services, 'sir');
    }),
  ];
};

async function chooseObject(): Promise<vscode.Uri> {
  const plans = await vscode.workspace.findFiles('**/testplans{,.alt}/**', '**/node_modules/**', 5000);
  const found = new Set(plans.map(({ fsPath }) => fsPath.replace(/[\\/]testplans(\.alt)?[\\/].*/, '')));
  const items = [...found].map((path) => ({ path, label: plain(vscode.workspace.asRelativePath(path)) }));
  const browse = { path: undefined, label: 'Browse…' };
  const { path } = await answered(
    vscode.window.showQuickPick([...items, browse], { title: 'Run SIR Object' }),
  );
  if (path) return vscode.Uri.file(path);
  return (await answered(vscode.window.showOpenDialog({ canSelectFolders: true, canSelectFiles: false })))[0];
}

function versionRow(
  { tests, version: shown }: SirDetails,
  { name, profile, exposing, disagreements }: SirVersion,
): Row {
  const remarks = [
    `exposed by ${exposing.length} of ${counted(tests.length, 'test')}`,
    disagreements.length > 0 && `the stored matrix differs in ${disagreements.length}`,
    name === shown && 'on show',
  ];
  const items = exposing.slice(0, MOST_TESTS);
  const testRows = (): Row[] => [
    ...items.map((test) => ({ label: `test ${test}`, description: tests[test], icon: OUTCOME_ICONS.failed })),
    ...moreRows({ items, total: exposing.length }),
  ];
  return {
    id: name,
    label: name,
    description: remarks.filter(Boolean).join(' · '),
    icon: exposing.length > 0 ? icon('bug', 'testing.iconFailed') : icon('circle-large-outline'),
    command: callOf('showSirVersion', 'Show Version', profile),
    children: exposing.length > 0 ? testRows : undefined,
  };
}
