/** For Mocha's `require`: root hooks that stand in for the runner's events. Suite-level hooks go unnamed. */
import { EventEmitter } from 'node:events';
import { MochaRun, type Runnable, type Suite } from '../mocha-run';
import { TestLog } from '../test-log';

interface Context {
  test: Runnable & { parent: Suite };
  currentTest: Runnable;
}

const EVENTS = { passed: 'pass', failed: 'fail', pending: 'pending' };
const log = TestLog.current();
let events = new EventEmitter();

function pendingTests({ tests, suites }: Suite): Runnable[] {
  return [...tests.filter(({ state }) => state === 'pending'), ...suites.flatMap(pendingTests)];
}

export const mochaHooks = {
  beforeAll(this: Context): void {
    events = new EventEmitter();
    const run = log && MochaRun.of(log, this.test.parent);
    if (run && !run.isFollowed) run.follow(events);
    events.emit('start');
  },
  beforeEach(this: Context): void {
    events.emit('test', this.currentTest);
  },
  afterEach(this: Context): void {
    // An attempt that will be retried has no state.
    events.emit(EVENTS[this.currentTest.state ?? 'failed'], this.currentTest);
    events.emit('suite end');
  },
  afterAll(this: Context): void {
    for (const test of pendingTests(this.test.parent)) events.emit('pending', test);
    events.emit('end');
  },
};
