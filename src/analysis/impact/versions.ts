/** Compares two profiles of the same inputs, made with two versions of the program. */
import { inputKey } from '../../hooks/surroundings';
import type { Input, Outcome, Profile } from '../../profile/profile';
import type { Suspect } from '../comparison';
import { pathById } from '../counts';
import { rankSuspects } from '../ranking';
import { otherSide, type Side } from './align';
import { PathCarrier } from './carry';
import { outcomeKey } from './counterparts';
import type { Difference } from './difference';
import { Partings } from './partings';
import type { Parting } from './result';

export interface VersionDivergence extends Omit<Parting, 'count' | 'countBefore'> {
  /** By version: how often the prefix ran, for the inputs listed. */
  counts: Record<string, number>;
  inputs: string[];
}

export interface BaseComparison {
  /** The revision, then `working tree`. */
  sets: [string, string];
  /** By version: how many only it ran. */
  only: Record<string, { statements: number; branches: number; paths: number }>;
  /** Places are in the working tree. Those that are some input's first parting come first. */
  divergences: VersionDivergence[];
  /** The lines that set the inputs which go differently apart from the others. */
  suspects: Suspect[];
  /** The inputs that go or end differently. `divergence` is the index of the first place where it does. */
  inputs: { name: string; file?: string; before?: Outcome; after: Outcome; divergence?: number }[];
  total: number;
  notes: string[];
}

/** `differences` lead from each side's profile to the other side's files. */
export function compareVersions(base: string, differences: Record<Side, Difference>): BaseComparison {
  const sets: [string, string] = [base, 'working tree'];
  const profiles = { before: differences.before.profile, after: differences.after.profile };
  const partings = new Partings(profiles, (path) => differences.before.files.get(path));
  const keyOf = (input: Input): string => inputKey(input) || input.name;
  const earlier = new Map(profiles.before.inputs.map((input) => [keyOf(input), input]));

  const found = new Map<string, { divergence: VersionDivergence; firsts: number }>();
  const changed = new Map<Input, VersionDivergence | undefined>();
  for (const after of profiles.after.inputs) {
    const before = earlier.get(keyOf(after));
    const places = (before ? partings.of({ before, after }) : []).map(
      ({ count, countBefore, ...parting }, index) => {
        const key = JSON.stringify([parting.file, parting.function, parting.prefix]);
        const counts = { [sets[0]]: 0, [sets[1]]: 0 };
        const entry = found.get(key) ?? { divergence: { ...parting, counts, inputs: [] }, firsts: 0 };
        found.set(key, entry);
        entry.firsts += Number(index === 0);
        entry.divergence.counts[sets[0]] += countBefore;
        entry.divergence.counts[sets[1]] += count;
        entry.divergence.inputs.push(after.name);
        return entry.divergence;
      },
    );
    if (after.kind === 'input' && (places.length > 0 || before?.outcome !== after.outcome))
      changed.set(after, places[0]);
  }

  const divergences = [...found.values()]
    .sort((a, b) => b.firsts - a.firsts)
    .map(({ divergence }) => divergence);
  const indexes = new Map(divergences.map((divergence, index) => [divergence, index]));
  const all = profiles.after.inputs.filter(({ kind }) => kind === 'input');
  const ranOnlyBy = (side: Side): BaseComparison['only'][string] =>
    countOnly(differences[side], profiles[otherSide(side)]);
  return {
    sets,
    only: { [sets[0]]: ranOnlyBy('before'), [sets[1]]: ranOnlyBy('after') },
    divergences,
    suspects:
      changed.size > 0
        ? rankSuspects(
            profiles.after,
            all.filter((input) => !changed.has(input)),
            [...changed.keys()],
          )
        : [],
    inputs: [...changed].map(([input, first]) => ({
      name: input.name,
      file: input.file,
      before: earlier.get(keyOf(input))?.outcome,
      after: input.outcome,
      divergence: first && indexes.get(first),
    })),
    total: all.length,
    notes: [
      ...new Set([...profiles.before.notes.map((note) => `At ${base}: ${note}`), ...profiles.after.notes]),
    ],
  };
}

/** What the difference's own profile ran, and the other version either lacks or did not run. */
function countOnly(difference: Difference, other: Profile): BaseComparison['only'][string] {
  const own = difference.profile;
  const files = new Map(other.files.map((file) => [file.path, file]));
  const carrier = new PathCarrier(difference, (path) => files.get(path)?.units ?? []);
  const ranByOther = new Set<string>();
  other.paths.forEach(({ file, unit, number }, id) => {
    const place = `${other.files[file].path} ${unit}`;
    const { statements, steps } = pathById(other, id);
    ranByOther.add(`${place} path ${number}`);
    for (const statement of statements) ranByOther.add(`${place} statement ${statement}`);
    for (const step of steps)
      if (step.kind === 'decision')
        ranByOther.add(
          `${place} ${step.condition} ${outcomeKey(other.files[file].units[unit], step.condition, step.outcome)}`,
        );
  });

  const only = { statements: new Set<string>(), branches: new Set<string>(), paths: 0 };
  own.paths.forEach(({ file, unit }, id) => {
    const pair = carrier.pairOf(file, unit);
    const place = `${own.files[file].path} ${pair?.index}`;
    const { statements, steps } = pathById(own, id);
    if (!ranByOther.has(`${place} path ${carrier.carry(id)?.number}`)) only.paths++;
    for (const statement of statements) {
      if (!ranByOther.has(`${place} statement ${pair?.statements.before[statement]}`))
        only.statements.add(`${file} ${unit} ${statement}`);
    }
    for (const step of steps) {
      if (step.kind !== 'decision') continue;
      const outcome = outcomeKey(own.files[file].units[unit], step.condition, step.outcome);
      if (!ranByOther.has(`${place} ${pair?.conditions.before[step.condition]} ${outcome}`))
        only.branches.add(`${file} ${unit} ${step.condition} ${outcome}`);
    }
  });
  return { statements: only.statements.size, branches: only.branches.size, paths: only.paths };
}
