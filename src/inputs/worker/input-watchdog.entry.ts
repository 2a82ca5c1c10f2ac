/** A thread that can still act while the main thread is stuck in a loop. */
import { Session } from 'node:inspector';
import { Socket } from 'node:net';
import { STOP_EVENT, WATCHDOG_FD } from './protocol';

function killGroup(): void {
  process.kill(process.platform === 'win32' ? process.pid : -process.pid, 'SIGKILL');
}

/** Exiting from a pause saves what the input has run so far, the calls still on its stack included. */
function stopMainThread(): void {
  const session = new Session();
  session.connectToMainThread();
  session.once('Debugger.paused', () => {
    session.post('Runtime.evaluate', { expression: `process.emit('${STOP_EVENT}')` });
  });
  // The exit then waits for this session to end, which it can't in the middle of its own request.
  session.on('NodeRuntime.waitingForDisconnect', killGroup);
  session.post('NodeRuntime.notifyWhenWaitingForDisconnect', { enabled: true });
  session.post('Debugger.enable');
  session.post('Debugger.pause');
}

new Socket({ fd: WATCHDOG_FD, writable: false }).once('data', stopMainThread).on('error', () => {});
