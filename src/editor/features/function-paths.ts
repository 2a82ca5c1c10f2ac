/** "3 of 8 paths" above each function that has a choice, and going through those paths. */
import { formatCount } from '../../analysis/figures';
import { counted } from '../../analysis/words';
import type { FunctionMark } from '../analyst/analyst';
import type { PathChoice } from '../analyst/paths';
import { callOf, command, plain, reporting } from '../commands';
import { PROFILED_DOCUMENTS } from '../open-profile';
import type { Feature, Services } from '../services';
import { vscode } from '../vscode';

/** VS Code shows no more lenses than this in one file. */
const MOST_LENSES = 500;

export const functionPaths: Feature = (services) => {
  const { profiles, litPath } = services;
  return [
    vscode.languages.registerCodeLensProvider(PROFILED_DOCUMENTS, {
      onDidChangeCodeLenses: profiles.onDidOpen,
      async provideCodeLenses(document) {
        const profile = profiles.current;
        const file = profile?.fileOf(document.uri);
        if (!profile?.summary.hasCounts || file === undefined) return [];
        const marks = await profile.ask.functionsIn(file);
        const alignment = (await profile.align(document))!;
        return marks.slice(0, MOST_LENSES).flatMap((mark) => {
          const range = alignment.range(mark.name);
          return range
            ? new vscode.CodeLens(range, lensOf(file, mark, !alignment.intactRange(mark.whole)))
            : [];
        });
      },
    }),
    command('choosePath', (file: number, unit: number) => choosePath(services, file, unit)),
    command('nextDecision', () => litPath.stepBy(1)),
    command('previousDecision', () => litPath.stepBy(-1)),
    command('hidePath', () => litPath.clear()),
  ];
};

function lensOf(file: number, { unit, paths, cut }: FunctionMark, isStale: boolean): vscode.Command {
  const figure = `${formatCount(paths.covered)} of ${formatCount(paths.total)} ${cut ? 'path pieces' : 'paths'}`;
  if (isStale) return callOf('profileAgain', `$(history)\u00a0${figure} (stale: profile again)`);
  const tooltip = 'A path is one way through the decisions of this function. Click to see those that ran.';
  return { ...callOf('choosePath', figure, file, unit), tooltip };
}

async function choosePath(
  { profiles, litPath, report }: Services,
  file: number,
  unit: number,
): Promise<void> {
  const profile = profiles.require();
  const { items, total } = await profile.ask.pathChoices(file, unit);
  if (total === 0) return void vscode.window.showInformationMessage('No input called this function.');
  const show = reporting(({ address }: PathChoice) => {
    report.tell({ type: 'showPath', ...address });
    return litPath.show(profile, address);
  });
  const choices = items.map((choice) => {
    const sets = choice.inputs.map(([set, inputs]) => `${counted(inputs, 'input')} of ${set}`);
    return { ...choice, label: plain(sets.join(', ')) || 'outside any input', detail: plain(choice.words) };
  });
  const chosen = await vscode.window.showQuickPick(choices, {
    title:
      items.length < total
        ? `The ${items.length} rarest of ${formatCount(total)} paths that ran`
        : 'Paths that ran, rarest first',
    placeHolder: 'Move through the list to light each path in the source',
    matchOnDetail: true,
    onDidSelectItem: (choice) => show(choice as (typeof choices)[number]),
  });
  await (chosen ? show(chosen) : litPath.clear());
}
