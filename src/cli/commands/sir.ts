import type { Command } from 'commander';

export function addSir(program: Command): void {
  void program;
}
