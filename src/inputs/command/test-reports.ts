/** Sorts what the test-runner adapters reported, and settles which of it still stands. */
import { groupBy } from '../../common/group-by';
import type { Report, Round, RunnerName, TestDetails } from '../../hooks/runners/test-details';
import type { InputInfo } from '../../profile/profile';

/** One attempt at a test, one run of a suite-level hook, or one loading of a test file. */
export interface Entry {
  owner: string;
  /** Its file is still absolute. */
  info: InputInfo;
  test: TestDetails;
  round: Round;
  unfinished: boolean;
}

export interface TestReports {
  entries: Entry[];
  /** The owners of entries that watch mode has replaced. */
  replaced: Set<string>;
  /** By owner, those to whom its counts belong. */
  shared: Map<string, string[]>;
  /** The runners that started, each with what its adapter could not make sense of. */
  sightings: Map<RunnerName, string | undefined>;
  /** A selection left tests out. */
  partial: boolean;
}

export function readReports(reported: Map<string, InputInfo>): TestReports {
  const all: Entry[] = [];
  const shared = new Map<string, string[]>();
  const sightings = new Map<RunnerName, string | undefined>();
  const verdicts: Verdict[] = [];
  const selectedFrom = new Set<string | undefined>();
  for (const [owner, { details, ...info }] of reported) {
    const report = details?.report as Report | undefined;
    if (report?.type === 'span') all.push({ owner, info, ...report });
    else if (report?.type === 'shared') shared.set(owner, report.owners);
    else if (report?.type === 'verdict') verdicts.push({ owner, info, at: report.at });
    else if (report?.type === 'unselected') selectedFrom.add(info.file);
    else if (report) sightings.set(report.runner, report.trouble ?? sightings.get(report.runner));
  }
  const rounds = roundsByFile(all);
  for (const verdict of verdicts) applyVerdict(verdict, rounds, selectedFrom.has(verdict.info.file));
  // Parallel workers finish in any order, but a profile should not depend on that.
  const entries = [...rounds.keys()].sort().flatMap((key) => standing(rounds.get(key)!));
  const replaced = new Set(all.map(({ owner }) => owner));
  for (const { owner } of entries) replaced.delete(owner);
  return { entries, replaced, shared, sightings, partial: selectedFrom.size > 0 };
}

interface Verdict {
  owner: string;
  info: InputInfo;
  at: number;
}

/** By test file, its rounds from first to last, each a list of entries. */
type Rounds = Map<string, Entry[][]>;

const fileKey = (file: string | undefined, runner: RunnerName, project = ''): string =>
  [file, runner, project].join('\0');

function roundsByFile(entries: Entry[]): Rounds {
  const rounds: Rounds = new Map();
  for (const [key, ofFile] of groupBy(entries, ({ info, test }) =>
    fileKey(info.file, test.runner, test.project),
  )) {
    ofFile.sort((a, b) => a.round.started - b.round.started);
    rounds.set(key, [...groupBy(ofFile, ({ round }) => round.started).values()]);
  }
  return rounds;
}

/** `node --test` counts a file as one test if it has none, or if its process failed for no test's fault. */
function applyVerdict({ info, at }: Verdict, rounds: Rounds, selectedFrom: boolean): void {
  const round = rounds.get(fileKey(info.file, 'node:test'))?.findLast(([first]) => first.round.started <= at);
  const load = round?.find(({ test }) => test.role === 'load');
  if (!round || !load || round.some(({ unfinished }) => unfinished)) return;
  if (info.outcome === 'failed') {
    if (!round.some((entry) => entry.info.outcome === 'failed'))
      load.info = { ...load.info, outcome: 'failed', failure: info.failure };
  } else if (!selectedFrom && !round.some(({ test }) => test.role === 'test')) {
    load.test = { ...load.test, role: 'test' };
  }
}

/** In watch mode each test keeps its latest result. Otherwise a file that ran twice has two inputs a test. */
function standing(rounds: Entry[][]): Entry[] {
  return rounds.reduce((earlier, round) => {
    const { watch, filtered } = round[0].round;
    if (!watch) return [...earlier, ...round];
    const known = new Set(earlier.map(({ test }) => test.id));
    const news = round.filter(
      ({ test, info, unfinished }) =>
        !unfinished && !(filtered && info.outcome === 'skipped' && known.has(test.id)),
    );
    // Only a round that reached all of its tests shows that the others are gone.
    if (news.length === round.length && round.some(({ test }) => test.role === 'test')) return news;
    const renewed = new Set(news.map(({ test }) => test.id));
    return [...earlier.filter(({ test }) => !renewed.has(test.id)), ...news];
  });
}
