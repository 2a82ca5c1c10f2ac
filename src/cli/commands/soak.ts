import type { Command } from 'commander';

export function addSoak(program: Command): void {
  void program;
}
