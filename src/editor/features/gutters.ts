/** Statement and branch gutters, through VS Code's own coverage API. Sets and inputs are its "tests". */
import { setImmediate } from 'node:timers/promises';
import type { Ratio } from '../../analysis/figures';
import type { Alignment } from '../alignment';
import type { Gutters } from '../analyst/gutters';
import type { InputRow } from '../analyst/subject';
import { command, commandId, debounced, execute, plain, reporting } from '../commands';
import type { OpenProfile } from '../open-profile';
import type { Feature } from '../services';
import { vscode } from '../vscode';

/** VS Code does some work for each item, so they are handed over a few at a time. */
const BATCH = 100;

export const gutters: Feature = ({ profiles }) => {
  const publisher = new CoveragePublisher();
  const publish = reporting(() => publisher.publish(profiles.current));
  // VS Code moves the marks of a visible file as it is edited, but draws them afresh from what we first gave it.
  const publishIfEdited = debounced(200, () => publisher.hasOutdatedFile() && publish());
  // It holds up the analyst, so it waits until VS Code has asked for the marks of the visible files.
  // A failure shows when the report is asked for.
  const prepareReport = debounced(1000, () => profiles.current?.ask.prepareReport().catch(() => {}));
  return [
    publisher,
    profiles.onDidOpen(async () => {
      await publish();
      prepareReport();
    }),
    vscode.window.onDidChangeActiveTextEditor(publishIfEdited),
    vscode.workspace.onDidChangeTextDocument(({ document }) => document.isDirty || publishIfEdited()),
    command('showCoverage', () => publisher.publish(profiles.require())),
  ];
};

class CoveragePublisher implements vscode.Disposable {
  private controller: vscode.TestController | undefined;
  /** For each document whose details VS Code has: its text at the time. */
  private readonly served = new Map<string, string>();

  hasOutdatedFile(): boolean {
    return vscode.window.visibleTextEditors.some(({ document }) => {
      const text = this.served.get(document.uri.toString());
      return text !== undefined && text !== document.getText();
    });
  }

  async publish(profile: OpenProfile | undefined): Promise<void> {
    const hadCoverage = this.controller !== undefined;
    this.dispose();
    if (!profile?.summary.hasCounts)
      return void (hadCoverage && vscode.commands.executeCommand('testing.coverage.close'));
    const controller = (this.controller = vscode.tests.createTestController(
      commandId('inputs'),
      'Path Spectra',
    ));
    const subjects = new Map<vscode.TestItem, string | number>();
    const runProfile = controller.createRunProfile(
      'Profile Again',
      vscode.TestRunProfileKind.Coverage,
      () => void execute('profileAgain'),
    );
    runProfile.loadDetailedCoverage = (_, { uri }) => this.details(profile, uri);
    runProfile.loadDetailedCoverageForTest = (_, { uri }, item) =>
      this.details(profile, uri, subjects.get(item));

    const { inputs, byFile } = await profile.ask.filterChoices();
    const pause = async (): Promise<void> => {
      await setImmediate();
      if (this.controller !== controller) throw new vscode.CancellationError();
    };
    await pause();
    const request = new vscode.TestRunRequest([], undefined, runProfile, false, true);
    const run = controller.createTestRun(request, plain(profile.summary.name), false);
    try {
      const items: vscode.TestItem[] = [];
      for (const input of inputs) {
        if (items.push(addInput(controller, run, input, subjects)) % BATCH === 0) await pause();
      }
      for (const [file, { statements, branches, functions }] of profile.summary.files.entries()) {
        const uri = profile.location.foreign
          ? (await profile.bestSource(file)).uri
          : profile.workingUri(file);
        await pause();
        const ran = Array.from(byFile[file], (position) => items[position]);
        const sets = controller.items.size > 1 ? new Set(ran.map(({ parent }) => parent!)) : [];
        run.addCoverage(
          new vscode.FileCoverage(uri, countOf(statements), countOf(branches), countOf(functions), [
            ...sets,
            ...ran,
          ]),
        );
      }
    } finally {
      run.end();
    }
  }

  dispose(): void {
    this.controller?.dispose();
    this.controller = undefined;
    this.served.clear();
  }

  private async details(
    profile: OpenProfile,
    uri: vscode.Uri,
    only?: string | number,
  ): Promise<vscode.FileCoverageDetail[]> {
    const document = await vscode.workspace.openTextDocument(uri);
    const found = await profile.ask.gutters(profile.fileOf(uri)!, only);
    const alignment = (await profile.align(document))!;
    if (!this.served.has(uri.toString())) this.served.set(uri.toString(), document.getText());
    return detailsOf(found, alignment);
  }
}

/** Items have no place in a file: VS Code would put an icon in that line's gutter, in the way of breakpoints. */
function addInput(
  controller: vscode.TestController,
  run: vscode.TestRun,
  input: InputRow,
  subjects: Map<vscode.TestItem, string | number>,
): vscode.TestItem {
  const set = input.sets[0] ?? input.outcome;
  let parent = controller.items.get(set);
  if (!parent) {
    controller.items.add((parent = controller.createTestItem(set, plain(set))));
    subjects.set(parent, set);
  }
  const item = controller.createTestItem(String(input.index), plain(input.name));
  parent.children.add(item);
  subjects.set(item, input.index);
  if (input.outcome === 'failed') run.failed(item, new vscode.TestMessage(input.failure ?? 'failed'));
  else run[input.outcome](item);
  return item;
}

function countOf({ covered, total }: Ratio): vscode.TestCoverageCount {
  return new vscode.TestCoverageCount(covered, total);
}

function detailsOf({ statements, functions }: Gutters, alignment: Alignment): vscode.FileCoverageDetail[] {
  return [
    ...functions.flatMap(({ name, count, spot }) => {
      const range = alignment.range(spot);
      return range ? new vscode.DeclarationCoverage(name, count, range) : [];
    }),
    ...statements.flatMap(({ count, spot, branches }) => {
      const range = alignment.intactRange(spot);
      if (!range) return [];
      const arms = branches.map(
        (arm) => new vscode.BranchCoverage(arm.count, arm.spot && alignment.range(arm.spot), arm.label),
      );
      return new vscode.StatementCoverage(count, range, arms);
    }),
  ];
}
