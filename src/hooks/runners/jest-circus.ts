/** Follows one test file through the events that jest-circus documents for environments. */
import { currentRecorder } from '../recorder-handle';
import { type FileLog, type Span, type Test, TestLog } from './test-log';

interface Block {
  type: 'describeBlock';
  name: string;
  parent?: Block;
  children: (Block | CircusTest)[];
}

interface CircusTest {
  type: 'test';
  name: string;
  parent: Block;
  mode?: string;
  concurrent?: boolean;
  fn: (...args: unknown[]) => unknown;
  /** Each is an error, or a pair of what was thrown and where. */
  errors: unknown[];
}

interface Hook {
  type: string;
  parent: Block;
}

type CircusEvent =
  | { name: 'run_start' }
  | { name: 'test_start' | 'test_done' | 'test_skip' | 'test_todo'; test: CircusTest }
  | { name: 'hook_start' | 'hook_success' | 'hook_failure'; hook: Hook; error?: unknown };

export interface Environment {
  global: object;
  handleTestEvent?(event: CircusEvent, state: { rootDescribeBlock: Block }): unknown;
}

interface FileResult {
  testResults: unknown[];
  testExecError?: { message: string; stack?: string };
}

/** What Jest's `testRunner` option names. */
export type TestRunner = (
  globalConfig: { watch?: boolean; watchAll?: boolean; testNamePattern?: string },
  config: { displayName?: { name: string } },
  environment: Environment,
  runtime: unknown,
  path: string,
  ...rest: unknown[]
) => Promise<FileResult>;

const FOLLOWED = Symbol.for('path-spectra.jest-runner');

export function followed(runFile: TestRunner): TestRunner {
  if (FOLLOWED in runFile) return runFile;
  const runner: TestRunner = (...args) => {
    const [{ watch, watchAll, testNamePattern }, { displayName }, environment, , path] = args;
    currentRecorder()?.exposeTo(environment.global);
    const options = {
      watch: watch || watchAll,
      filtered: Boolean(testNamePattern),
      project: displayName?.name,
    };
    const log = TestLog.current();
    if (!log || log.isBusy) return runFile(...args);
    const run = new CircusRun(log.file('jest', path, options), environment);
    // No async function, which would show in the stack traces of the user's errors.
    return runFile(...args).then(
      (result) => {
        const { testExecError: error, testResults } = result;
        run.finish(
          error ? error.message || error.stack : testResults.length ? undefined : 'The file has no tests.',
        );
        return result;
      },
      (error: unknown) => {
        run.finish(error ?? 'The file threw while loading.');
        throw error;
      },
    );
  };
  return Object.assign(runner, { [FOLLOWED]: true });
}

const titlesOf = ({ name, parent }: Block | CircusTest): string[] =>
  parent ? [...titlesOf(parent), name] : [];

class CircusRun {
  private readonly tests = new Map<CircusTest, Test>();
  private readonly spans = new Map<CircusTest | Hook, Span>();
  /** By stand-in, the function of a concurrent test. */
  private readonly originals = new Map<unknown, CircusTest['fn']>();
  private readonly load: Span;
  private hookFailed = false;

  constructor(
    private readonly file: FileLog,
    environment: Environment,
  ) {
    this.load = file.load().start().takeRest();
    const theirs = environment.handleTestEvent?.bind(environment);
    environment.handleTestEvent = (event, state) => {
      this.handle(event, state.rootDescribeBlock);
      return theirs?.(event, state);
    };
  }

  finish(error: unknown): void {
    for (const span of this.spans.values()) span.end('failed', error);
    // Jest holds a failed afterAll hook against the file, but the hook is an input already.
    this.load.end(error === undefined || this.hookFailed ? 'passed' : 'failed', error);
    this.file.log.leaveFile();
  }

  private handle(event: CircusEvent, root: Block): void {
    switch (event.name) {
      case 'run_start':
        this.load.end('passed');
        return this.declare(root);
      case 'test_start':
        event.test.fn = this.originals.get(event.test.fn) ?? event.test.fn;
        return this.start(event.test);
      case 'test_done': {
        const { errors } = event.test;
        return this.end(event.test, errors.length > 0 ? 'failed' : 'passed', errors.flat().find(Boolean));
      }
      case 'test_skip':
      case 'test_todo':
        return this.end(event.test, 'skipped');
      case 'hook_start': {
        const { type, parent } = event.hook;
        if (type.endsWith('All'))
          this.spans.set(event.hook, this.file.hook(titlesOf(parent), `${type} hook`).start());
        return;
      }
      case 'hook_success':
        return this.end(event.hook, 'passed');
      case 'hook_failure':
        this.hookFailed ||= event.hook.type === 'afterAll';
        return this.end(event.hook, 'failed', event.error);
    }
  }

  private declare(node: Block | CircusTest): void {
    if (node.type === 'describeBlock') return node.children.forEach((child) => this.declare(child));
    const test = this.file.declare(titlesOf(node));
    this.tests.set(node, test);
    if (!test.selected) node.mode = 'skip';
    if (node.concurrent) this.startWhenCalled(node);
  }

  /** Jest 29 calls all concurrent tests at the start of the file, long before it says that they start. */
  private startWhenCalled(test: CircusTest): void {
    const { fn } = test;
    test.fn = (...args) => {
      this.start(test);
      return fn(...args);
    };
    this.originals.set(test.fn, fn);
  }

  private start(node: CircusTest): void {
    const test = this.tests.get(node);
    if (test?.selected && !this.spans.has(node)) this.spans.set(node, this.file.test(test).start());
  }

  private end(node: CircusTest | Hook, ...result: Parameters<Span['end']>): void {
    this.spans.get(node)?.end(...result);
    this.spans.delete(node);
  }
}
