/** A thread that can still act while the main thread is stuck in a loop. */
import { Session } from 'node:inspector';
import { Socket } from 'node:net';
import { STOP_EVENT, WATCHDOG_FD } from './protocol';

new Socket({ fd: WATCHDOG_FD, writable: false })
  .on('data', () => {
    // The inspector interrupts running code, and exiting from there saves what the input has run so far.
    const session = new Session();
    session.connectToMainThread();
    session.post('Runtime.evaluate', { expression: `process.emit('${STOP_EVENT}')` });
  })
  .on('error', () => {})
  .on('close', () => {
    // The runner is gone, and nobody else would end this process or those that it started.
    process.kill(process.platform === 'win32' ? process.pid : -process.pid, 'SIGKILL');
  });
