import type { Command } from 'commander';
import { addCommand, type CommonOptions, loadApi, print } from '../shell';

export function addInputs(program: Command): void {
  addCommand(program, 'inputs', 'list the inputs, or those that ran a line')
    .option('--at <file:line>', 'only the inputs that ran this line')
    .action((options: CommonOptions & { at?: string }) => {
      const { listInputs, inputsText } = loadApi();
      const list = listInputs(options);
      print(options, list, () => inputsText(list));
    });
}
