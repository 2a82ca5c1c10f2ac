import type * as vscode from 'vscode';
import type { Reader } from './analyst/reader';
import type { Profiles } from './profiles';
import type { Runner } from './running/runner';
import type { LitPath } from './views/lit-path';
import type { ReportPanel } from './views/report-panel';
import type { Asked } from './worker-client';

/** What features share. */
export interface Services {
  context: vscode.ExtensionContext;
  profiles: Profiles;
  runner: Runner;
  reader: Asked<Reader>;
  litPath: LitPath;
  report: ReportPanel;
}

/** Registers its commands and providers, and returns them. It does no other work: activation waits for it. */
export type Feature = (services: Services) => vscode.Disposable[];
