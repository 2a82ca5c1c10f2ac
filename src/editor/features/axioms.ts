/** Runs an axiom file, and shows each axiom's result above it and in the side panel. */
import { basename } from 'node:path';
import { formatCount } from '../../analysis/figures';
import { counted } from '../../analysis/words';
import { assignmentWords, type AxiomOutcome, failureWords } from '../../profile/axiom-details';
import { answered, callOf, command, plain, Refusal } from '../commands';
import type { OpenProfile } from '../open-profile';
import { fileArgument } from '../running/jobs';
import { rootOf } from '../running/stores';
import type { Feature, Services } from '../services';
import { present } from '../views/present';
import { resultsView } from '../views/results-view';
import { OUTCOME_ICONS, type Row } from '../views/rows';
import { vscode } from '../vscode';
import { AXIOM_DOCUMENTS, siblingOf } from './axiom-squiggles';

export const axioms: Feature = (services) => {
  const { profiles } = services;
  return [
    ...resultsView(profiles, 'axioms', async (profile) => {
      const details = await profile.ask.axioms();
      return details?.axioms.map((axiom) => axiomRow(details.file, axiom));
    }),
    vscode.languages.registerCodeLensProvider(AXIOM_DOCUMENTS, {
      onDidChangeCodeLenses: profiles.onDidOpen,
      provideCodeLenses: async (document) => [
        new vscode.CodeLens(
          new vscode.Range(0, 0, 0, 0),
          callOf('checkAxioms', '$(play)\u00a0Check axioms', document.uri),
        ),
        ...(profiles.current ? await resultLenses(profiles.current, document) : []),
      ],
    }),
    command('checkAxioms', async (given?: unknown) => check(services, await chooseAxioms(given))),
    command('explainAxiom', async (sets: [string, string]) => {
      await profiles.compare(sets);
      await present(services, 'axioms');
    }),
  ];
};

async function chooseAxioms(given: unknown): Promise<vscode.Uri> {
  const active = vscode.window.activeTextEditor?.document;
  const uri =
    given instanceof vscode.Uri
      ? given
      : active && vscode.languages.match(AXIOM_DOCUMENTS, active) && active.uri;
  if (uri) return siblingOf(uri, 'axioms');
  const found = await vscode.workspace.findFiles('**/*.axioms', '**/node_modules/**');
  if (found.length === 0) throw new Error('This workspace has no .axioms file.');
  const items = found.map((uri) => ({ uri, label: plain(vscode.workspace.asRelativePath(uri)) }));
  return (await answered(vscode.window.showQuickPick(items, { title: 'Check Axioms' }))).uri;
}

async function check(services: Services, file: vscode.Uri, module?: vscode.Uri): Promise<void> {
  const cwd = rootOf(file);
  const args = ['axioms', fileArgument(cwd, file.fsPath), '--progress=json'];
  if (module) args.push(`--module=${module.fsPath}`);
  try {
    await services.runner.record({ title: `Checking ${basename(file.fsPath)}`, cwd, args });
  } catch (error) {
    if (module || !(error instanceof Refusal && error.message.includes('--module'))) throw error;
    const title = `Which module does ${basename(file.fsPath)} describe?`;
    const [chosen] = await answered(
      vscode.window.showOpenDialog({ title, defaultUri: vscode.Uri.joinPath(file, '..') }),
    );
    return check(services, file, chosen);
  }
  await present(services, 'axioms', 'axioms');
}

/** Each sits on the line that starts with its axiom's name, wherever edits have moved that. */
async function resultLenses(profile: OpenProfile, document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
  const details = await profile.ask.axioms();
  if (!details || profile.uriOf(details.file).fsPath !== document.uri.fsPath) return [];
  const firstWords = document
    .getText()
    .split('\n')
    .map((line) => /^\s*(\w+)(?![\w(])/.exec(line)?.[1]);
  return details.axioms.flatMap((axiom) => {
    const line = firstWords[axiom.line - 1] === axiom.name ? axiom.line - 1 : firstWords.indexOf(axiom.name);
    if (line < 0) return [];
    const title = `$(${axiom.failures > 0 ? 'error' : 'pass'})\u00a0${resultWords(axiom)}`;
    const action = isComparable(axiom) ? callOf('explainAxiom', title, axiom.sets) : { title, command: '' };
    return new vscode.CodeLens(document.lineAt(line).range, action);
  });
}

function isComparable({ tests, failures, untried }: AxiomOutcome): boolean {
  return failures > 0 && failures + untried < tests;
}

function resultWords({ tests, failures }: AxiomOutcome): string {
  return failures > 0
    ? `failed ${formatCount(failures)} of ${counted(tests, 'test')}`
    : `passed ${counted(tests, 'test')}`;
}

function axiomRow(file: string, axiom: AxiomOutcome): Row {
  const show = callOf('showLine', 'Show Axiom', file, axiom.line);
  const examples = axiom.examples.map(({ assignment, ...failure }): Row => {
    const [label, description] = [assignmentWords(assignment) || axiom.name, failureWords(failure)];
    return { label, description, tooltip: `${label}\n${description}`, command: show };
  });
  return {
    label: axiom.name,
    description: resultWords(axiom),
    icon: OUTCOME_ICONS[axiom.failures > 0 ? 'failed' : 'passed'],
    command: isComparable(axiom) ? callOf('explainAxiom', 'Show Where It Fails', axiom.sets) : show,
    children: examples.length > 0 ? () => examples : undefined,
  };
}
