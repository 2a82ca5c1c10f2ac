import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { explainFailures } from '../analysis/impact/blame';
import { Difference } from '../analysis/impact/difference';
import type { Impact, ImpactRun } from '../analysis/impact/result';
import { selectInputs } from '../analysis/impact/selection';
import { ProfileUpdate } from '../analysis/impact/update';
import { type BaseComparison, compareVersions } from '../analysis/impact/versions';
import { requireCounts } from '../analysis/sets';
import { remembered } from '../common/remembered';
import { UsageError } from '../common/usage-error';
import { testDetailsOf } from '../hooks/runners/test-details';
import { Session } from '../hooks/session';
import { surroundingsOf } from '../hooks/surroundings';
import { commitOf, withCheckout } from '../inputs/impact/checkout';
import { EVERYTHING, joinSurroundings, rerun, type Rerun, type RerunOptions } from '../inputs/impact/rerun';
import { workingTree } from '../inputs/impact/working-tree';
import { ProfileBuilder } from '../profile/builder';
import type { Profile } from '../profile/profile';
import { Store } from '../profile/store';
import { openProfile, type StoreOptions } from './store';

export type {
  AffectedInput,
  Change,
  ChangeKind,
  Failure,
  Impact,
  ImpactRun,
  Parting,
} from '../analysis/impact/result';
export {
  type CoverageOrder,
  type Criterion,
  orderByCoverage,
  smallestSubset,
} from '../analysis/impact/subset';
export type { BaseComparison, VersionDivergence } from '../analysis/impact/versions';
export type { RerunOptions } from '../inputs/impact/rerun';
export { baseComparisonText, coverageOrderText, impactRunText, impactText } from '../report/impact-text';

export interface ImpactOptions extends StoreOptions {
  /** Adds the changed files' earlier text to the result. */
  sources?: boolean;
}

/** The changes between a profile's source and the working tree, and the inputs that they can affect. */
export function impact(options: ImpactOptions = {}, profile: Profile = openProfile(options)): Impact {
  return selectInputs(differenceFrom(profile, new Store(options)), options.sources).impact;
}

export interface RunAffectedOptions extends RerunOptions, ImpactOptions {
  /** Called before anything runs. */
  onSelected?: (impact: Impact) => void;
}

/** Runs the affected inputs, brings the profile up to date, and names the changes that each failing input ran. */
export async function runAffected(options: RunAffectedOptions = {}): Promise<ImpactRun> {
  const started = Date.now();
  const store = new Store(options);
  const old = openProfile(options);
  const difference = differenceFrom(old, store);
  const selection = selectInputs(difference, options.sources);
  options.onSelected?.(selection.impact);

  const { name, origin, sets } = old;
  const session = new Session({ store, ...(origin.kind === 'command' && origin) });
  try {
    const fileOf = remembered((path: string) => session.profiledFile(resolve(realpathSync(store.cwd), path)));
    const update = new ProfileUpdate(difference, selection, fileOf);
    const first = [...new Set(selection.impact.affected.flatMap(({ file }) => file ?? []))];
    const { profiles, status, wasKilled }: Rerun =
      update.mustRun || origin.kind !== 'command'
        ? await rerun(old, { kept: update.kept, idleFiles: update.idleFiles, first }, options)
        : { profiles: [session.mapBack(session.collect().builder.build({ name, origin, sets }))], status: 0 };
    const ran = profiles
      .flatMap(({ inputs }) => inputs)
      .filter(({ kind, outcome }) => kind === 'input' && outcome !== 'skipped');
    if (
      old.inputs.some(testDetailsOf) &&
      (wasKilled || (ran.length === 0 ? status !== 0 : !ran.some(testDetailsOf)))
    ) {
      const notes = [
        ...selection.impact.notes,
        `The command ${wasKilled ? 'was killed' : 'ran no tests'}, so the profile is unchanged.`,
      ];
      return { ...selection.impact, notes, status, ran: 0, failures: [] };
    }

    const profile = update.apply(profiles);
    profile.details!.surroundings = joinSurroundings(profile, old, profiles, { store, started });
    options.signal?.throwIfAborted();
    store.write(profile);
    const failures = explainFailures(difference, selection.trace, profile);
    return {
      ...selection.impact,
      notes: [...selection.impact.notes, ...profile.notes],
      status,
      ran: ran.length,
      failures,
    };
  } finally {
    session.dispose();
  }
}

export interface BaseOptions extends RerunOptions {
  /** A git revision. */
  base: string;
}

/** Runs a profile's inputs on the working tree and on a git revision, and shows where each now goes differently. */
export async function compareBase(options: BaseOptions): Promise<BaseComparison> {
  const store = new Store(options);
  const stored = openProfile(options);
  const record = async (root?: string): Promise<Profile> => {
    const { profiles } = await rerun(stored, EVERYTHING, { ...options, stdout: 'stderr' }, root);
    const builder = new ProfileBuilder();
    for (const profile of profiles) builder.addProfile(profile);
    return { ...profiles[0], files: builder.files, paths: builder.paths, inputs: builder.inputs };
  };
  // A revision that doesn't exist is refused before anything runs.
  const commit = commitOf(store.cwd, options.base);
  const after = await record();
  const { files = {}, reads = {} } = surroundingsOf(after) ?? {};
  const read = Object.values(reads)
    .flat()
    .filter((path) => path in files && !path.endsWith('/') && TEST_FOLDER.test(path));
  const current = new Set([...after.inputs.flatMap(({ file }) => file ?? []), ...read]);
  return withCheckout(store.cwd, commit, current, async (root) => {
    const before = await record(root);
    if (before.paths.length === 0 && after.paths.length > 0) {
      const cause = before.inputs.find(({ failure }) => failure)?.failure;
      throw new UsageError(
        `at ${options.base}, the inputs ran none of the profiled files${cause ? `: ${cause}` : '.'}`,
      );
    }
    const differences = {
      before: differenceFrom(before, store),
      after: new Difference(after, workingTree(root, store.dir, after)),
    };
    return compareVersions(options.base, differences);
  });
}

/** Helpers and data in such a folder belong to the inputs, and so are today's at any revision. */
const TEST_FOLDER = /(^|\/)(tests?|spec|__tests__|__mocks__|__snapshots__|fixtures)\//;

function differenceFrom(profile: Profile, store: Store): Difference {
  requireCounts(profile);
  return new Difference(profile, workingTree(store.cwd, store.dir, profile));
}
