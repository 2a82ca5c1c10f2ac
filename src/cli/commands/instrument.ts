import type { Command } from 'commander';

export function addInstrument(program: Command): void {
  void program;
}
