/**
 * A terminated worker runs no more code, so it can't hand over its counts. It keeps them in shared memory,
 * which it announces to the main thread, and the main thread reads them along with its own.
 */
import type * as threads from 'node:worker_threads';
import type { SharedCounts } from '../runtime/runtime';
import { loadThreads } from './threads';

const CHANNEL = 'path-spectra';

export function announceCounts(): (counts: SharedCounts) => void {
  const { BroadcastChannel } = loadThreads();
  let channel: threads.BroadcastChannel | undefined;
  return (counts) => (channel ??= new BroadcastChannel(CHANNEL).unref()).postMessage(counts);
}

/** Listens for workers' counts. Returns a function that fetches those still in the post. */
export function receiveCounts(adopt: (counts: SharedCounts) => void): () => void {
  const { BroadcastChannel, receiveMessageOnPort } = loadThreads();
  const channel = new BroadcastChannel(CHANNEL);
  channel.onmessage = (event) => adopt((event as { data: SharedCounts }).data);
  channel.unref();
  return () => {
    const port = channel as unknown as threads.MessagePort;
    for (let letter; (letter = receiveMessageOnPort(port));) adopt(letter.message as SharedCounts);
  };
}
