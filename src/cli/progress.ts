import { Option } from 'commander';
import { printable } from '../report/terminal';
import { cancellable } from './cancellation';
import { tell } from './shell';

export type ProgressStyle = 'json' | 'none';

const INTERVAL_MILLISECONDS = 100;

export function progressOption(): Option {
  const description = 'json: one line of JSON a step on stderr (default: a line that updates, on a terminal)';
  return new Option('--progress <style>', description).choices(['json', 'none']);
}

interface Step {
  done: number;
  total: number;
  name?: string;
}

/** Runs `work` under a progress line and Ctrl-C. Undefined if it was cancelled, which the user has been told. */
export async function withProgress<Result>(
  style: ProgressStyle | undefined,
  work: (hooks: { signal: AbortSignal; onProgress(step: Step, text?: string): void }) => Promise<Result>,
): Promise<Result | undefined> {
  const line = new ProgressLine(style);
  const onProgress = (step: Step, text = `${step.done}/${step.total} ${step.name ?? ''}`): void =>
    line.show(step, text);
  const result = await cancellable((signal) => work({ signal, onProgress })).finally(() => line.end());
  if (!result) tell('cancelled. What was stored is as it was.');
  return result;
}

/** Shows on stderr how far a command has come. */
class ProgressLine {
  private shownAt = -Infinity;
  private waiting: NodeJS.Timeout | undefined;

  constructor(private readonly style?: ProgressStyle) {}

  /** Steps that come fast are skipped, but the latest is always shown: it may be the one that takes long. */
  show(step: Step, text: string): void {
    clearTimeout(this.waiting);
    const wait = this.shownAt + INTERVAL_MILLISECONDS - performance.now();
    if (wait > 0 && step.done < step.total) {
      this.waiting = setTimeout(() => this.show(step, text), wait + 1);
      return;
    }
    this.shownAt = performance.now();
    if (this.style === 'json') process.stderr.write(`${JSON.stringify(step)}\n`);
    else this.draw(printable(text).slice(0, (process.stderr.columns || 80) - 1));
  }

  end(): void {
    clearTimeout(this.waiting);
    this.draw('');
  }

  private draw(text: string): void {
    if (!this.style && process.stderr.isTTY) process.stderr.write(`\r${text}\x1b[K`);
  }
}
