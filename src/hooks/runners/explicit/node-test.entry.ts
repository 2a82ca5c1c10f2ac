/** For `node --import path-spectra/node-test --test`: root hooks in place of the internals. They see no skipped test. */
import { afterEach, beforeEach, type TestContext } from 'node:test';
import { type Span, TestLog } from '../test-log';

type Context = TestContext & { passed: boolean; error?: { cause?: unknown } };

const log = TestLog.current();
if (log && !process.execArgv.includes('--test')) {
  const spans = new WeakMap<object, Span>();
  const file = log.file('node:test', process.argv[1]);
  beforeEach((context) => {
    if (log.follows.has('node:test')) return;
    spans.set(context, file.test(file.declare((context as Context).fullName.split(' > '))).start());
  });
  afterEach((context) => {
    const { passed, error } = context as Context;
    spans.get(context)?.end(passed ? 'passed' : 'failed', error?.cause ?? error);
  });
}
