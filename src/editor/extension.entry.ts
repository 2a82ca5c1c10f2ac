import type * as vscode from 'vscode';
import type { Reader } from './analyst/reader';
import { axiomSquiggles } from './features/axiom-squiggles';
import { axioms } from './features/axioms';
import { debugInput } from './features/debug-input';
import { divergenceMarks } from './features/divergence-marks';
import { divergences } from './features/divergences';
import { exchange } from './features/exchange';
import { functionPaths } from './features/function-paths';
import { gutters } from './features/gutters';
import { hover } from './features/hover';
import { impact } from './features/impact';
import { newInputs } from './features/new-inputs';
import { opening } from './features/opening';
import { overview } from './features/overview';
import { profileAgain } from './features/profile-again';
import { profileInputs } from './features/profile-inputs';
import { profileTests } from './features/profile-tests';
import { sharedState } from './features/shared-state';
import { sir } from './features/sir';
import { soak } from './features/soak';
import { suspects } from './features/suspects';
import { Profiles } from './profiles';
import { Runner } from './running/runner';
import type { Feature } from './services';
import { LitPath } from './views/lit-path';
import { ReportPanel } from './views/report-panel';
import { WorkerClient } from './worker-client';

const FEATURES: Feature[] = [
  // Getting inputs in.
  newInputs,
  profileInputs,
  profileTests,
  profileAgain,
  opening,
  exchange,
  // In the source.
  gutters,
  functionPaths,
  divergenceMarks,
  hover,
  debugInput,
  // In the side panel.
  divergences,
  suspects,
  overview,
  impact,
  // Other sources of inputs.
  sir,
  soak,
  axioms,
  axiomSquiggles,
  sharedState,
];

export function activate(context: vscode.ExtensionContext): void {
  const profiles = new Profiles();
  const runner = new Runner(profiles);
  const reader = new WorkerClient<Reader>('editor-reader.cjs');
  const litPath = new LitPath(profiles);
  const report = new ReportPanel(context.extensionUri, profiles, litPath);
  const services = { context, profiles, runner, reader: reader.ask, litPath, report };
  context.subscriptions.push(profiles, runner, reader, litPath, report);
  context.subscriptions.push(...FEATURES.flatMap((feature) => feature(services)));
}
