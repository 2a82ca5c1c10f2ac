/** Repeats a command, such as a test suite, and follows each of its tests through the runs. */
import { UsageError } from '../../common/usage-error';
import { Session } from '../../hooks/session';
import { inputKey } from '../../hooks/surroundings';
import { type PathCounts, ProfileBuilder } from '../../profile/builder';
import type { Input, InputInfo, Origin, Profile } from '../../profile/profile';
import { Store } from '../../profile/store';
import { DEFAULT_NAME } from '../command/launch';
import { addTestInputs } from '../command/test-inputs';
import { Child, failureOfEnding, timedOut } from '../runner/child';
import { isNode } from '../runner/is-node';
import { NOTHING_RECORDED } from '../runner/open-run';
import { addCounts, IterationLog, type Mishap } from './iteration-log';
import { buildRecord, type CommonSoakOptions, COUNTS_LOST, DEFAULT_SECONDS, type SoakRecord } from './record';

export interface SoakCommandOptions extends CommonSoakOptions {
  /** The program and its arguments. No shell reads them. */
  command: string[];
  include?: string[];
  exclude?: string[];
  /** Sends the command's stdout to our stderr, when ours is for JSON. */
  stdout?: 'stderr';
}

/** Without a time limit given, a run hangs when it takes this many times the slowest so far, and at least a while. */
const HANG_FACTOR = 10;
const MIN_HANG_MILLISECONDS = 10_000;
const FIRST_RUN_MILLISECONDS = 600_000;
/** How many iterations, of all tests together, are kept whole for each outcome. */
const KEPT_IN_ALL = 20_000;

interface Run {
  profile: Profile;
  /** How the command as a whole went wrong. */
  mishap?: Mishap;
}

export async function soakCommand(options: SoakCommandOptions): Promise<SoakRecord> {
  const { command, include = [], exclude = [], seconds = DEFAULT_SECONDS, concurrency = 1, signal } = options;
  const store = new Store(options);
  const origin: Origin = { kind: 'command', command, include, exclude };
  const tests = new TestLogs(command.join(' '));
  const started = performance.now();
  let iterations = 0;
  let slowest = 0;
  do {
    const start = performance.now();
    const done = Math.floor((start - started) / 1000);
    options.onProgress?.({ done, total: Math.ceil(seconds), name: command.join(' '), iterations });
    const usual =
      slowest === 0
        ? FIRST_RUN_MILLISECONDS
        : Math.max(MIN_HANG_MILLISECONDS, Math.round(HANG_FACTOR * slowest));
    const runs = Array.from({ length: concurrency }, () =>
      runOnce(store, origin, options, options.timeout ?? usual),
    );
    const settled = await Promise.allSettled(runs);
    if (signal?.aborted) break;
    for (const run of settled) {
      if (run.status === 'rejected') throw run.reason;
      tests.add(run.value, ++iterations);
      if (run.value.mishap?.kind !== 'hang') slowest = Math.max(slowest, performance.now() - start);
    }
  } while (
    performance.now() - started < seconds * 1000 &&
    iterations < (options.iterations ?? Infinity) &&
    (options.keepGoing || !tests.hasFailed)
  );
  if (iterations > 0 && tests.builder.paths.length === 0) tests.builder.notes.add(NOTHING_RECORDED);
  const header = { name: options.profile ?? DEFAULT_NAME, origin };
  return {
    ...buildRecord(tests.builder, [...tests.logs.values()], tests.background, header),
    root: store.cwd,
    iterations,
  };
}

async function runOnce(
  store: Store,
  origin: Origin,
  options: SoakCommandOptions,
  timeout: number,
): Promise<Run> {
  const { command, include = [], exclude, signal } = options;
  const session = new Session({ store, include, exclude });
  try {
    session.prepare();
    const env = session.env(process.env, '', !isNode(command[0]));
    const child = new Child(command, { cwd: store.cwd, env, stdio: [options.stdout ? 2 : 1, 2], signal });
    const { ending, hung } = await child.endOrStop(timeout);
    signal?.throwIfAborted();
    if ('error' in ending) {
      const cause = ending.error.code === 'ENOENT' ? 'there is no such command' : ending.error.message;
      throw new UsageError(`can't run "${command[0]}": ${cause}.`);
    }
    const collected = session.collect();
    if (include.length > 0 && session.files.length === 0 && !session.sawProbes) {
      throw new UsageError(`no JavaScript or TypeScript file matches the include ${include.join(' or ')}.`);
    }
    const text = (hung ? timedOut(timeout) : failureOfEnding(ending))?.summary;
    if (text && collected.unfinished.size > 0) collected.builder.notes.add(COUNTS_LOST);
    const whole: InputInfo = {
      name: command.join(' '),
      kind: 'input',
      sets: [],
      outcome: text ? 'failed' : 'passed',
      failure: text,
    };
    const profile = addTestInputs(collected, { root: store.cwd, command, whole }).build({
      name: '',
      origin,
      sets: [],
    });
    return {
      profile: session.mapBack(profile),
      mishap: text ? { kind: hung ? 'hang' : ending.signal ? 'crash' : 'failure', text } : undefined,
    };
  } finally {
    session.dispose();
  }
}

/** A log for each test, with the paths of all runs in one numbering. */
class TestLogs {
  readonly builder = new ProfileBuilder();
  readonly logs = new Map<string, IterationLog>();
  readonly background: PathCounts = new Map();
  hasFailed = false;

  constructor(private readonly commandName: string) {}

  add({ profile, mishap }: Run, iteration: number): void {
    for (const note of profile.notes) this.builder.notes.add(note);
    const files = profile.files.map((file) => this.builder.addFile(file));
    const ids = profile.paths.map(({ file, unit, number }) => this.builder.pathId(files[file], unit, number));
    const countsOf = ({ spectrum }: Input): PathCounts =>
      new Map([...spectrum.ids].map((id, index) => [ids[id], spectrum.counts[index]]));
    const keep = Math.max(10, Math.min(100, Math.floor(KEPT_IN_ALL / profile.inputs.length)));
    const logOf = (key: string, { name, file, line }: IterationLog['info']): IterationLog => {
      if (!this.logs.has(key)) this.logs.set(key, new IterationLog({ name, file, line }, keep));
      return this.logs.get(key)!;
    };

    for (const input of profile.inputs) {
      if (input.kind === 'background') addCounts(this.background, countsOf(input));
      if (input.kind === 'background' || input.outcome === 'skipped') continue;
      const why = input.failure?.split('\n')[0] ?? '';
      const text = input.name === this.commandName ? why : `failed${why && `: ${why}`}`;
      const own = input.outcome === 'failed' ? { kind: mishap?.kind ?? 'failure', text } : undefined;
      // A retry is one more iteration of the same test.
      const name = input.name.replace(/ \(attempt \d+\)$/, '');
      logOf(inputKey(input), { ...input, name }).add(countsOf(input), own, undefined, iteration);
    }
    const isBlamed = profile.inputs.some(({ outcome }) => outcome === 'failed');
    if (mishap && !isBlamed)
      logOf('', { name: this.commandName }).add(new Map(), mishap, undefined, iteration);
    this.hasFailed ||= isBlamed || mishap !== undefined;
  }
}
