import type { Command } from 'commander';

export function addShared(program: Command): void {
  void program;
}
