import { InvalidArgumentError, Option } from 'commander';
import type { Shard } from '../profile/shards';
import { printable } from '../report/terminal';

export type ProgressStyle = 'json' | 'none';

const INTERVAL_MILLISECONDS = 100;

export function progressOption(): Option {
  const description = 'json: one line of JSON a step on stderr (default: a line that updates, on a terminal)';
  return new Option('--progress <style>', description).choices(['json', 'none']);
}

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

export function parseShard(text: string): Shard {
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(text) ?? [];
  if (!index) throw new InvalidArgumentError('Give it as I/N, such as 1/4.');
  return { index: Number(index), count: Number(count) };
}

/** Shows on stderr how far a command has come. */
export class ProgressLine {
  private shownAt = -Infinity;
  private waiting: NodeJS.Timeout | undefined;

  constructor(private readonly style?: ProgressStyle) {}

  /** Steps that come fast are skipped, but the latest is always shown: it may be the one that takes long. */
  show(step: { done: number; total: number }, text: string): void {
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
