import type { Profile } from '../../profile/profile';

export interface ProfileResult {
  /** The stored profile's name. */
  profile: string;
  total: number;
  passed: number;
  failed: number;
  sets: { name: string; total: number; failed: number }[];
  failures: { name: string; set: string; file: string; line: number; failure: string }[];
  notes: string[];
}

export function resultOf(profile: Profile): ProfileResult {
  const inputs = profile.inputs.filter(({ kind }) => kind === 'input');
  const sets = new Map(profile.sets.map((name) => [name, { name, total: 0, failed: 0 }]));
  const failures: ProfileResult['failures'] = [];
  for (const { name, file, line, outcome, failure, ...input } of inputs) {
    const set = sets.get(input.sets[0])!;
    set.total++;
    if (outcome !== 'failed') continue;
    set.failed++;
    failures.push({ name, set: set.name, file: file!, line: line!, failure: failure! });
  }
  const [total, failed] = [inputs.length, failures.length];
  return {
    profile: profile.name,
    total,
    passed: total - failed,
    failed,
    sets: [...sets.values()],
    failures,
    notes: profile.notes,
  };
}
