import type { Command } from 'commander';

export function addAxioms(program: Command): void {
  void program;
}
