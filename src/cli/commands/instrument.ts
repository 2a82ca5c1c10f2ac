import type { Command } from 'commander';
import { addCommand, collect, type CommonOptions, loadApi, print, tell } from '../shell';

interface InstrumentFlags extends CommonOptions {
  include?: string[];
  exclude?: string[];
}

export function addInstrument(program: Command): void {
  addCommand(program, 'instrument <source> <out>', 'write a copy of a file or folder with probes')
    .option('--include <glob>', 'put probes only in these files; may be repeated', collect)
    .option('--exclude <glob>', 'copy these files as they are; may be repeated', collect)
    .action((source: string, out: string, flags: InstrumentFlags) => {
      const result = loadApi().instrumentFiles({
        source,
        out,
        include: flags.include,
        exclude: flags.exclude,
      });
      for (const { file, problem } of result.unreadable) tell(`${file} is copied as it is: ${problem}`);
      print(flags, result, () => `Files with probes in ${out}: ${result.instrumented.length}`);
    });
}
