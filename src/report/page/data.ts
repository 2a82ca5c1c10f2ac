import { compareSets } from '../../analysis/compare';
import type { Comparison } from '../../analysis/comparison';
import { type Coverage, coverageOf } from '../../analysis/coverage';
import { cumulativeCoverage } from '../../analysis/cumulative';
import { pathMatrix } from '../../analysis/path-matrix';
import { tallyPaths } from '../../analysis/path-tally';
import { comparableSets, inputsOfSet, listSets } from '../../analysis/sets';
import { UsageError } from '../../common/usage-error';
import type { Profile } from '../../profile/profile';
import type { ReportComparison, ReportModel } from './model';

/** The page reads its data as one string, and V8 allows about 536 million characters. */
const MOST_MEGABYTES = 400;
const MOST_DIVERGENCES = 1_000;
const MOST_SUSPECTS = 200;
const MOST_NAMED_INPUTS = 20;
/** Other details, such as what a profile knows of the files around it, must not get into a report. */
const SHOWN_DETAILS = ['soak', 'sir', 'shared', 'axioms'];

export interface ReportDataOptions {
  /** The sets to compare, A then B. Default: those of `compare`, unless one of them is empty. */
  sets?: [string, string];
  /** For a caller that has them already: of all inputs, and of the sets to compare. */
  coverage?: Coverage;
  comparison?: Comparison;
}

/** What the page shows of a profile. Files have lines of their own, so that it parses only those it opens. */
export function reportData(profile: Profile, options: ReportDataOptions = {}): Uint8Array {
  const model = reportModel(profile, options);
  const lineEnd = Buffer.from('\n');
  const lines = [Buffer.from(JSON.stringify(model)), ...profile.files.flatMap(({ json }) => [lineEnd, json])];
  if (lines.reduce((bytes, { length }) => bytes + length, 0) > MOST_MEGABYTES * 1e6) {
    throw new UsageError(
      `the report of "${profile.name}" would be over ${MOST_MEGABYTES} MB, more than a browser opens. Profile fewer files, with \`include\`.`,
    );
  }
  // A small Buffer shares its memory with others, which must not travel with it.
  return new Uint8Array(Buffer.concat(lines));
}

function reportModel(profile: Profile, options: ReportDataOptions): ReportModel {
  const pair = options.comparison?.sets ?? options.sets ?? comparableSets(profile);
  const { name, created, origin, details = {}, inputs, paths } = profile;
  const sets = listSets(profile).filter(({ inputs }) => inputs > 0);
  const coverage = options.coverage ?? coverageOf(profile);
  const comparison = pair && reportComparison(profile, options.comparison ?? compareSets(profile, ...pair));
  const hasBothOutcomes = ['passed', 'failed'].every((set) => sets.some(({ name }) => name === set));
  const matrixSets = hasBothOutcomes ? ['passed', 'failed'] : pair;
  // Named before loading is, wherever both ran a path.
  const realFirst = inputs.toSorted(
    (a, b) => Number(a.kind === 'background') - Number(b.kind === 'background'),
  );
  return {
    name,
    created,
    origin,
    notes: [...new Set([...coverage.notes, ...(comparison?.notes ?? [])])],
    details: Object.fromEntries(SHOWN_DETAILS.map((key) => [key, details[key]])),
    sets,
    files: profile.files.map(({ path }) => path),
    inputs: inputs.map(({ name, kind, sets, outcome, failure }) => ({ name, kind, sets, outcome, failure })),
    paths: {
      file: paths.map(({ file }) => file),
      unit: paths.map(({ unit }) => unit),
      number: paths.map(({ number }) => number),
    },
    tally: tallyPaths(profile, realFirst),
    coverage,
    cumulative: cumulativeCoverage(profile).map(({ input, statements, branches, paths }) => ({
      input,
      statements,
      branches,
      paths,
    })),
    comparison,
    matrix: matrixSets && pathMatrix(profile, [matrixSets[1], matrixSets[0]]),
  };
}

function reportComparison(
  profile: Profile,
  { divergences, suspects, ...rest }: Comparison,
): ReportComparison {
  const [a, b] = rest.sets;
  return {
    ...rest,
    divergences: divergences
      .slice(0, MOST_DIVERGENCES)
      .map((finding) => ({ ...finding, inputs: finding.inputs.slice(0, MOST_NAMED_INPUTS) })),
    suspects: suspects.slice(0, MOST_SUSPECTS),
    found: { divergences: divergences.length, suspects: suspects.length },
    tallies: [tallyPaths(profile, inputsOfSet(profile, a)), tallyPaths(profile, inputsOfSet(profile, b))],
  };
}
