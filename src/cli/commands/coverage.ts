import type { Command } from 'commander';

export function addCoverage(program: Command): void {
  void program;
}
