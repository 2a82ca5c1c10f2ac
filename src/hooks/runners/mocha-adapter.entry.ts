import type { EventEmitter } from 'node:events';
import { MochaRun, type Suite } from './mocha-run';
import { TestLog } from './test-log';

interface Mocha {
  suite: Suite;
  options: { watch?: boolean };
  run(...args: unknown[]): EventEmitter & { isParallelMode?(): boolean };
  loadFiles(...args: unknown[]): void;
  loadFilesAsync?(...args: unknown[]): Promise<void>;
}

/** Wraps the public methods that load and run tests. */
export function patchMocha(module: NodeJS.Module): void {
  const log = TestLog.current();
  if (!log) return;
  const prototype = (module.exports as { prototype?: Mocha }).prototype;
  if (typeof prototype?.run !== 'function')
    return log.trouble('mocha', 'it exports no class with a run method');
  const { run, loadFiles, loadFilesAsync } = prototype;
  const runOf = (mocha: Mocha): MochaRun | undefined =>
    log.isBusy ? undefined : MochaRun.of(log, mocha.suite, mocha.options.watch);
  prototype.loadFiles = function (...args) {
    const mochaRun = runOf(this);
    try {
      loadFiles.apply(this, args);
    } finally {
      // To catch and throw again would move the line that Node shows for an uncaught error.
      mochaRun?.failIfLoading('The file threw while loading.');
    }
  };
  if (loadFilesAsync) {
    prototype.loadFilesAsync = function (...args) {
      const mochaRun = runOf(this);
      return loadFilesAsync.apply(this, args).catch((error: unknown) => {
        mochaRun?.failIfLoading(error);
        throw error;
      });
    };
  }
  prototype.run = function (...args) {
    const runner = run.apply(this, args);
    // In parallel mode this runner only repeats what its workers did.
    if (!runner.isParallelMode?.()) runOf(this)?.follow(runner);
    return runner;
  };
}
