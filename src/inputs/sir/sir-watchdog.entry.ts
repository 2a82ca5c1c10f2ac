/** Preloaded into a test that is known to hang. It makes the process exit, and so save its counts, even in mid-loop. */
import { Session } from 'node:inspector';
import { isMainThread, Worker, workerData } from 'node:worker_threads';

const ROLE = 'path-spectra watchdog';
const AFTER_MILLISECONDS = 1000;

if (isMainThread) new Worker(__filename, { workerData: ROLE, env: {}, execArgv: [] }).unref();
else if (workerData === ROLE) {
  setTimeout(() => {
    const session = new Session();
    session.connectToMainThread();
    session.post('Runtime.evaluate', { expression: 'process.exit(1)' });
    setInterval(() => {}, AFTER_MILLISECONDS);
  }, AFTER_MILLISECONDS);
}
