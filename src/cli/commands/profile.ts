import type { Command } from 'commander';
import type { Shard } from '../../profile/shards';
import { cancellable } from '../cancellation';
import { parseShard, ProgressLine, progressOption, type ProgressStyle, wholeNumber } from '../progress';
import { addCommand, collect, type CommonOptions, loadApi, print, tell } from '../shell';

interface Options extends CommonOptions {
  only?: string[];
  shard?: Shard;
  jobs?: number;
  showOutput?: boolean;
  progress?: ProgressStyle;
}

export function addProfile(program: Command): void {
  addCommand(program, 'profile <file>', 'run every input of an inputs file')
    .option('--only <name>', 'run only the input of this name; may be repeated', collect)
    .option('--shard <i/n>', 'run only part I of N, to be merged later', parseShard)
    .option('--jobs <n>', 'how many inputs run at a time (default: 1)', wholeNumber)
    .option('--show-output', "pass the target's stdout and stderr on to stderr")
    .addOption(progressOption())
    .action(async (file: string, options: Options) => {
      const api = loadApi();
      const progress = new ProgressLine(options.progress);
      const result = await cancellable((signal) =>
        api.profile({
          ...options,
          file,
          signal,
          onProgress: (step) => progress.show(step, `${step.done}/${step.total} ${step.name ?? ''}`),
        }),
      ).finally(() => progress.end());
      if (result) print(options, result, () => api.profileText(result));
      else tell('cancelled. The stored profile is as it was.');
    });
}
