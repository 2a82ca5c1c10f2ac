import type { Command } from 'commander';

export function addMerge(program: Command): void {
  void program;
}
