/**
 * A terminated worker runs no more code, so it can't hand over its counts. It keeps them in shared memory,
 * which it announces to the main thread, and the main thread reads them along with its own.
 */
import threads = require('node:worker_threads');
import type { SharedCounts } from '../runtime/runtime';

const CHANNEL = 'path-spectra';
const { BroadcastChannel, receiveMessageOnPort } = threads;

export function announceCounts(): (counts: SharedCounts) => void {
  let channel: threads.BroadcastChannel | undefined;
  return (counts) => (channel ??= new BroadcastChannel(CHANNEL).unref()).postMessage(counts);
}

/** Listens for workers' counts. Returns a function that fetches those still in the post. */
export function receiveCounts(adopt: (counts: SharedCounts) => void): () => void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.onmessage = (event) => adopt((event as { data: SharedCounts }).data);
  channel.unref();
  return () => {
    const port = channel as unknown as threads.MessagePort;
    for (let letter; (letter = receiveMessageOnPort(port));) adopt(letter.message as SharedCounts);
  };
}
