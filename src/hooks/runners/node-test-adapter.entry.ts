/** node:test has no hooks for tools, so this wraps three methods of its internal `Test` class. */
import { AsyncResource } from 'node:async_hooks';
import { findSourceMap } from 'node:module';
import { resolve } from 'node:path';
import type { Outcome } from '../../profile/profile';
import { now } from './ledger';
import { describeError, type FileLog, type Span, type Test, TestLog } from './test-log';

/** Tests, suites, hooks, the root, and in the parent process test files, are all of this class. */
interface Node {
  name: string;
  parent: Node | null;
  /** Hooks have this in place of a parent. */
  parentTest?: Node | null;
  hookType?: string;
  loc?: { file: string; line: number };
  fn: () => unknown;
  passed: boolean;
  skipped: boolean;
  isTodo: boolean;
  filtered?: boolean;
  error: { failureType?: string; cause?: unknown } | null;
  run(...args: unknown[]): Promise<void>;
  postRun(...args: unknown[]): void;
  createSubtest(...args: unknown[]): Node;
  skip(): void;
}

const kindOf = (node: Node): string => (node.parent || node.hookType ? node.constructor.name : 'Root');
const titlesOf = (node?: Node | null): string[] =>
  node?.parent ? [...titlesOf(node.parent), node.name] : [];
const causeOf = ({ error }: Node): unknown => error?.cause ?? error;

function outcomeOf({ skipped, isTodo, passed }: Node): Outcome {
  if (isTodo || (skipped && passed)) return 'skipped';
  return passed ? 'passed' : 'failed';
}

let adapter: NodeTestAdapter | undefined;

/** Called before a test file loads where that can be told, and again when Node makes its first test. */
export function attachNodeTest(first?: object): void {
  const log = TestLog.current();
  if (!log) return;
  // `node --test` itself runs no test file, unless it is told to run them all in its own process.
  adapter ??= new NodeTestAdapter(log, process.execArgv.includes('--test') ? undefined : process.argv[1]);
  if (first) adapter.patch(testPrototype(first));
  else adapter.fileAt(process.argv[1]);
}

/** The first test is the root, unless Node made that before it loaded us, as it does without isolation. */
function testPrototype(node: object): Node {
  const above = Object.getPrototypeOf(node) as object;
  return above === AsyncResource.prototype ? (node as Node) : testPrototype(above);
}

class NodeTestAdapter {
  private readonly files = new Map<string, FileLog>();
  private readonly tests = new WeakMap<Node, Test>();
  private readonly spans = new WeakMap<Node, Span>();
  /** The root's `before` hooks start as they are defined, and tests that have started wait for them. */
  private rootHooks = 0;
  private waiting: Node[] = [];

  /** `entry` is the test file, unless all files run in one process. */
  constructor(
    private readonly log: TestLog,
    private readonly entry: string | undefined,
  ) {}

  patch(prototype: Node): void {
    const { run, postRun, createSubtest } = prototype;
    if (![run, postRun, createSubtest].every((method) => typeof method === 'function')) {
      return this.log.trouble('node:test', 'its Test class lacks run, postRun or createSubtest');
    }
    this.log.follows.add('node:test');
    const { declared, starting, ended } = this;
    prototype.createSubtest = function (...args) {
      return declared(createSubtest.apply(this, args));
    };
    prototype.run = function (...args) {
      starting(this);
      const done = run.apply(this, args);
      // Hooks have a postRun of their own.
      if (this.hookType === 'before' || this.hookType === 'after') void done.then(() => ended(this));
      return done;
    };
    prototype.postRun = function (...args) {
      // Node starts the next test from inside postRun, so charging has to end first.
      ended(this);
      const { passed } = this;
      postRun.apply(this, args);
      if (this.passed !== passed) ended(this);
    };
  }

  fileAt(path: string): FileLog {
    let file = this.files.get(path);
    if (!file) {
      file = this.log.file('node:test', path, { watch: 'WATCH_REPORT_DEPENDENCIES' in process.env });
      this.files.set(path, file);
      if (path === this.entry) file.load().end('passed').takeRest();
    }
    return file;
  }

  private fileOf(node: Node): FileLog {
    return this.fileAt(this.entry ?? node.loc?.file ?? resolve(process.argv[1] ?? ''));
  }

  private readonly declared = (node: Node): Node => {
    const kind = kindOf(node);
    if (kind === 'FileTest' && this.log.chooseFiles([node], ({ name }) => resolve(name)).length === 0)
      skip(node);
    if (kind !== 'Test') return node;
    const file = this.fileOf(node);
    const test = file.declare(titlesOf(node), lineOf(node, file.path));
    this.tests.set(node, test);
    if (!test.selected) skip(node);
    return node;
  };

  private readonly starting = (node: Node): void => {
    if (node.hookType) return this.startHook(node);
    if (kindOf(node) === 'Test' && !this.tests.has(node)) this.declared(node);
    const test = this.tests.get(node);
    if (!test?.selected || node.skipped) return;
    if (this.rootHooks > 0) return void this.waiting.push(node);
    let parent = node.parent;
    while (parent && !this.tests.has(parent)) parent = parent.parent;
    const span = this.fileOf(node).test(test, parent ? this.spans.get(parent) : undefined);
    this.spans.set(node, span.start());
  };

  private startHook(hook: Node): void {
    const { hookType, parentTest: suite } = hook;
    if ((hookType !== 'before' && hookType !== 'after') || !suite || this.tests.has(suite)) return;
    if (hookType === 'before' && !suite.parent) this.rootHooks++;
    this.spans.set(hook, this.fileOf(hook).hook(titlesOf(suite), `${hookType} hook`).start());
  }

  private readonly ended = (node: Node): void => {
    const kind = kindOf(node);
    if (kind === 'TestHook') return this.endHook(node);
    if (kind === 'FileTest') return this.endFile(node);
    if (kind === 'Suite' && node.error?.failureType === 'testCodeFailure') {
      this.fileOf(node).hook(titlesOf(node), 'definition').end('failed', causeOf(node));
    }
    const test = this.tests.get(node);
    if (!test?.selected || node.filtered) return;
    this.waiting = this.waiting.filter((other) => other !== node);
    const span = this.spans.get(node) ?? this.fileOf(node).test(test);
    this.spans.set(node, span.end(outcomeOf(node), causeOf(node)));
  };

  private endHook(hook: Node): void {
    const span = this.spans.get(hook);
    if (!span) return;
    span.end(hook.error ? 'failed' : 'passed', causeOf(hook));
    if (hook.hookType === 'before' && !hook.parentTest?.parent && --this.rootHooks === 0) {
      this.waiting.splice(0).forEach(this.starting);
    }
  }

  private endFile(node: Node): void {
    if (node.skipped || node.error?.failureType === 'subtestsFailed') return;
    this.log.ledger.report(
      { type: 'verdict', at: now() },
      { file: resolve(node.name), outcome: outcomeOf(node), failure: describeError(causeOf(node)) },
    );
  }
}

function skip(node: Node): void {
  node.fn = () => {};
  node.skip();
}

/** Node's location is of the compiled text, so it serves only where nothing was compiled. */
function lineOf({ loc }: Node, file: string | undefined): number | undefined {
  return loc && loc.file === file && /\.[cm]?js$/.test(file) && !findSourceMap(file) ? loc.line : undefined;
}
