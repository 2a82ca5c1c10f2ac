import { pathsOf } from '../graph/paths';
import type { AxiomDetails, AxiomOutcome } from '../profile/axiom-details';
import type { Profile } from '../profile/profile';
import type { Suspect } from './comparison';
import { countFiles } from './counts';
import type { Place } from './coverage';
import type { Ratio } from './figures';
import { rankSuspects } from './ranking';
import { groupBy } from '../common/group-by';
import { untestedPaths } from './untested';
import { sourceWords, stepOutcome, stepSpan } from './words';

const SUSPECTS = 20;
const PATHS_PER_FUNCTION = 10;

export interface AxiomResult extends Omit<AxiomDetails, 'axioms'> {
  /** For a failing axiom, `suspects` come from its failing tests against its passing ones. */
  axioms: (AxiomOutcome & { suspects: Suspect[] })[];
  /** From all failing tests against all passing ones. */
  suspects: Suspect[];
  /** Where the specification is thin. */
  unreached: UnreachedFunction[];
  notes: string[];
}

export interface UnreachedFunction extends Place {
  function: string;
  isCalled: boolean;
  paths: Ratio;
  /** Some of the paths that no axiom runs, those most like one that ran first. */
  examples: { line: number; text: string; outcome: string }[][];
}

/** Undefined for a profile that was not made from axioms. */
export function axiomResultOf(profile: Profile): AxiomResult | undefined {
  const details = profile.details?.axioms as AxiomDetails | undefined;
  if (!details) return undefined;
  const tests = profile.inputs.filter(({ kind }) => kind === 'input');
  const bySet = groupBy(tests, ({ sets }) => sets.at(-1));
  const passing = tests.filter(({ outcome }) => outcome === 'passed');
  const failing = tests.filter(({ outcome }) => outcome === 'failed');
  const rank = (a: typeof tests, b: typeof tests | undefined): Suspect[] =>
    b?.length ? rankSuspects(profile, a, b) : [];
  return {
    ...details,
    axioms: details.axioms.map((axiom) => ({
      ...axiom,
      // With no passing test of its own, the other axioms' are the only contrast there is.
      suspects: rank(bySet.get(axiom.sets[0]) ?? passing, bySet.get(axiom.sets[1])).slice(0, SUSPECTS),
    })),
    suspects: rank(passing, failing),
    unreached: unreachedFunctions(profile),
    notes: profile.notes,
  };
}

function unreachedFunctions(profile: Profile): UnreachedFunction[] {
  const countsOf = countFiles(profile, profile.inputs);
  return profile.files.flatMap((file, fileIndex) => {
    const counts = countsOf(fileIndex);
    return file.units.flatMap((unit, index): UnreachedFunction[] => {
      const ran = [...counts[index].paths].flatMap(([number, count]) => (count > 0 ? number : []));
      const paths = pathsOf(unit).coverage(ran);
      if (unit.kind !== 'function' || paths.covered === paths.total) return [];
      const examples = untestedPaths(unit, ran, PATHS_PER_FUNCTION).map(({ number }) =>
        pathsOf(unit)
          .decode(number)
          .steps.filter(({ kind }) => kind === 'decision')
          .map((step) => {
            const span = stepSpan(unit, step);
            return {
              line: file.lines.lineAt(span.start),
              text: sourceWords(file.source, span),
              outcome: stepOutcome(unit, step),
            };
          }),
      );
      const line = file.lines.lineAt(unit.nameSpan.start);
      return [
        { file: file.path, line, function: unit.name, isCalled: counts[index].calls > 0, paths, examples },
      ];
    });
  });
}
