import { stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Analyst } from './analyst/analyst';
import type { Findings } from './analyst/findings';
import { commandId, setContext } from './commands';
import { OpenProfile, type ProfileLocation } from './open-profile';
import { vscode } from './vscode';
import { WorkerClient } from './worker-client';

/** A comparison that takes longer than this is not waited for: coverage shows first. */
const PATIENCE_MS = 500;

/** Holds the one profile on show. Each has a worker of its own, so that replacing it frees all its memory. */
export class Profiles implements vscode.Disposable {
  current: OpenProfile | undefined;
  private readonly opened = new vscode.EventEmitter<void>();
  private readonly changed = new vscode.EventEmitter<void>();
  /** Another profile is on show, or none. */
  readonly onDidOpen = this.opened.event;
  /** That, or other sets are compared. */
  readonly onDidChange = this.changed.event;
  private latest: { key: string; worker: WorkerClient<Analyst>; done: Promise<OpenProfile> } | undefined;

  /** If it can't be read, the one before stays. */
  async open(location: ProfileLocation): Promise<OpenProfile> {
    const key = JSON.stringify([location, (await stat(location.file)).mtimeMs]);
    if (this.latest?.key !== key) {
      if (this.latest?.worker.ask !== this.current?.ask) this.latest?.worker.dispose();
      const worker = new WorkerClient<Analyst>('editor-analyst.cjs');
      this.latest = { key, worker, done: withProgress(this.load(location, worker)) };
    }
    return this.latest.done;
  }

  /** For commands that need a profile. */
  require(): OpenProfile {
    if (this.current) return this.current;
    throw new Error('There is no profile yet. Make one with "Profile with Inputs" or "Profile Tests".');
  }

  async compare(sets: [string, string]): Promise<void> {
    const profile = this.require();
    await withProgress(this.adopt(profile, profile.ask.compare(sets)));
    profile.chosenSets = sets;
  }

  close(): void {
    this.latest?.worker.dispose();
    this.latest = undefined;
    this.show(undefined);
  }

  dispose(): void {
    this.latest?.worker.dispose();
    this.current?.dispose();
  }

  private async load(location: ProfileLocation, worker: WorkerClient<Analyst>): Promise<OpenProfile> {
    try {
      await worker.ask.open(location.file);
      const sameSets = this.current?.location.file === location.file ? this.current.chosenSets : undefined;
      const findings = worker.ask.compare(sameSets);
      // Its failure is reported below, unless the summary's comes first.
      findings.catch(() => {});
      const profile = new OpenProfile(location, await worker.ask.summarize(), worker);
      profile.chosenSets = sameSets;
      const adopted = this.adopt(profile, findings);
      await Promise.race([adopted, sleep(PATIENCE_MS)]);
      if (this.latest?.worker !== worker) throw new vscode.CancellationError();
      this.show(profile);
      await adopted;
      return profile;
    } catch (error) {
      if (this.current?.ask !== worker.ask) worker.dispose();
      throw error;
    }
  }

  private async adopt(profile: OpenProfile, findings: Promise<Findings | undefined>): Promise<void> {
    try {
      profile.findings = await findings;
    } finally {
      profile.isComparing = false;
      if (profile === this.current) this.changed.fire();
    }
  }

  private show(profile: OpenProfile | undefined): void {
    this.current?.dispose();
    this.current = profile;
    setContext('hasProfile', profile !== undefined);
    this.opened.fire();
    this.changed.fire();
  }
}

async function withProgress<Result>(work: Promise<Result>): Promise<Result> {
  return vscode.window.withProgress({ location: { viewId: commandId('divergences') } }, () => work);
}
