/** Looks for state that tasks share, and puts the hazards in the Problems list. */
import type { Hazard, SharedPlace } from '../../profile/shared/model';
import { command, debounced } from '../commands';
import type { OpenProfile } from '../open-profile';
import { chooseTarget } from '../running/targets';
import type { Feature } from '../services';
import { vscode } from '../vscode';

export const sharedState: Feature = ({ profiles, runner, report }) => {
  const diagnostics = vscode.languages.createDiagnosticCollection('Path Spectra hazards');
  const refresh = debounced(100, async () => {
    const profile = profiles.current;
    const hazards = (await profile?.ask.hazards()) ?? [];
    const entries = await Promise.all(hazards.map((hazard) => entryOf(profile!, hazard)));
    diagnostics.clear();
    diagnostics.set(entries.filter((entry) => entry !== undefined));
  });
  return [
    diagnostics,
    profiles.onDidOpen(refresh),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (profiles.current?.fileOf(document.uri) !== undefined) refresh();
    }),
    command('findSharedState', async (given?: unknown) => {
      const { cwd, name, args } = await chooseTarget('Find Shared State', given, activeScript());
      const job = { title: `Watching shared state in ${name}`, cwd, args: ['shared', ...args] };
      // A server never ends by itself, so cancelling is how its run is finished.
      const { profile } = await runner.record({ ...job, keepsPartialResult: true });
      if ((await profile.ask.hazards()).length > 0)
        await vscode.commands.executeCommand('workbench.panel.markers.view.focus');
      report.show({ section: 'shared' });
    }),
  ];
};

function activeScript(): vscode.Uri | undefined {
  const uri = vscode.window.activeTextEditor?.document.uri;
  return uri?.scheme === 'file' && /\.[cm]?[jt]s$/.test(uri.path) ? uri : undefined;
}

/** A hazard goes once either of its lines has been changed: that may have mended it. */
async function entryOf(
  profile: OpenProfile,
  hazard: Hazard,
): Promise<[vscode.Uri, vscode.Diagnostic[]] | undefined> {
  const { kind, message, read, write, interleaving } = hazard;
  const [readAt, writeAt, ...steps] = await Promise.all(
    [read, write, ...interleaving].map((place) => locate(profile, place)),
  );
  if (!readAt || !writeAt) return undefined;
  const diagnostic = new vscode.Diagnostic(writeAt.range, message, vscode.DiagnosticSeverity.Warning);
  diagnostic.source = 'Path Spectra';
  diagnostic.code = kind;
  diagnostic.relatedInformation = interleaving.flatMap(({ thread, action }, index) => {
    const location = steps[index];
    return location
      ? new vscode.DiagnosticRelatedInformation(location, `${index + 1}. ${thread} ${action}`)
      : [];
  });
  return [writeAt.uri, [diagnostic]];
}

async function locate(
  profile: OpenProfile,
  { file: path, line }: SharedPlace,
): Promise<vscode.Location | undefined> {
  const uri = profile.uriOf(path);
  const file = profile.fileOf(uri);
  if (file === undefined) return undefined;
  const range = (await profile.alignWorkingFile(file))?.range(await profile.ask.lineSpot(file, line));
  return range && new vscode.Location(uri, range);
}
