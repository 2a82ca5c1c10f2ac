import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { bundlePath, isFile } from '../../common/files';
import { Session } from '../../hooks/session';
import { type Input, type Profile, ProfiledFile } from '../../profile/profile';
import { mapToSources } from '../../profile/source-maps/map-back';
import { Store } from '../../profile/store';
import { isNode } from '../runner/is-node';
import type { SirTest } from './plan';
import { type Ending, TIMED_OUT } from './process';
import type { Workspace } from './workspace';

/** What a test did, as far as it is compared. */
export interface Behaviour extends Ending {
  /** A digest of each output, by its name; undefined for one that the test did not make. */
  outputs: Map<string, string | undefined>;
}

export interface VersionRun {
  behaviours: Behaviour[];
  /** Its inputs are the tests, in order and all `passed` so far. */
  profile: Profile;
}

export interface RunOptions {
  /** The version's folder, as the profile should spell it. */
  shownAs: string;
  timeout: number;
  signal: AbortSignal;
  onTest(): void;
}

const WATCHDOG_PATIENCE_MS = 10_000;

export const outputNames = ({ output, moves }: SirTest): string[] => [output, ...moves.map(({ to }) => to)];

export function digestOf(path: string, clean = (text: string) => text): string | undefined {
  return isFile(path)
    ? createHash('sha256')
        .update(clean(readFileSync(path, 'latin1')))
        .digest('base64')
    : undefined;
}

/** Runs the plan on one version, test by test, since a test may use what an earlier one left. */
export async function runVersion(
  workspace: Workspace,
  tests: SirTest[],
  options: RunOptions,
): Promise<VersionRun> {
  const { timeout, signal } = options;
  const session = new Session({
    store: new Store({ cwd: workspace.source, store: join(workspace.dir, 'store') }),
  });
  session.prepare();
  const planOver = new AbortController();
  const runs: Promise<Behaviour>[] = [];
  const runTest = async (test: SirTest, index: number): Promise<Behaviour> => {
    const ending = await workspace.run(test, {
      recording: (env, program) => session.env(env, String(index), !isNode(program)),
      signal,
      // A test in the background may be a server for those after it.
      deadline: () => (test.background ? planOver.signal : AbortSignal.timeout(timeout)),
    });
    const digest = (name: string): string | undefined =>
      digestOf(join(workspace.outputs, name), (text) => workspace.withoutDir(text));
    options.onTest();
    return { ...ending, outputs: new Map(outputNames(test).map((name) => [name, digest(name)])) };
  };

  let timer;
  try {
    for (const [index, test] of tests.entries()) {
      signal.throwIfAborted();
      runs.push(runTest(test, index));
      if (test.background) runs[index].catch(() => {});
      else await runs[index];
    }
    timer = setTimeout(() => planOver.abort(), timeout);
    const behaviours = await Promise.all(runs);
    for (const [index, { status }] of behaviours.entries()) {
      if (status === TIMED_OUT) await traceHang(workspace, session, tests[index], again(index), signal);
    }
    signal.throwIfAborted();
    const profile = profileOf(session, tests, workspace.source, options.shownAs);
    const slow = [...behaviours.keys()].filter((index) => behaviours[index].status === TIMED_OUT);
    if (slow.length > 0) {
      profile.notes.push(
        `${slow.length} of the tests, first test ${slow[0]}, did not end within ${timeout} ms. If they are only slow, raise --timeout.`,
      );
    }
    return { behaviours, profile };
  } finally {
    clearTimeout(timer);
    planOver.abort();
    await Promise.allSettled(runs);
    session.dispose();
  }
}

const again = (index: number): string => `${index} again`;

/**
 * A process that is killed in a loop leaves no counts, and a watchdog in every test would cost too much. So a
 * test that hung runs once more, with one, for its spectrum alone.
 */
async function traceHang(
  workspace: Workspace,
  session: Session,
  test: SirTest,
  owner: string,
  signal: AbortSignal,
): Promise<void> {
  if (test.background || test.before.length > 0) return;
  const watchdog = `--require ${JSON.stringify(bundlePath('sir-watchdog.cjs'))}`;
  await workspace.run(
    { ...test, output: '../discarded', moves: [], after: [] },
    {
      recording: (env, program) =>
        session.env(
          { ...env, NODE_OPTIONS: `${env.NODE_OPTIONS ?? ''} ${watchdog}` },
          owner,
          !isNode(program),
        ),
      signal,
      deadline: () => AbortSignal.timeout(WATCHDOG_PATIENCE_MS),
    },
  );
}

function profileOf(session: Session, tests: SirTest[], root: string, shownAs: string): Profile {
  const { builder, counts } = session.collect();
  tests.forEach(({ text, place }, index) => {
    const info: Omit<Input, 'spectrum'> = {
      name: `${index}: ${text.trim()}`,
      kind: 'input',
      ...place,
      sets: [],
      outcome: 'passed',
    };
    builder.addInput(info, counts.get(again(index)) ?? counts.get(String(index)));
  });
  const origin = { kind: 'other', description: `the SIR version ${shownAs}` } as const;
  const profile = mapToSources(builder.build({ name: '', sets: [], origin }), root);
  const files = profile.files.map(
    ({ path, hash, json }) => new ProfiledFile(posix.join(shownAs, path), hash, json),
  );
  return { ...profile, files };
}
