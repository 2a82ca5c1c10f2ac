import type { Command } from 'commander';
import type Colors from 'picocolors';
import type * as Api from '../api';
import { loadBundle } from '../common/load-bundle';
import { printable } from '../report/terminal';
import { nonEmpty } from './arguments';

export interface CommonOptions {
  store?: string;
  profile?: string;
  json?: boolean;
}

/** The library is a bundle of its own, loaded on demand, so that `run` starts without parsing it. */
export function loadApi(): typeof Api {
  return loadBundle('api.cjs');
}

export function addCommand(program: Command, usage: string, description: string): Command {
  return program
    .command(usage)
    .description(description)
    .option('--store <dir>', 'the folder that holds the profiles (default: .path-spectra)', nonEmpty)
    .option('--profile <name>', 'the name of the profile', nonEmpty)
    .option('--json', 'print one JSON document');
}

/** For options that may be given several times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function hasColor(): boolean {
  // On demand, since loading it opens stdout, which takes milliseconds.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return process.stdout.isTTY && (require('picocolors') as typeof Colors).isColorSupported;
}

export function print({ json }: CommonOptions, result: unknown, asText: () => string): void {
  process.stdout.write(`${json ? JSON.stringify(result, null, 2) : asText().trimEnd()}\n`);
}

export function tell(message: string): void {
  process.stderr.write(`path-spectra: ${message.split('\n').map(printable).join('\n')}\n`);
}
