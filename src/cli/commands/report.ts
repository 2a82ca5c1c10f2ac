import type { Command } from 'commander';
import { counted } from '../../analysis/words';
import { displayPath } from '../../common/files';
import { UsageError } from '../../common/usage-error';
import { addCommand, type CommonOptions, loadApi, print } from '../shell';

export function addReport(program: Command): void {
  addCommand(program, 'report [A] [B]', 'write the report as one HTML file, which embeds the profiled source')
    .option('--out <file>', 'where to write it (default: report.html in the store)')
    .action((a: string | undefined, b: string | undefined, options: CommonOptions & { out?: string }) => {
      if (a !== undefined && b === undefined) throw new UsageError('name two sets to compare, or none.');
      const written = loadApi().report({ ...options, sets: a === undefined ? undefined : [a, b!] });
      const result = { ...written, file: displayPath(process.cwd(), written.file) };
      print(
        options,
        result,
        () =>
          `Wrote ${result.file}\nIt embeds the source of ${counted(result.embeddedFiles, 'file')}: ` +
          'share it only with those who may read that.',
      );
    });
}
