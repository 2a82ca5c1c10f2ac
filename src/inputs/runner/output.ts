import type { Readable } from 'node:stream';

/** Keeps the end of a stream's text, and may pass all of it on to our stderr. */
export class Output {
  text = '';
  isCut = false;

  constructor(stream: Readable | null, limit: number, isShown = false) {
    stream?.setEncoding('utf8').on('data', (chunk: string) => {
      if (isShown) process.stderr.write(chunk);
      this.text += chunk;
      if (this.text.length <= 2 * limit) return;
      this.isCut = true;
      // From a line's start, so that no secret is cut into a piece that can't be recognised.
      this.text = this.text.slice(-limit).replace(/^.*/, '');
    });
  }

  /** The line that most likely says what went wrong. */
  get cause(): string | undefined {
    const lines = this.text.split(/\r?\n/).filter((line) => line.trim() !== '');
    return lines.findLast((line) => /^(\w*Error\b|FATAL ERROR)/.test(line)) ?? lines.at(-1);
  }
}

export const STDERR_LIMIT = 8000;
