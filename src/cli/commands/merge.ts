import type { Command } from 'commander';
import { addCommand, type CommonOptions, loadApi, print, tell } from '../shell';

interface Flags extends CommonOptions {
  packages?: boolean;
  requireAll?: boolean;
}

export function addMerge(program: Command): void {
  addCommand(program, 'merge <stores...>', 'join the profiles of shards, machines or packages into one')
    .option('--packages', "each store lies in a monorepo's package: name its files from here")
    .option('--require-all', 'exit with 1 if a shard is missing')
    .action((stores: string[], flags: Flags) => {
      const result = loadApi().merge({ ...flags, stores });
      const { merged, inputs, profile, notes, missingShards } = result;
      print(
        flags,
        result,
        () => `Merged into the profile "${profile}". Profiles: ${merged.length}, inputs: ${inputs}.`,
      );
      notes.forEach(tell);
      if (flags.requireAll && missingShards.length > 0) process.exitCode = 1;
    });
}
