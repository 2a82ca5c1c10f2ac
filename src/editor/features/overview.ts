/** The Sets and Coverage view, the status bar's figure, and choosing which sets to compare. */
import { formatCount, formatPercent, type Ratio } from '../../analysis/figures';
import type { SetSize } from '../../analysis/sets';
import { counted } from '../../analysis/words';
import { answered, callOf, command, commandId, plain } from '../commands';
import type { OpenProfile } from '../open-profile';
import type { Feature } from '../services';
import { present } from '../views/present';
import { icon, inputRows, noteRows, type Row, RowTree } from '../views/rows';
import { vscode } from '../vscode';

const MEASURES = { statements: 'Statements', branches: 'Branches', paths: 'Paths' } as const;

export const overview: Feature = (services) => {
  const { profiles, report } = services;
  const tree = new RowTree('overview');
  const status = vscode.window.createStatusBarItem('figure', vscode.StatusBarAlignment.Left, -1);
  status.name = 'Path Spectra';
  status.command = `${commandId('divergences')}.focus`;
  const refresh = (): void => {
    const profile = profiles.current;
    tree.view.description = profile?.summary.name;
    tree.show(profile ? overviewRows(profile) : []);
    if (!profile?.summary.hasCounts) return status.hide();
    status.text = statusText(profile);
    const figures = figureRows(profile).map(({ label, description }) => `${label} (${description})`);
    status.tooltip = [`Path Spectra: ${plain(profile.summary.name)}`, ...figures].join('\n');
    status.show();
  };
  return [
    tree,
    status,
    profiles.onDidChange(refresh),
    command('showReport', (section?: unknown) =>
      report.show({ section: typeof section === 'string' ? section : undefined, preserveFocus: false }),
    ),
    command('compareSets', async () => {
      const sets = filledSets(profiles.require());
      if (sets.length < 2)
        throw new Error('This profile has only one set of inputs, so there is nothing to compare.');
      const a = await pickSet(sets, 'Compare Sets (1 of 2)', 'The set that behaves as it should');
      const others = sets.filter(({ name }) => name !== a);
      const b = await pickSet(others, 'Compare Sets (2 of 2)', `The set that may part from "${a}"`);
      await profiles.compare([a, b]);
      await present(services);
    }),
  ];
};

function filledSets({ summary }: OpenProfile): SetSize[] {
  return summary.sets.filter(({ inputs }) => inputs > 0);
}

async function pickSet(sets: SetSize[], title: string, placeHolder: string): Promise<string> {
  const items = sets.map(({ name, inputs }) => ({
    name,
    label: plain(name),
    description: counted(inputs, 'input'),
  }));
  return (await answered(vscode.window.showQuickPick(items, { title, placeHolder }))).name;
}

function statusText({ summary: { total }, findings }: OpenProfile): string {
  const measure = total.paths.total > 0 ? 'paths' : 'statements';
  const figure = `$(type-hierarchy-sub) ${formatPercent(total[measure])} of ${measure}`;
  return findings ? `${figure} · ${counted(findings.divergences.total, 'divergence')}` : figure;
}

function figureRows({ summary }: OpenProfile): Row[] {
  return Object.entries(MEASURES).map(([measure, title]) => {
    const ratio: Ratio = summary.total[measure as keyof typeof MEASURES];
    return {
      label: `${title} ${formatPercent(ratio)}`,
      description: `${formatCount(ratio.covered)} of ${formatCount(ratio.total)}`,
      icon: icon('pie-chart'),
      command: callOf('showReport', 'Show Coverage', 'coverage'),
    };
  });
}

function overviewRows(profile: OpenProfile): Row[] {
  const { summary, findings } = profile;
  const sets = filledSets(profile).map(({ name, inputs }): Row => ({
    label: name,
    description: counted(inputs, 'input') + (findings?.sets.includes(name) ? ' · compared' : ''),
    icon: icon('layers'),
    children: async () => inputRows(profile, await profile.ask.inputsOfSet(name)),
  }));
  const notes = new Set([...summary.notes, ...(findings?.notes ?? [])]);
  return [...(summary.hasCounts ? figureRows(profile) : []), ...sets, ...noteRows([...notes])];
}
