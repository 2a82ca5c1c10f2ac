import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { bundlePath } from '../../common/files';
import type { Excerpt } from './findings';

export interface ComparerTask {
  /** The stored profile, since its file may have been replaced by now. */
  bytes: Uint8Array;
  file: string;
  sets: [string, string];
}

export interface Compared {
  excerpt: Excerpt;
  /** Its `comparisonData`, packed, which the findings don't wait for. */
  forPage: Promise<Uint8Array[]>;
}

export async function compareInWorker(task: ComparerTask): Promise<Compared> {
  const messages = on(new Worker(bundlePath('editor-comparer.cjs'), { workerData: task }), 'message');
  const next = async <Message>(): Promise<Message> => ((await messages.next()).value as [Message])[0];
  const excerpt = await next<Excerpt>();
  const forPage = next<Uint8Array[]>();
  // Its failure shows when the report is asked for.
  forPage.catch(() => {});
  return { excerpt, forPage };
}
