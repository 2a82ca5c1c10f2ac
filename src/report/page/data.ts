import { compareSets } from '../../analysis/compare';
import type { Comparison } from '../../analysis/comparison';
import { type Coverage, coverageOf } from '../../analysis/coverage';
import { cumulativeCoverage } from '../../analysis/cumulative';
import { pathMatrix } from '../../analysis/path-matrix';
import { tallyPaths } from '../../analysis/path-tally';
import { comparableSets, inputsOfSet, listSets } from '../../analysis/sets';
import { UsageError } from '../../common/usage-error';
import type { Profile } from '../../profile/profile';
import type { ComparisonModel, ProfileModel, ReportComparison } from './model';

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
}

/** What the page shows of a profile, as lines of JSON. */
export function reportData(
  profile: Profile,
  { sets = comparableSets(profile) }: ReportDataOptions = {},
): Buffer[] {
  return [
    comparisonData(profile, sets && compareSets(profile, ...sets)),
    ...profileData(profile, coverageOf(profile)),
  ];
}

/** The first line of `reportData`. */
export function comparisonData(profile: Profile, comparison: Comparison | undefined): Buffer {
  const hasBothOutcomes = listSets(profile).every(
    ({ name, inputs }) => inputs > 0 || (name !== 'passed' && name !== 'failed'),
  );
  const matrixSets = hasBothOutcomes ? ['passed', 'failed'] : comparison?.sets;
  const model: ComparisonModel = {
    comparison: comparison && reportComparison(profile, comparison),
    matrix: matrixSets && pathMatrix(profile, [matrixSets[1], matrixSets[0]]),
  };
  return Buffer.from(JSON.stringify(model));
}

/** The rest of it. Files have lines of their own, so that the page parses only those it opens. */
export function profileData(profile: Profile, coverage: Coverage): Buffer[] {
  const model = Buffer.from(JSON.stringify(profileModel(profile, coverage)));
  const lines = [model, ...profile.files.map(({ json }) => json)];
  if (lines.reduce((bytes, { length }) => bytes + length, 0) > MOST_MEGABYTES * 1e6) {
    throw new UsageError(
      `the report of "${profile.name}" would be over ${MOST_MEGABYTES} MB, more than a browser opens. Profile fewer files, with \`include\`.`,
    );
  }
  return lines;
}

function profileModel(profile: Profile, coverage: Coverage): ProfileModel {
  const { name, created, origin, details = {}, inputs, paths } = profile;
  // Named before loading is, wherever both ran a path.
  const realFirst = inputs.toSorted(
    (a, b) => Number(a.kind === 'background') - Number(b.kind === 'background'),
  );
  return {
    name,
    created,
    origin,
    details: Object.fromEntries(SHOWN_DETAILS.map((key) => [key, details[key]])),
    sets: listSets(profile).filter(({ inputs }) => inputs > 0),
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
      statements: statements.covered,
      branches: branches.covered,
      paths: paths.covered,
    })),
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
