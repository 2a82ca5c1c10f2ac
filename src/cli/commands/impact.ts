import type { Command } from 'commander';

export function addImpact(program: Command): void {
  void program;
}
