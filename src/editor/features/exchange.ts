/** Results that leave or enter the editor as files: the HTML report, and coverage in other tools' formats. */
import { answered, command, plain } from '../commands';
import { storeArguments } from '../running/jobs';
import { chooseRoot } from '../running/stores';
import type { Feature } from '../services';
import { present } from '../views/present';
import { vscode } from '../vscode';

const FORMATS = {
  lcov: 'lcov.info, for Codecov, Coveralls and SonarQube',
  json: "Istanbul's coverage-final.json",
  html: "Istanbul's pages",
  cobertura: 'XML, for GitLab and Azure Pipelines',
  clover: 'XML',
};

export const exchange: Feature = (services) => {
  const { profiles, runner } = services;
  const tell = (message: string): void => void vscode.window.showInformationMessage(plain(message));
  return [
    command('saveReport', async () => {
      const profile = profiles.require();
      const defaultUri = profile.uriOf('path-spectra-report.html');
      const uri = await answered(vscode.window.showSaveDialog({ defaultUri, filters: { HTML: ['html'] } }));
      await profile.ask.saveReport(uri.fsPath);
      tell(
        `Saved ${vscode.workspace.asRelativePath(uri)}. It holds the profiled source, so mind where it goes.`,
      );
    }),
    command('exportCoverage', async () => {
      const profile = profiles.require();
      const formats = Object.entries(FORMATS).map(([label, description]) => ({ label, description }));
      const { label: format } = await answered(
        vscode.window.showQuickPick(formats, { title: 'Export Coverage' }),
      );
      await runner.complete({
        title: 'Exporting coverage',
        cwd: profile.location.root,
        args: ['coverage', ...storeArguments(profile), `--reporter=${format}`, '--out=coverage'],
      });
      tell(`Wrote ${format} coverage into ${vscode.workspace.asRelativePath(profile.uriOf('coverage'))}.`);
    }),
    command('importCoverage', async () => {
      const cwd = await chooseRoot();
      const { fsPath } = await chooseCoverage(cwd);
      // A profile of its own: joined to that of the tests, it would keep them from being profiled again.
      await runner.record({
        title: 'Importing coverage',
        cwd,
        args: ['import', fsPath, '--profile=imported'],
      });
      await present(services, 'overview', 'coverage');
    }),
  ];
};

/** On Windows and Linux, one dialog can't offer both files and folders. */
async function chooseCoverage(root: string): Promise<vscode.Uri> {
  const title = 'Import Coverage';
  const pattern = new vscode.RelativePattern(root, '**/coverage-final.json');
  const found = await vscode.workspace.findFiles(pattern, '**/node_modules/**', 20);
  const browse = async (options: vscode.OpenDialogOptions): Promise<vscode.Uri> =>
    (
      await answered(vscode.window.showOpenDialog({ title, defaultUri: vscode.Uri.file(root), ...options }))
    )[0];
  const choices = [
    ...found.map((uri) => ({ label: plain(vscode.workspace.asRelativePath(uri)), choose: () => uri })),
    {
      label: 'A file…',
      description: "V8's or Istanbul's JSON",
      choose: () => browse({ filters: { Coverage: ['json'] } }),
    },
    {
      label: 'A folder…',
      description: 'such as that of NODE_V8_COVERAGE',
      choose: () => browse({ canSelectFiles: false, canSelectFolders: true }),
    },
  ];
  return (await answered(vscode.window.showQuickPick(choices, { title }))).choose();
}
