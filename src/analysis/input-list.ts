import { type Input, type Outcome, type Profile, setsOf } from '../profile/profile';
import type { Place } from './coverage';
import { type LineRuns, lineRuns } from './line-runs';

export interface ListedInput {
  name: string;
  file?: string;
  line?: number;
  /** Its named sets, then `passed` or `failed`. */
  sets: string[];
  outcome: Outcome;
  failure?: string;
  overlapped?: boolean;
  /** How often it ran the line that was asked about. */
  count?: number;
}

export interface InputList {
  inputs: ListedInput[];
  /** `background` is how often the line ran outside any input. */
  at?: Place & Pick<LineRuns, 'hasCode' | 'sets'> & { background: number };
  notes: string[];
}

/** Every input, or those that ran a line. Background work is listed only if it failed. */
export function inputListOf(profile: Profile, at?: Place): InputList {
  const { notes } = profile;
  if (!at) return { inputs: profile.inputs.filter(isListed).map(listed), notes };
  const { inputs, hasCode, sets } = lineRuns(profile, at);
  const background = inputs.reduce((sum, { input, count }) => sum + (isListed(input) ? 0 : count), 0);
  return {
    inputs: inputs
      .filter(({ input }) => isListed(input))
      .map(({ input, count }) => ({ ...listed(input), count })),
    at: { ...at, hasCode, sets, background },
    notes,
  };
}

function isListed({ kind, outcome }: Input): boolean {
  return kind === 'input' || outcome === 'failed';
}

function listed(input: Input): ListedInput {
  const { name, file, line, outcome, failure, overlapped } = input;
  return { name, file, line, sets: setsOf(input), outcome, failure, overlapped };
}
