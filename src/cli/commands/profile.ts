import type { Command } from 'commander';
import type { Shard } from '../../profile/shards';
import { parseShard, wholeNumber } from '../arguments';
import { progressOption, type ProgressStyle, withProgress } from '../progress';
import { addCommand, collect, type CommonOptions, loadApi, print } from '../shell';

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
      const result = await withProgress(options.progress, (hooks) =>
        api.profile({ ...options, ...hooks, file }),
      );
      if (result) print(options, result, () => api.profileText(result));
    });
}
