/** The part of the Vitest adapter that runs in its workers, on the hooks that it documents for runners. */
import { normalize } from 'node:path';
import type { Outcome } from '../../profile/profile';
import { currentProber } from './prober';
import { type FileLog, type Span, type Test, TestLog } from './test-log';

interface Task {
  type: string;
  name: string;
  mode: string;
  /** The file has none, and neither have the tasks at its top level. */
  suite?: Task;
  file: Task;
  filepath?: string;
  tasks?: Task[];
  location?: { line: number };
  result?: { state: string; errors?: unknown[] };
}

export interface Runner {
  config: { name?: string; watch?: boolean; testNamePattern?: unknown };
  onBeforeCollect?(paths: string[]): unknown;
  onBeforeRunSuite?(suite: Task): unknown;
  onAfterRunSuite?(suite: Task): unknown;
  onBeforeRunTask?(test: Task): unknown;
  onBeforeTryTask?(test: Task, options: { retry: number }): unknown;
  onAfterRunTask?(test: Task): unknown;
  onAfterRunFiles?(files: Task[]): unknown;
}

type RunnerClass = new (...args: unknown[]) => Runner;

export function recordingRunner(Base: RunnerClass, global: object): RunnerClass {
  currentProber()?.exposeTo(global);
  const log = TestLog.current();
  if (!log) return Base;
  let run: FileRun | undefined;

  return class extends Base {
    override onBeforeCollect(paths: string[]): unknown {
      const { name, watch, testNamePattern } = this.config;
      run = new FileRun(
        log.file('vitest', normalize(paths[0]), { project: name, watch, filtered: Boolean(testNamePattern) }),
      );
      return super.onBeforeCollect?.(paths);
    }
    override onBeforeRunSuite(suite: Task): unknown {
      run?.enterSuite(suite);
      return super.onBeforeRunSuite?.(suite);
    }
    override onAfterRunSuite(suite: Task): unknown {
      run?.leaveSuite(suite);
      return super.onAfterRunSuite?.(suite);
    }
    override onBeforeRunTask(test: Task): unknown {
      run?.startTest(test);
      return super.onBeforeRunTask?.(test);
    }
    override onBeforeTryTask(test: Task, options: { retry: number }): unknown {
      if (options.retry > 0) run?.retryTest(test);
      return super.onBeforeTryTask?.(test, options);
    }
    override onAfterRunTask(test: Task): unknown {
      run?.endTest(test);
      return super.onAfterRunTask?.(test);
    }
    override onAfterRunFiles(files: Task[]): unknown {
      run?.finish();
      return super.onAfterRunFiles?.(files);
    }
  };
}

const titlesOf = (task?: Task): string[] =>
  task?.name && !task.filepath ? [...titlesOf(task.suite), task.name] : [];
const runs = ({ mode }: Task): boolean => mode === 'run' || mode === 'queued';
const errorOf = ({ result }: Task): unknown => result?.errors?.at(-1);

function outcomeOf({ result }: Task): Outcome {
  return result?.state === 'pass' ? 'passed' : result?.state === 'fail' ? 'failed' : 'skipped';
}

class FileRun {
  /** The tests that have not ended. */
  private readonly tests = new Map<Task, Test>();
  private readonly attempts = new Map<Task, Span>();
  /** Vitest does not say when suite-level hooks run, so a suite is charged for all between its tests. */
  private readonly suites = new Map<Task, Span>();
  private readonly load: Span;

  constructor(private readonly file: FileLog) {
    this.load = file.load().start().takeRest();
  }

  enterSuite(suite: Task): void {
    this.endSkipped();
    if (suite.filepath) {
      this.load.end(errorOf(suite) ? 'failed' : 'passed', errorOf(suite));
      this.declare(suite);
    }
    if (!runs(suite) || errorOf(suite)) return;
    this.suites.set(suite, this.file.hook(titlesOf(suite), 'suite hooks').end('passed').takeRest());
  }

  leaveSuite(suite: Task): void {
    this.endSkipped();
    if (errorOf(suite)) this.suites.get(suite)?.end('failed', errorOf(suite));
    (this.suites.get(suite.filepath ? suite : (suite.suite ?? suite.file)) ?? this.load).takeRest();
  }

  startTest(task: Task): void {
    this.endSkipped();
    const test = this.tests.get(task);
    if (test && runs(task)) this.attempts.set(task, this.file.test(test).start());
  }

  retryTest(task: Task): void {
    this.attempts.get(task)?.end('failed', errorOf(task));
    this.startTest(task);
  }

  endTest(task: Task): void {
    const test = this.tests.get(task);
    if (test) (this.attempts.get(task) ?? this.file.test(test)).end(outcomeOf(task), errorOf(task));
    this.tests.delete(task);
    this.attempts.delete(task);
  }

  finish(): void {
    for (const task of this.tests.keys()) this.endTest(task);
    this.file.log.leaveFile();
  }

  /** No hook is called when a test skips itself. */
  private endSkipped(): void {
    for (const task of this.attempts.keys()) if (!runs(task)) this.endTest(task);
  }

  /** Returns whether the selection leaves all of it out. */
  private declare(task: Task): boolean {
    let unselected: boolean;
    if (task.tasks) {
      const inner = task.tasks.map((child) => this.declare(child));
      unselected = inner.length > 0 && inner.every(Boolean);
    } else {
      const test = this.file.declare(titlesOf(task), task.location?.line);
      if (test.selected) this.tests.set(task, test);
      unselected = !test.selected;
    }
    if (unselected) Object.assign(task, { mode: 'skip', result: { state: 'skip' } });
    return unselected;
  }
}
