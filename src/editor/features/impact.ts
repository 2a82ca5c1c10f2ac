/** The Change Impact view: what changed since the profile, the tests that it affects, and what broke them. */
import { basename } from 'node:path';
import type { Change, Failure, Impact, ImpactRun } from '../../analysis/impact/result';
import { CHANGE_WORDS } from '../../report/impact-text';
import { answered, command, commandId, plain } from '../commands';
import type { OpenProfile } from '../open-profile';
import { confirmOrigin, storeArguments } from '../running/jobs';
import type { Job } from '../running/runner';
import type { Feature } from '../services';
import { RowTree } from '../views/rows';
import { vscode } from '../vscode';
import { impactRows } from './impact-rows';

/** Read-only documents with a file as it was. They outlast the profile, which a run replaces. */
const EARLIER_SCHEME = 'path-spectra-earlier';

export const impact: Feature = ({ context, profiles, runner }) => {
  const tree = new RowTree('impact');
  let shown: { profile: OpenProfile; result: Impact | ImpactRun } | undefined;

  const jobFor = (profile: OpenProfile, title: string, ...flags: string[]): Job => ({
    title,
    cwd: profile.location.root,
    args: ['impact', '--json', '--sources', ...flags, ...storeArguments(profile)],
  });
  const show = async (profile: OpenProfile, json: string): Promise<void> => {
    shown = { profile, result: JSON.parse(json) as Impact };
    tree.show(impactRows(shown.result));
    await vscode.commands.executeCommand(`${commandId('impact')}.focus`);
  };

  const showChange = async ({ file, line = 1, kind }: Change): Promise<void> => {
    const { profile, result } = shown!;
    const working = profile.uriOf(file);
    const selection = new vscode.Range(line - 1, 0, line - 1, 0);
    if (result.sources?.[file] === undefined) {
      if (kind !== 'DEPENDENCY') await vscode.commands.executeCommand('vscode.open', working);
      return;
    }
    const earlier = (query: object): vscode.Uri =>
      vscode.Uri.from({ scheme: EARLIER_SCHEME, path: `/${basename(file)}`, query: JSON.stringify(query) });
    const now = await vscode.workspace.fs.stat(working).then(
      () => working,
      () => earlier({}),
    );
    const title = `${basename(file)} (as profiled ↔ now)`;
    await vscode.commands.executeCommand(
      'vscode.diff',
      earlier({ file, at: profile.summary.created }),
      now,
      title,
      { selection },
    );
  };

  const showAffecting = async (row?: { failure?: Failure }): Promise<void> => {
    const { changes = [], failures = [] } = (shown?.result ?? {}) as Partial<ImpactRun>;
    if (failures.length === 0) throw new Error('No test has failed in "Run Affected Tests". Run that first.');
    const failure =
      row?.failure ?? (await choose(failures, 'Failed tests', ({ name, file }) => [name, file]));
    if (failure.changes.length === 0) throw new Error(`"${failure.name}" ran none of the changes.`);
    const suspects = failure.changes.map(({ id }) => changes.find((change) => change.id === id)!);
    const title = `Changes that "${failure.name}" ran, best suspect first`;
    await showChange(
      await choose(suspects, title, ({ name, file, kind }) => [
        name ?? file,
        `${CHANGE_WORDS[kind]} in ${file}`,
      ]),
    );
  };

  return [
    tree,
    command('showImpact', async () => {
      const profile = profiles.require();
      await show(profile, (await runner.complete(jobFor(profile, 'Finding the affected tests'))).stdout);
    }),
    command('runAffected', async () => {
      await confirmOrigin(context.workspaceState, profiles.require());
      const { profile, stdout } = await runner.record(
        jobFor(profiles.require(), 'Running the affected tests', '--run'),
      );
      await show(profile, stdout);
    }),
    command('showAffectingChanges', showAffecting),
    command('showChange', showChange),
    vscode.workspace.registerTextDocumentContentProvider(EARLIER_SCHEME, {
      provideTextDocumentContent: ({ query }) =>
        shown?.result.sources?.[(JSON.parse(query) as { file: string }).file] ?? '',
    }),
    profiles.onDidChange(() => {
      if (!shown || profiles.current?.summary.created === shown.profile.summary.created) return;
      shown = undefined;
      tree.show([]);
    }),
  ];
};

/** Asks only if there is a choice. */
async function choose<Item>(
  items: Item[],
  title: string,
  wordsOf: (item: Item) => [string, string?],
): Promise<Item> {
  if (items.length === 1) return items[0];
  const picks = items.map((item) => {
    const [label, description = ''] = wordsOf(item);
    return { item, label: plain(label), description: plain(description) };
  });
  return (await answered(vscode.window.showQuickPick(picks, { title }))).item;
}
