import type { Command } from 'commander';

export function addInputs(program: Command): void {
  void program;
}
