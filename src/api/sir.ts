import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { rankSuspects } from '../analysis/ranking';
import { displayPath, writeAtomically } from '../common/files';
import { messageOf, UsageError } from '../common/usage-error';
import { type ExperimentOptions, type JudgedVersion, withExperiment } from '../inputs/sir/experiment';
import { type FaultMatrix, formatMatrix } from '../inputs/sir/matrix';
import { SirObject } from '../inputs/sir/object';
import type { SirDetails, SirResult, SirVersion } from '../inputs/sir/result';
import type { Input } from '../profile/profile';
import { Store, type StoreOptions } from '../profile/store';
import { traceText } from '../report/sir-text';

export type { SirDetails, SirResult, SirSuspect, SirVersion } from '../inputs/sir/result';
export { sirText } from '../report/sir-text';

export interface SirOptions extends StoreOptions, ExperimentOptions {
  dir: string;
  /** The test plans, by name or path, which run as one. Default: the object's `universe`. */
  universes?: string[];
  /** These three write into the object, which is otherwise left untouched. */
  writeMatrix?: boolean;
  writeOutputs?: boolean;
  writeTraces?: boolean;
}

const STORED_SUSPECTS = 10;

/** Runs a SIR object's tests on each version, and stores a profile of each as `NAME-vK`. */
export async function sir(options: SirOptions): Promise<SirResult> {
  const store = new Store(options);
  const object = new SirObject(options.dir, store.cwd);
  if (options.writeMatrix && options.versions?.length) {
    throw new UsageError('a fault matrix is of all versions, so it is not written for a choice of them.');
  }
  const plans = object.planFiles(options.universes);
  const plan = object.readPlan(plans);
  const tests = plan.tests.map(({ text }) => text);
  const stored = object.storedMatrix(plans, tests.length);
  const isComparable = stored?.tests.length === tests.length;
  const nameOf = (version: string): string => `${options.profile ?? basename(object.dir)}-${version}`;

  return withExperiment(object, plan.tests, store, options, (judged, oracle) => {
    const versions = judged
      .filter(({ isOracle }) => !isOracle)
      .map((each) => versionResult(each, nameOf(each.name), isComparable ? stored : undefined));
    const result: SirResult = {
      universe: plans.map((file) => displayPath(object.dir, file)).join(', '),
      oracle,
      tests,
      versions,
      ...(isComparable && { storedMatrix: displayPath(object.dir, stored.path) }),
      written: [],
      notes: [
        ...plan.notes,
        ...(stored ? matrixNotes(stored, object.shown(stored.path), tests, versions) : []),
        ...judged.flatMap(({ name, profile }) => profile.notes.map((note) => `${name}: ${note}`)),
      ],
    };
    result.written = writeInto(object, object.matrixFile(plans), judged, result, options);

    const brief = versions.map((version) => ({
      ...version,
      suspects: version.suspects.slice(0, STORED_SUSPECTS),
    }));
    for (const { name, profile } of judged) {
      const details: SirDetails = { ...result, versions: brief, version: name };
      store.write({ ...profile, name: nameOf(name), details: { sir: details } });
    }
    // The newest, so that commands without --profile open a version that has something to show.
    const shown = versions.find(({ exposing }) => exposing.length > 0) ?? versions[0];
    const now = new Date(Date.now() + 1);
    if (shown) utimesSync(store.fileOf(shown.profile), now, now);
    return result;
  });
}

function versionResult(
  { name, profile }: JudgedVersion,
  profileName: string,
  stored?: FaultMatrix,
): SirVersion {
  const having = (outcome: string): Input[] => profile.inputs.filter((input) => input.outcome === outcome);
  const tests = [...profile.inputs.keys()];
  const exposes = (test: number): boolean => profile.inputs[test].outcome === 'failed';
  const exposing = tests.filter(exposes);
  const claimed = stored?.exposing.has(name) && new Set(stored.exposing.get(name));
  return {
    name,
    profile: profileName,
    exposing,
    suspects: exposing.length > 0 ? rankSuspects(profile, having('passed'), having('failed')) : [],
    disagreements: claimed ? tests.filter((test) => claimed.has(test) !== exposes(test)) : [],
  };
}

function matrixNotes(stored: FaultMatrix, file: string, tests: string[], versions: SirVersion[]): string[] {
  if (stored.tests.length !== tests.length) {
    return [
      `${file} disagrees with the plan: it has ${stored.tests.length} tests, not ${tests.length}, so its cells were not compared.`,
    ];
  }
  const other = tests.findIndex((text, index) => text.trim() !== stored.tests[index].trim());
  const lacking = versions
    .map(({ name }) => name)
    .filter((name) => name !== 'v0' && !stored.exposing.has(name));
  return [
    ...(other < 0
      ? []
      : [`${file} spells test ${other} otherwise than the plan does; it may be of another plan.`]),
    ...(lacking.length === 0 ? [] : [`${file} has no cells for ${lacking.join(', ')}.`]),
  ];
}

function writeInto(
  object: SirObject,
  matrixFile: string,
  judged: JudgedVersion[],
  result: SirResult,
  options: SirOptions,
): string[] {
  const written: string[] = [];
  const write = (path: string, save: (path: string) => void): void => {
    try {
      mkdirSync(dirname(path), { recursive: true });
      save(path);
    } catch (error) {
      throw new UsageError(`this can't be written: ${messageOf(error)}`, { file: object.shown(path) });
    }
    written.push(displayPath(object.dir, path));
  };
  if (options.writeMatrix) {
    const faulty = result.versions.filter(({ name }) => name !== 'v0');
    const exposing = new Map(faulty.map(({ name, exposing }) => [name, exposing]));
    write(matrixFile, (path) => writeAtomically(path, formatMatrix({ tests: result.tests, exposing })));
  }
  for (const { name, profile, saveOutputs } of judged) {
    if (options.writeOutputs) write(object.path('outputs.alt', name), saveOutputs);
    if (!options.writeTraces) continue;
    write(object.path('traces', name), (dir) => {
      mkdirSync(dir, { recursive: true });
      profile.inputs.forEach((input, test) =>
        writeFileSync(join(dir, `${test}.tr`), traceText(profile, input)),
      );
    });
  }
  return written;
}
