import type { Collected } from '../../hooks/session';
import type { ProfileBuilder } from '../../profile/builder';
import type { InputInfo } from '../../profile/profile';

export interface CommandRun {
  root: string;
  command: string[];
  /** The whole command as one input, with its sets and outcome. */
  whole: InputInfo;
}

/** Turns what each owner ran into inputs: one for each test, or without tests one for the whole command. */
export function addTestInputs(
  { builder, counts, reported }: Collected,
  { whole }: CommandRun,
): ProfileBuilder {
  if (reported.size === 0) {
    builder.addInput(whole, counts.get('') ?? new Map());
    return builder;
  }
  for (const [owner, info] of reported)
    builder.addInput({ ...info, sets: whole.sets }, counts.get(owner) ?? new Map());
  builder.addInput(
    { ...whole, name: '(outside tests)', kind: 'background', outcome: 'passed' },
    counts.get('') ?? new Map(),
  );
  return builder;
}
