import type { Command } from 'commander';
import { wholeNumber } from '../arguments';
import { cancellable } from '../cancellation';
import { addCommand, collect, type CommonOptions, hasColor, loadApi, print, tell } from '../shell';

interface Options extends CommonOptions {
  include?: string[];
  exclude?: string[];
  variables?: string;
  trace?: string;
  paths?: string;
  top?: number;
}

export function addShared(program: Command): void {
  addCommand(program, 'shared [words...]', 'show the state that concurrent tasks share, and its hazards')
    .usage('[options] FILE | -- COMMAND... | --variables F --trace F [--paths F]')
    .option('--include <glob>', 'files to watch (default: the project); may be repeated', collect)
    .option('--exclude <glob>', 'files to leave out; may be repeated', collect)
    .option('--variables <file>', "ArchViMP's shared-variable list")
    .option('--trace <file>', "ArchViMP's execution trace")
    .option('--paths <file>', "ArchViMP's execution path log")
    .option('--top <n>', 'how many variables, groups and decisions to list (default: 30)', wholeNumber)
    .action(async (words: string[], options: Options) => {
      const api = loadApi();
      const file = words.length === 1 && !process.argv.includes('--') ? words[0] : undefined;
      const request = {
        ...options,
        ...(file ? { file } : { command: words }),
        stdout: options.json ? ('stderr' as const) : undefined,
      };
      // A program in the foreground gets Ctrl-C itself, and what it did until then is kept.
      const state =
        file && api.isSharedInputsFile(file)
          ? await cancellable((signal) => api.shared({ ...request, signal }))
          : await api.shared({ ...request, relaySignals: true });
      if (!state) return tell('cancelled. The stored profile is as it was.');
      const color = hasColor();
      print(options, state, () => api.sharedText(state, { top: options.top, color }));
    });
}
