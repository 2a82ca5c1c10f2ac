import type { Command } from 'commander';
import { wholeNumber } from '../arguments';
import { progressOption, type ProgressStyle, withProgress } from '../progress';
import { addCommand, collect, type CommonOptions, hasColor, loadApi, print } from '../shell';

interface Options extends CommonOptions {
  module?: string;
  include?: string[];
  exclude?: string[];
  timeout?: number;
  maxTests?: number;
  showOutput?: boolean;
  progress?: ProgressStyle;
}

export function addAxioms(program: Command): void {
  addCommand(program, 'axioms <file>', 'test a data type against its axioms')
    .option('--module <file>', 'the JavaScript or TypeScript module (default: the one named like the axioms)')
    .option(
      '--include <glob>',
      'files to profile (default: the module and what it loads); may be repeated',
      collect,
    )
    .option('--exclude <glob>', 'files to leave out; may be repeated', collect)
    .option('--timeout <ms>', 'the time limit for each test (default: 2000)', wholeNumber)
    .option('--max-tests <n>', 'refuse to run more tests than this (default: 10000000)', wholeNumber)
    .option('--show-output', "pass the module's stdout and stderr on to stderr")
    .addOption(progressOption())
    .action(async (file: string, options: Options) => {
      const api = loadApi();
      const result = await withProgress(options.progress, (hooks) =>
        api.axioms({ ...options, ...hooks, file }),
      );
      if (!result) return;
      print(options, result, () => api.axiomsText(result, { color: hasColor() }));
      if (result.axioms.some(({ failures }) => failures > 0)) process.exitCode = 1;
    });
}
