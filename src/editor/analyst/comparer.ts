import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Comparison } from '../../analysis/comparison';
import { bundlePath } from '../../common/files';

export interface ComparerTask {
  /** The stored profile, since its file may have been replaced by now. */
  bytes: Uint8Array;
  file: string;
  sets: [string, string];
}

export interface Compared {
  comparison: Comparison;
  /** Its `comparisonData`, packed. */
  forPage: Uint8Array[];
}

export async function compareInWorker(task: ComparerTask): Promise<Compared> {
  const worker = new Worker(bundlePath('editor-comparer.cjs'), { workerData: task });
  const [compared] = (await once(worker, 'message')) as [Compared];
  return compared;
}
