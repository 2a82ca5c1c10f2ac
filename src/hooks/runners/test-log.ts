/**
 * The contract between an adapter and the rest. An adapter opens a `FileLog` for each run of a test file,
 * declares the file's tests, and starts and ends a `Span` for each attempt and each suite-level hook.
 */
import { inspect } from 'node:util';
import type { InputInfo, Outcome } from '../../profile/profile';
import { stringify } from '../../runtime/primordials';
import { currentRecorder, type Recorder } from '../recorder-handle';
import { type Account, Ledger, now } from './ledger';
import { Selection } from './selection';
import { asInfo, type Round, type RunnerName, type TestDetails } from './test-details';

const LONGEST_FAILURE = 2000;
const LOG_KEY = Symbol.for('path-spectra.test-log');

export interface FileOptions extends Omit<Round, 'started'> {
  project?: string;
}

/** A test as it was declared. */
export interface Test {
  details: TestDetails;
  line?: number;
  /** False if the adapter is to skip it, and say no more about it. */
  selected: boolean;
}

export class TestLog {
  readonly ledger: Ledger;
  readonly selection = Selection.fromEnvironment();
  /** The runners that an adapter follows already, so that explicit configuration adds nothing. */
  readonly follows = new Set<RunnerName>();

  private constructor(readonly recorder: Recorder) {
    this.ledger = new Ledger(recorder);
  }

  /**
   * The thread's log. There is none outside a recording, nor in a process that belongs to an input already:
   * a runner that a test starts is that test's work.
   */
  static current(): TestLog | undefined {
    const recorder = currentRecorder();
    if (!recorder) return undefined;
    const shelf = process as unknown as Record<symbol, TestLog | undefined>;
    if (!(LOG_KEY in shelf)) {
      Object.defineProperty(shelf, LOG_KEY, { value: recorder.owner ? undefined : new TestLog(recorder) });
    }
    return shelf[LOG_KEY];
  }

  /** A runner that starts now, in this thread, is some test's work. */
  get isBusy(): boolean {
    return this.recorder.owner !== '';
  }

  /** `path` is absolute. Hooks that belong to no file have none. */
  file(runner: RunnerName, path: string | undefined, options: FileOptions = {}): FileLog {
    this.recorder.claim();
    return new FileLog(this, runner, path, options);
  }

  /** Drops the files that the selection leaves out, and puts the rest in its order. */
  chooseFiles<T>(items: T[], fileOf: (item: T) => string): T[] {
    const { selection } = this;
    if (!selection) return items;
    this.ledger.report({ type: 'unselected' });
    return selection.ordered(items, fileOf).filter((item) => !selection.skipsFile(fileOf(item)));
  }

  /** Makes the run fail, with the configuration that does without the runner's internals. */
  trouble(runner: RunnerName, trouble: string): void {
    this.ledger.report({ type: 'sighting', runner, trouble });
  }

  /** From now on, work outside spans belongs to no file. */
  leaveFile(): void {
    this.ledger.fallBackTo('');
  }
}

export class FileLog {
  readonly round: Round;
  private readonly project: string | undefined;
  private readonly namesakes = new Map<string, number>();

  constructor(
    readonly log: TestLog,
    private readonly runner: RunnerName,
    readonly path: string | undefined,
    { project, watch, filtered }: FileOptions,
  ) {
    this.project = project || undefined;
    this.round = { started: now(), watch: watch || undefined, filtered: filtered || undefined };
  }

  /** Call it once for each test, in the order of definition, which tells tests of one name apart. */
  declare(titles: string[], line?: number): Test {
    const details = this.details('test', titles);
    const selected = !(this.path && this.log.selection?.skips(this.path, details.id));
    if (!selected) this.log.ledger.report({ type: 'unselected' }, { file: this.path });
    return { details, line, selected };
  }

  /** One attempt. If the process ends first, it has failed. */
  test({ details, line }: Test, parent?: Span): Span {
    return new Span(this, details, line, parent);
  }

  /** A hook of the suite that has these titles. */
  hook(titles: string[], label: string): Span {
    return new Span(this, this.details('hook', [...titles, label]));
  }

  load(): Span {
    return new Span(this, this.details('load', []));
  }

  private details(role: TestDetails['role'], titles: string[]): TestDetails {
    const { runner, project } = this;
    const name = stringify([role, project ?? '', ...titles]);
    const earlier = this.namesakes.get(name) ?? 0;
    this.namesakes.set(name, earlier + 1);
    return { runner, role, id: name + earlier, titles, project };
  }
}

export class Span implements Account {
  readonly owner: string;
  overlapped = false;
  private readonly ledger: Ledger;

  constructor(
    private readonly file: FileLog,
    private readonly details: TestDetails,
    private readonly line?: number,
    readonly parent?: Span,
  ) {
    this.ledger = file.log.ledger;
    this.owner = this.ledger.newOwner();
  }

  /** Charges it for all that runs until it ends. */
  start(): this {
    this.ledger.enter(this, this.info('failed', 'The process ended before this did.', true));
    return this;
  }

  /** Charges it for what runs while no span is open, until another takes its place. */
  takeRest(): this {
    this.ledger.fallBackTo(this.owner);
    return this;
  }

  /** It need not have started, and a later call corrects an earlier one. See `Ledger.leave` for `handOver`. */
  end(outcome: Outcome, error?: unknown, handOver = false): this {
    const failure = outcome === 'failed' ? describeError(error) : undefined;
    this.ledger.leave(this, this.info(outcome, failure, false), handOver);
    return this;
  }

  private info(outcome: Outcome, failure: string | undefined, unfinished: boolean): InputInfo {
    const { file, line, details: test } = this;
    return asInfo(
      { type: 'span', test, round: file.round, unfinished },
      {
        name: test.titles.join(' > '),
        file: file.path,
        line,
        outcome,
        failure,
        overlapped: this.overlapped || undefined,
      },
    );
  }
}

/** Errors come from other realms and as plain objects, so `instanceof` is no guide. */
export function describeError(error: unknown): string | undefined {
  if (error === undefined || error === null) return undefined;
  const message = typeof error === 'string' ? error : (error as { message?: unknown }).message;
  return (typeof message === 'string' ? message : inspect(error)).slice(0, LONGEST_FAILURE);
}
