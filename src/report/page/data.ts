import { compareSets } from '../../analysis/compare';
import type { Comparison } from '../../analysis/comparison';
import { type Coverage, coverageOf } from '../../analysis/coverage';
import { cumulativeCoverage } from '../../analysis/cumulative';
import { pathMatrix } from '../../analysis/path-matrix';
import { tallyPaths } from '../../analysis/path-tally';
import { comparableSets, inputsOfSet, listSets } from '../../analysis/sets';
import { UsageError } from '../../common/usage-error';
import type { Profile } from '../../profile/profile';
import type { ComparisonModel, FilePaths, FileTallies, ProfileModel, ReportComparison } from './model';

/** The page reads its data as one string, and V8 allows about 536 million characters. */
const MOST_MEGABYTES = 400;
export const MOST_DIVERGENCES = 1_000;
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
    ...profileData(profile, coverageOf(profile)),
    ...comparisonData(profile, sets && compareSets(profile, ...sets)),
  ];
}

/** The end of `reportData`. */
export function comparisonData(profile: Profile, comparison: Comparison | undefined): Buffer[] {
  const hasBothOutcomes = listSets(profile).every(
    ({ name, inputs }) => inputs > 0 || (name !== 'passed' && name !== 'failed'),
  );
  const matrixSets = hasBothOutcomes ? ['passed', 'failed'] : comparison?.sets;
  const model: ComparisonModel = {
    comparison: comparison && reportComparison(comparison),
    matrix: matrixSets && pathMatrix(profile, [matrixSets[1], matrixSets[0]]),
  };
  const tallies = comparison?.sets.map((set) => tallyPaths(profile, inputsOfSet(profile, set))) ?? [];
  const byFile = idsByFile(profile).map((ids): FileTallies => tallies.map((tallyOf) => tallyOf(ids)));
  return [model, ...byFile].map(lineOf);
}

/** Its start, which does not depend on the sets. */
export function profileData(profile: Profile, coverage: Coverage): Buffer[] {
  const lines = [
    lineOf(profileModel(profile, coverage)),
    ...profile.files.map(({ json }) => json),
    ...filePaths(profile).map(lineOf),
  ];
  if (lines.reduce((bytes, { length }) => bytes + length, 0) > MOST_MEGABYTES * 1e6) {
    throw new UsageError(
      `the report of "${profile.name}" would be over ${MOST_MEGABYTES} MB, more than a browser opens. Profile fewer files, with \`include\`.`,
    );
  }
  return lines;
}

function profileModel(profile: Profile, coverage: Coverage): ProfileModel {
  const { name, created, origin, details = {}, inputs, paths } = profile;
  return {
    name,
    created,
    origin,
    details: Object.fromEntries(SHOWN_DETAILS.map((key) => [key, details[key]])),
    sets: listSets(profile).filter(({ inputs }) => inputs > 0),
    files: profile.files.map(({ path }) => path),
    inputs: inputs.map(({ name, kind, sets, outcome, failure }) => ({ name, kind, sets, outcome, failure })),
    pathFiles: paths.map(({ file }) => file),
    coverage,
    cumulative: cumulativeCoverage(profile).map(({ input, statements, branches, paths }) => ({
      input,
      statements: statements.covered,
      branches: branches.covered,
      paths: paths.covered,
    })),
  };
}

function filePaths(profile: Profile): FilePaths[] {
  const { inputs, paths } = profile;
  // Named before loading is, wherever both ran a path.
  const realFirst = inputs.toSorted(
    (a, b) => Number(a.kind === 'background') - Number(b.kind === 'background'),
  );
  const tallyOf = tallyPaths(profile, realFirst);
  return idsByFile(profile).map((ids) => ({
    id: ids,
    unit: ids.map((id) => paths[id].unit),
    number: ids.map((id) => paths[id].number),
    tally: tallyOf(ids),
  }));
}

function reportComparison({ divergences, suspects, ...rest }: Comparison): ReportComparison {
  return {
    ...rest,
    divergences: divergences
      .slice(0, MOST_DIVERGENCES)
      .map((finding) => ({ ...finding, inputs: finding.inputs.slice(0, MOST_NAMED_INPUTS) })),
    suspects: suspects.slice(0, MOST_SUSPECTS),
    found: { divergences: divergences.length, suspects: suspects.length },
  };
}

function idsByFile({ files, paths }: Profile): number[][] {
  const ids = files.map((): number[] => []);
  paths.forEach(({ file }, id) => ids[file].push(id));
  return ids;
}

function lineOf(value: unknown): Buffer {
  return Buffer.from(JSON.stringify(value));
}
