import type { Command } from 'commander';

export function addCompare(program: Command): void {
  void program;
}
