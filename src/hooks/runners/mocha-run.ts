/** Follows Mocha through the events that it documents for reporters. */
import type { EventEmitter } from 'node:events';
import { resolve } from 'node:path';
import type { Outcome } from '../../profile/profile';
import type { FileLog, Span, Test, TestLog } from './test-log';

export interface Runnable {
  type?: 'test' | 'hook';
  title: string;
  originalTitle?: string;
  file?: string;
  parent?: Suite;
  state?: 'passed' | 'failed' | 'pending';
  titlePath(): string[];
  /** A retry is a copy of its test. */
  retriedTest?(): Runnable | undefined;
}

export interface Suite extends EventEmitter {
  file?: string;
  tests: Runnable[];
  suites: Suite[];
  titlePath(): string[];
}

const SUITE_HOOK = /^"(before|after) all" hook/;

const RUN_KEY = Symbol.for('path-spectra.mocha-run');

/** One loading and running of a root suite. */
export class MochaRun {
  isFollowed = false;
  private readonly files = new Map<string | undefined, FileLog>();
  private readonly tests = new WeakMap<Runnable, Test>();
  private readonly spans = new WeakMap<Runnable, Span>();
  private loading: Span | undefined;
  /** Stays open after Mocha's "test end", since the `afterEach` hooks come later. */
  private open: { runnable: Runnable; span: Span; outcome: Outcome; error?: unknown } | undefined;

  private constructor(
    private readonly log: TestLog,
    private readonly root: Suite,
    private readonly watch?: boolean,
  ) {
    root.on('pre-require', (_globals: unknown, file?: string) => {
      if (file) this.loading = this.fileAt(file).load().start();
    });
    root.on('post-require', () => {
      this.loading?.end('passed');
      this.loading = undefined;
    });
  }

  static of(log: TestLog, root: Suite, watch?: boolean): MochaRun {
    const shelf = root as unknown as Record<symbol, MochaRun>;
    if (!Object.hasOwn(shelf, RUN_KEY))
      Object.defineProperty(shelf, RUN_KEY, { value: new MochaRun(log, root, watch) });
    return shelf[RUN_KEY];
  }

  failIfLoading(error: unknown): void {
    this.loading?.end('failed', error);
    this.loading = undefined;
  }

  follow(runner: EventEmitter): void {
    this.isFollowed = true;
    runner.on('start', () => this.select(this.root));
    runner.on('test', (test: Runnable) => this.begin(test, 'skipped'));
    runner.on('hook', (hook: Runnable) => isSuiteHook(hook) && this.begin(hook, 'passed'));
    runner.on('hook end', (hook: Runnable) => isSuiteHook(hook) && this.close());
    runner.on('pass', (test: Runnable) => this.settle(test, 'passed'));
    runner.on('pending', (test: Runnable) => this.settle(test, 'skipped'));
    for (const event of ['fail', 'retry']) {
      runner.on(event, (runnable: Runnable, error: unknown) => this.settle(runnable, 'failed', error));
    }
    for (const event of ['suite', 'suite end', 'end']) runner.prependListener(event, () => this.close());
  }

  private fileAt(file: string | undefined): FileLog {
    const path = file && resolve(file);
    let fileLog = this.files.get(path);
    if (!fileLog) this.files.set(path, (fileLog = this.log.file('mocha', path, { watch: this.watch })));
    return fileLog;
  }

  /** Unselected tests are removed rather than marked pending, which `--forbid-pending` would fail. */
  private select(suite: Suite): void {
    const selected = suite.tests.filter((test) => this.declared(test).selected);
    suite.suites.forEach((inner) => this.select(inner));
    const { selection } = this.log;
    if (!selection) return;
    suite.tests = selected;
    if (suite === this.root)
      suite.suites = selection.ordered(suite.suites, ({ file }) => resolve(file ?? ''));
  }

  private declared(runnable: Runnable): Test {
    const original = runnable.retriedTest?.() ?? runnable;
    let test = this.tests.get(original);
    if (!test) this.tests.set(original, (test = this.fileAt(original.file).declare(original.titlePath())));
    return test;
  }

  private spanFor(runnable: Runnable): Span {
    const file = this.fileAt(runnable.file);
    const span =
      runnable.type === 'test'
        ? file.test(this.declared(runnable))
        : file.hook(runnable.parent?.titlePath() ?? [], runnable.originalTitle ?? runnable.title);
    this.spans.set(runnable, span);
    return span;
  }

  private begin(runnable: Runnable, outcome: Outcome): void {
    if (this.open?.runnable === runnable) return;
    this.close(true);
    this.open = { runnable, span: this.spanFor(runnable).start(), outcome };
  }

  private settle(runnable: Runnable, outcome: Outcome, error?: unknown): void {
    const { open } = this;
    const isPerTestHook = runnable.type === 'hook' && !isSuiteHook(runnable);
    if (open && (open.runnable === runnable || isPerTestHook)) {
      if (open.outcome !== 'failed') Object.assign(open, { outcome, error });
    } else {
      // A test that never starts, or one that fails after its end.
      (this.spans.get(runnable) ?? this.spanFor(runnable)).end(outcome, error);
    }
  }

  private close(handOver = false): void {
    this.open?.span.end(this.open.outcome, this.open.error, handOver);
    this.open = undefined;
  }
}

function isSuiteHook({ title }: Runnable): boolean {
  return SUITE_HOOK.test(title);
}
