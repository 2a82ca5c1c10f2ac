/** Results that leave or enter the editor as files: the HTML report, and coverage in other tools' formats. */
import * as vscode from 'vscode';
import { answered, command, plain } from '../commands';
import { storeArguments } from '../running/jobs';
import { chooseRoot } from '../running/stores';
import type { Feature } from '../services';
import { present } from '../views/present';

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
      const formats = ['lcov', 'json', 'html', 'cobertura', 'clover'];
      const format = await answered(vscode.window.showQuickPick(formats, { title: 'Export Coverage' }));
      await runner.complete({
        title: 'Exporting coverage',
        cwd: profile.location.root,
        args: ['coverage', ...storeArguments(profile), `--reporter=${format}`, '--out=coverage'],
      });
      tell(`Wrote ${format} coverage into ${vscode.workspace.asRelativePath(profile.uriOf('coverage'))}.`);
    }),
    command('importCoverage', async () => {
      const cwd = await chooseRoot();
      const title = "Import V8's or Istanbul's coverage";
      const [uri] = await answered(vscode.window.showOpenDialog({ title, filters: { Coverage: ['json'] } }));
      await runner.record({ title: 'Importing coverage', cwd, args: ['import', uri.fsPath] });
      await present(services, 'overview', 'coverage');
    }),
  ];
};
