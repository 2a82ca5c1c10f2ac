import type { Command } from 'commander';
import { INPUTS_FILE } from '../../common/files';
import type { SoakSettings } from '../../inputs/file/schema';
import { parseShard, positiveNumber, wholeNumber } from '../arguments';
import { progressOption, type ProgressStyle, withProgress } from '../progress';
import { settingsFor } from '../reporting';
import { addCommand, collect, type CommonOptions, loadApi, print } from '../shell';

interface Options extends CommonOptions, SoakSettings {
  progress?: ProgressStyle;
}

export function addSoak(program: Command): void {
  addCommand(
    program,
    'soak [words...]',
    'repeat inputs or a command, and watch for leaks and intermittent failures',
  )
    .usage('[options] FILE | -- COMMAND...')
    .option('--seconds <n>', 'how long to repeat each input, or the command (default: 600)', positiveNumber)
    .option('--iterations <n>', 'stop after this many, even if time is left', wholeNumber)
    .option('--keep-going', 'go on after the first failure')
    .option(
      '--concurrency <n>',
      'how many calls or commands run at once in an iteration (default: 1)',
      wholeNumber,
    )
    .option('--timeout <ms>', 'the time limit of an iteration', positiveNumber)
    .option('--heap-threshold <bytes>', 'growth per iteration that is a leak (default: 4)', positiveNumber)
    .option('--handle-threshold <n>', 'handles per iteration that are a leak (default: any)', positiveNumber)
    .option('--only <name>', 'FILE: soak only the input of this name; may be repeated', collect)
    .option('--shard <i/n>', 'FILE: soak only part I of N of the inputs', parseShard)
    .option('--jobs <n>', 'FILE: how many inputs are soaked at a time (default: 1)', wholeNumber)
    .option('--show-output', "FILE: pass the target's stdout and stderr on to stderr")
    .option('--include <glob>', 'COMMAND: profile only these files; may be repeated', collect)
    .option('--exclude <glob>', 'COMMAND: leave these files out; may be repeated', collect)
    .addOption(progressOption())
    .action(async (words: string[], options: Options) => {
      const api = loadApi();
      const isFile = words.length === 1 && (!process.argv.includes('--') || INPUTS_FILE.test(words[0]));
      const { include, exclude } = isFile ? {} : settingsFor(options);
      const subject = isFile
        ? { file: words[0] }
        : { command: words, include, exclude, stdout: options.json ? ('stderr' as const) : undefined };
      // A command writes to the terminal itself.
      const style = options.progress ?? (isFile ? undefined : 'none');
      const result = await withProgress(style, ({ signal, onProgress }) =>
        api.soak({
          ...subject,
          ...options,
          signal,
          onProgress: (step) =>
            onProgress(step, `${step.done}/${step.total} s, ${step.iterations} iterations: ${step.name}`),
        }),
      );
      if (!result) return;
      print(options, result, () => api.soakText(result));
      if (!result.passed) process.exitCode = 1;
    });
}
