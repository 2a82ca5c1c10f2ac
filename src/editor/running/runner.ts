import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { bundlePath } from '../../common/files';
import { plain, Refusal } from '../commands';
import type { OpenProfile } from '../open-profile';
import type { Profiles } from '../profiles';
import { vscode } from '../vscode';
import { endGroup, OWN_GROUP } from './process-group';
import { requireNode } from './requirements';
import { locationOf, newestProfileIn } from './stores';

const MESSAGE_PREFIX = 'path-spectra: ';

export interface Job {
  title: string;
  cwd: string;
  /** For the command line. */
  args: string[];
  /** Progress goes to the status bar, not into a notification. */
  quiet?: boolean;
  /** Cancelling acts as Ctrl-C does, and what the command found until then is used. */
  keepsPartialResult?: boolean;
}

export interface Outcome {
  status: number | null;
  /** Only under `--json`. */
  stdout: string;
  /** The command line's last message, or failing that the end of its stderr. */
  message: string;
}

/** Runs the bundled command line on the user's Node, one job at a time: a new job cancels the last. */
export class Runner implements vscode.Disposable {
  readonly output = vscode.window.createOutputChannel('Path Spectra');
  private running: vscode.CancellationTokenSource | undefined;
  private isQuiet = false;
  private idle: Promise<unknown> = Promise.resolve();

  constructor(private readonly profiles: Profiles) {}

  get isBusy(): boolean {
    return this.running !== undefined;
  }

  get isBusyOnRequest(): boolean {
    return this.isBusy && !this.isQuiet;
  }

  /** Runs a job that writes a profile, and opens that. */
  async record(job: Job): Promise<Outcome & { profile: OpenProfile }> {
    const before = await newestProfileIn(job.cwd);
    const outcome = await this.run(job);
    const after = await newestProfileIn(job.cwd);
    if (!after || after.written === before?.written) throw this.refusal(job, outcome);
    return { ...outcome, profile: await this.profiles.open(locationOf(after.file)) };
  }

  /** Runs a job that must succeed. */
  async complete(job: Job): Promise<Outcome> {
    const outcome = await this.run(job);
    if (outcome.status !== 0) throw this.refusal(job, outcome);
    return outcome;
  }

  cancel(): void {
    this.running?.cancel();
  }

  dispose(): void {
    this.cancel();
    this.output.dispose();
  }

  private async run(job: Job): Promise<Outcome> {
    const node = await requireNode(job.cwd);
    if (!job.quiet) await vscode.workspace.saveAll(false);
    this.cancel();
    const mine = (this.running = new vscode.CancellationTokenSource());
    this.isQuiet = job.quiet ?? false;
    const location = job.quiet ? vscode.ProgressLocation.Window : vscode.ProgressLocation.Notification;
    const start = (): Thenable<Outcome> =>
      vscode.window.withProgress(
        { location, title: plain(job.title), cancellable: true },
        (progress, token) => {
          if (mine.token.isCancellationRequested) throw new vscode.CancellationError();
          this.output.replace(`> path-spectra ${job.args.join(' ')}\n`);
          const child = spawn(node.executable, [bundlePath('cli.cjs'), ...job.args], {
            ...OWN_GROUP,
            cwd: job.cwd,
            env: node.env,
            stdio: ['ignore', 'pipe', 'pipe'],
          });
          token.onCancellationRequested(() => mine.cancel());
          mine.token.onCancellationRequested(() =>
            endGroup(child, job.keepsPartialResult ? 'SIGINT' : 'SIGTERM'),
          );
          return this.follow(child, job, progress);
        },
      );
    const done = this.idle.then(start);
    this.idle = done.catch(() => {});
    try {
      const outcome = await done;
      const isWanted =
        !mine.token.isCancellationRequested || (job.keepsPartialResult && this.running === mine);
      if (!isWanted) throw new vscode.CancellationError();
      return outcome;
    } finally {
      if (this.running === mine) this.running = undefined;
      mine.dispose();
    }
  }

  private async follow(
    child: ChildProcess,
    { args }: Job,
    progress: vscode.Progress<{ message: string; increment: number }>,
  ): Promise<Outcome> {
    let stdout = '';
    let tail = '';
    let shown = 0;
    child.stdout!.setEncoding('utf8').on('data', (text: string) => {
      if (args.includes('--json')) stdout += text;
      else this.output.append(stripVTControlCharacters(text));
    });
    createInterface(child.stderr!).on('line', (line) => {
      const [, done, total] = /^\{"done":(\d+),"total":(\d+)/.exec(line)?.map(Number) ?? [];
      if (total === undefined) {
        const text = stripVTControlCharacters(line);
        this.output.appendLine(text);
        tail = `${tail}\n${text}`.slice(-2000);
      } else if (total > 0) {
        progress.report({ message: `${done} of ${total}`, increment: (100 * done) / total - shown });
        shown = (100 * done) / total;
      }
    });
    // A server that the user's command left behind may hold the pipes open for ever.
    const closed = new Promise((done) => child.once('close', done));
    const [status] = (await once(child, 'exit')) as [number | null];
    await Promise.race([closed, new Promise((done) => setTimeout(done, 1000))]);
    return { status, stdout, message: tail.split(`\n${MESSAGE_PREFIX}`).at(-1)!.trim() };
  }

  private refusal({ cwd, title }: Job, { status, message }: Outcome): Refusal {
    const showOutput = { 'Show Output': () => this.output.show(true) };
    if (status !== 2)
      return new Refusal(`${title} ended without a result (exit status ${status}).`, showOutput);
    const [, file, line, column = '1'] = /^(.+?):(\d+)(?::(\d+))?: /.exec(message) ?? [];
    const goThere = (): unknown => {
      const position = new vscode.Position(Number(line) - 1, Math.max(Number(column) - 1, 0));
      const selection = new vscode.Range(position, position);
      return vscode.window.showTextDocument(vscode.Uri.file(resolve(cwd, file)), { selection });
    };
    return new Refusal(message, file ? { 'Go to Error': goThere, ...showOutput } : showOutput);
  }
}
