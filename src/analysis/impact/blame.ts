/** Phase two: for each failing input, the changes that it ran in the new version. */
import { inputKey } from '../../hooks/surroundings';
import { testDetailsOf } from '../../hooks/runners/test-details';
import type { Input, Profile } from '../../profile/profile';
import type { TracedChange } from './changes';
import type { Difference } from './difference';
import { Partings } from './partings';
import { REASONS } from './reach';
import type { Failure, Parting } from './result';
import { Trace } from './trace';

/** A change that an input ran itself is a better suspect than one that reached it through other code. */
const INDIRECT = 0.7;
const PARTED_THERE = 0.3;
const NAMED_IN_FAILURE = 0.1;

/** `earlier` is the trace over the old profile; `profile` is of the new version. */
export function explainFailures(difference: Difference, earlier: Trace, profile: Profile): Failure[] {
  const { inputs } = profile;
  const failing = [...inputs.keys()].filter(
    (index) => inputs[index].outcome === 'failed' && !testDetailsOf(inputs[index])?.attempt,
  );
  if (failing.length === 0) return [];
  const trace = new Trace(difference, 'after', profile);
  const partings = new Partings({ before: difference.profile, after: profile }, (path) =>
    difference.files.get(path),
  );
  const oldIndexes = new Map(difference.profile.inputs.map((input, index) => [inputKey(input), index]));
  const oldOf = (index: number): Input | undefined =>
    difference.profile.inputs[oldIndexes.get(inputKey(inputs[index])) ?? -1];
  const broken = new Set(failing.filter((index) => oldOf(index)?.outcome !== 'failed'));

  // Ochiai's measure, with changes in the place of statements.
  const guilt = new Map<TracedChange, number>();
  for (const [traced, reached] of trace.reached) {
    const tests = [...reached.keys()].filter((index) => inputs[index].kind === 'input');
    guilt.set(
      traced,
      tests.filter((index) => broken.has(index)).length / (Math.sqrt(broken.size * tests.length) || 1),
    );
  }

  return failing.map((index) => {
    const input = inputs[index];
    const old = oldOf(index);
    const all = old ? partings.of({ before: old, after: input }) : [];
    let ran = reasonsFor(trace, index).filter(([traced]) => earlier.reached.has(traced));
    // A crash or a time-out may have cut the record short.
    if (ran.length === 0) ran = reasonsFor(earlier, oldIndexes.get(inputKey(input)) ?? -1);
    // A file that no longer loads has no earlier self, and may have run nothing.
    if (ran.length === 0 && trace.suite.isSetUp(index))
      ran = [...earlier.reached.keys()].map((traced) => [traced, 'it may stop the file from loading']);

    const scored = ran.map(([traced, reason]) => {
      const { name } = traced.change;
      const isNamed = !!name && !!input.failure?.includes(name.replace(/.*\./, ''));
      const score =
        (guilt.get(traced) ?? 0) * (reason === REASONS.ran ? 1 : INDIRECT) +
        Number(all.some((parting) => isIn(traced, parting))) * PARTED_THERE +
        Number(isNamed) * NAMED_IN_FAILURE;
      return { traced, score: score / (1 + PARTED_THERE + NAMED_IN_FAILURE), reason };
    });
    scored.sort((a, b) => b.score - a.score);
    for (const { traced } of scored) {
      for (const need of traced.needs) {
        if (!scored.some((each) => each.traced === need))
          scored.push({ traced: need, score: 0, reason: `${difference.idOf(traced)} needs it` });
      }
    }
    const changes = scored.map(({ traced, score, reason }) => ({
      id: difference.idOf(traced),
      score,
      reason,
    }));
    const parting = all.find((each) => scored[0] && isIn(scored[0].traced, each)) ?? all[0];
    const { name, file, line, failure } = input;
    return { name, file, line, failure, was: old?.outcome, changes, parting };
  });
}

function reasonsFor({ reached }: Trace, input: number): [TracedChange, string][] {
  return [...reached].flatMap(([traced, inputs]): [TracedChange, string][] =>
    inputs.has(input) ? [[traced, inputs.get(input)!]] : [],
  );
}

function isIn({ change: { file, after } }: TracedChange, parting: Parting): boolean {
  return file === parting.file && !!after && after.line <= parting.line && parting.line <= after.endLine;
}
