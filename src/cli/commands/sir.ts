import type { Command } from 'commander';
import type { SirOptions } from '../../api';
import { wholeNumber } from '../arguments';
import { progressOption, type ProgressStyle, withProgress } from '../progress';
import { addCommand, collect, type CommonOptions, loadApi, print } from '../shell';

interface Flags extends CommonOptions, Omit<SirOptions, 'dir'> {
  universe?: string[];
  only?: string[];
  top?: number;
  progress?: ProgressStyle;
}

export function addSir(program: Command): void {
  addCommand(program, 'sir <dir>', "run a SIR object's tests on each version, and rank the suspects")
    .option('--command <text>', 'how to run a version (default: "node main.cjs")')
    .option('--universe <name>', 'the test plan; repeat it to run several as one', collect)
    .option('--only <version>', 'run only this version and the base; may be repeated', collect)
    .option('--outputs [dir]', 'compare with stored outputs, and not with v0')
    .option('--download', 'fetch the versions that have only a link or a giturl')
    .option('--scripts', "allow the plan's scripts and drivers to run")
    .option('--write-matrix', 'write info/v0/fault-matrix.UNIVERSE')
    .option('--write-outputs', 'write outputs.alt/vK')
    .option('--write-traces', 'write traces/vK')
    .option('--timeout <ms>', 'the time limit of each test (default: 5000)', wholeNumber)
    .option('--jobs <n>', 'how many versions run at a time (default: one for each core)', wholeNumber)
    .option('--top <n>', 'how many suspects to print for each version (default: 3)', wholeNumber)
    .addOption(progressOption())
    .action(async (dir: string, flags: Flags) => {
      const api = loadApi();
      const result = await withProgress(flags.progress, (hooks) =>
        api.sir({ ...flags, ...hooks, dir, universes: flags.universe, versions: flags.only }),
      );
      if (result) print(flags, result, () => api.sirText(result, flags.top));
    });
}
