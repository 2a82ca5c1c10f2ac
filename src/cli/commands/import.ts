import type { Command } from 'commander';
import type { ImportOptions } from '../../api';
import { settingsFor } from '../reporting';
import { addCommand, collect, type CommonOptions, loadApi, print, tell } from '../shell';

export function addImport(program: Command): void {
  addCommand(program, 'import <path>', 'read V8 or Istanbul coverage, from a file or a folder, into a set')
    .option('--set <name>', 'the set that it replaces (default: imported)')
    .option('--append', 'add to the set instead')
    .option('--root <dir>', "the folder that URLs and other machines' paths are looked up in")
    .option('--include <glob>', 'import only these files; may be repeated', collect)
    .option('--exclude <glob>', 'leave these files out; may be repeated', collect)
    .action(async (path: string, flags: CommonOptions & Omit<ImportOptions, 'path'>) => {
      const { include, exclude } = settingsFor(flags);
      const result = await loadApi().importCoverage({ include, exclude, ...flags, path });
      const { set, profile, inputs, files, notes } = result;
      const where = `the set "${set}" of the profile "${profile}"`;
      print(flags, result, () => `Imported into ${where}. Inputs: ${inputs}, files: ${files.length}.`);
      notes.forEach(tell);
    });
}
